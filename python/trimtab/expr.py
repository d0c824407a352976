"""Goals and constraints of your own, written with Python's operators.

>>> from trimtab.expr import capacity, load
>>> print(load("cpu", "host") <= 0.8 * capacity("cpu", "host"))
load(cpu, host) <= 0.8 * capacity(cpu, host)

An expression only builds the text of a formula, which is checked when it becomes part of a problem. It can go wherever
a spec can. docs/expressions.md says what each part means.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NoReturn, SupportsFloat, TypeAlias

from ._ids import name_of
from ._record import ConstraintOrGoal, GoalLike, Name
from .specs import ExpressionSpec

__all__ = [
    "Comparison",
    "Expr",
    "Keys",
    "capacity",
    "ceil",
    "during",
    "initial",
    "load",
    "maximum",
    "minimum",
    "new",
    "old",
    "only",
    "piecewise",
    "positive",
    "power",
    "square",
    "stayed",
    "step",
    "table",
    "without",
]

# How tightly the outermost operator binds.
_SUM, _PRODUCT, _ATOM = range(3)
_PLAIN_WORD = re.compile(r"(?!(let|per|over|by|not)\Z)[A-Za-z_]\w*", re.ASCII)


class _Formula:
    """What can stand for an `ExpressionSpec`."""

    def __init__(self, text: str) -> None:
        self._text = text

    def named(self, name: str) -> ExpressionSpec:
        """The spec that scores and messages call `name`."""
        return ExpressionSpec(name=name, formula=self._text)

    def _file_form(self) -> dict[str, Any]:
        return self.named("")._file_form()

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an expression is neither true nor false: give each comparison a constraint of its own, "
            "and use minimum() and maximum() in place of min() and max()"
        )

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._text}>"


class Comparison(ConstraintOrGoal, _Formula):
    """A row for each key, from `<=`, `>=` or `==`. As a goal, it costs the sum of its excesses."""

    def per(self, unit: _Operand) -> Comparison:
        """Divides each excess by a positive constant, so that bytes and cores are charged alike."""
        return Comparison(f"{self} per {_expr(unit)}")


class Expr(GoalLike, _Formula):
    """One number, or one for each item of a scope, each group of a partition, or each pair of those: its keys.

    It takes `+`, `-`, `*`, `/`, `abs()`, `** 2`, `<=`, `>=` and `==`, key by key. A reduction makes one number of all
    the keys, unless it drops only those that it is `over`, or keeps those that it is `by`.
    """

    # NumPy's numbers then leave the operators to this class.
    __array_ufunc__ = None
    __pandas_priority__ = 5000

    def __init__(self, text: str, binding: int = _ATOM) -> None:
        super().__init__(text)
        self._binding = binding

    def _at_least(self, binding: int) -> str:
        return self._text if self._binding >= binding else f"({self})"

    def _join(self, symbol: str, other: _Operand) -> Expr:
        binding = _SUM if symbol in "+-" else _PRODUCT
        return Expr(f"{self._at_least(binding)} {symbol} {_expr(other)._at_least(binding + 1)}", binding)

    def __add__(self, other: _Operand) -> Expr:
        return self._join("+", other)

    def __sub__(self, other: _Operand) -> Expr:
        return self._join("-", other)

    def __mul__(self, other: _Operand) -> Expr:
        return self._join("*", other)

    def __truediv__(self, other: _Operand) -> Expr:
        return self._join("/", other)

    def __radd__(self, other: SupportsFloat) -> Expr:
        return _expr(other) + self

    def __rsub__(self, other: SupportsFloat) -> Expr:
        return _expr(other) - self

    def __rmul__(self, other: SupportsFloat) -> Expr:
        return _expr(other) * self

    def __rtruediv__(self, other: SupportsFloat) -> Expr:
        return _expr(other) / self

    def __neg__(self) -> Expr:
        return Expr(f"-{self._at_least(_ATOM)}")

    def __abs__(self) -> Expr:
        return _call("abs", self)

    def __pow__(self, exponent: int) -> Expr:
        if _number(exponent) != "2":
            raise ValueError("`**` only squares: power(x, p) raises the positive part of x to any power")
        return square(self)

    def __le__(self, other: _Operand) -> Comparison:
        return Comparison(f"{self} <= {_expr(other)}")

    def __ge__(self, other: _Operand) -> Comparison:
        return Comparison(f"{self} >= {_expr(other)}")

    def __eq__(self, other: _Operand) -> Comparison:  # type: ignore[override]
        return Comparison(f"{self} == {_expr(other)}")

    def _refuse(self, other: object) -> NoReturn:
        raise TypeError("the comparisons are <=, >= and ==")

    __lt__ = __gt__ = __ne__ = _refuse

    def _reduce(self, function: str, over: _Axis | None, by: _Axis | None, *arguments: int) -> Expr:
        if over is not None and by is not None:
            raise TypeError("a reduction takes `over` or `by`, not both")
        along = "".join(f" {word} {_axis(axis)}" for word, axis in [("over", over), ("by", by)] if axis is not None)
        return Expr(f"{function}({', '.join([str(self), *map(_number, arguments)])}{along})")

    def sum(self, *, over: _Axis | None = None, by: _Axis | None = None) -> Expr:
        """The sum."""
        return self._reduce("sum", over, by)

    def mean(self, *, over: _Axis | None = None, by: _Axis | None = None) -> Expr:
        """The mean."""
        return self._reduce("mean", over, by)

    def max(self, *, over: _Axis | None = None, by: _Axis | None = None) -> Expr:
        """The largest value."""
        return self._reduce("max", over, by)

    def min(self, *, over: _Axis | None = None, by: _Axis | None = None) -> Expr:
        """The smallest value."""
        return self._reduce("min", over, by)

    def nth_largest(self, n: int, *, over: _Axis | None = None, by: _Axis | None = None) -> Expr:
        """The `n`-th largest value. The largest is number 1."""
        return self._reduce("nth_largest", over, by, n)

    def sum_largest(self, n: int, *, over: _Axis | None = None, by: _Axis | None = None) -> Expr:
        """The sum of the `n` largest values."""
        return self._reduce("sum_largest", over, by, n)


@dataclass(frozen=True)
class Keys:
    """Some of a scope's items or a partition's groups, from `only` or `without`."""

    _text: str


_Operand: TypeAlias = Expr | SupportsFloat
_Axis: TypeAlias = str | Keys


def _number(number: SupportsFloat) -> str:
    if not isinstance(number, SupportsFloat) or getattr(number, "ndim", 0) > 0:
        raise TypeError(f"expected an expression or one number, not {type(number).__name__}")
    if not math.isfinite(number):
        raise ValueError(f"expected a finite number, found {number}")
    return repr(float(number)).removesuffix(".0")


def _expr(operand: _Operand) -> Expr:
    if axis := getattr(getattr(operand, "index", None), "name", None):
        return table(axis, operand)
    return operand if isinstance(operand, Expr) else Expr(_number(operand))


def _name(name: Name) -> str:
    text = name_of(name)
    return text if _PLAIN_WORD.fullmatch(text) else "'" + text.replace("'", "''") + "'"


def _axis(axis: _Axis) -> str:
    return axis._text if isinstance(axis, Keys) else _name(axis)


def _call(function: str, *arguments: _Operand) -> Expr:
    return Expr(f"{function}({', '.join(str(_expr(argument)) for argument in arguments)})")


def _lookup(function: str, dimension: str, *axes: _Axis | None) -> Expr:
    return Expr(f"{function}({', '.join(_axis(axis) for axis in (dimension, *axes) if axis is not None)})")


def _listed(names: Iterable[Name]) -> str:
    return _name(names) if isinstance(names, str | bytes) else ", ".join(map(_name, names))


def only(axis: str, names: Iterable[Name]) -> Keys:
    """These items of a scope, or groups of a partition."""
    listed = _listed(names)
    if not listed:
        raise ValueError(f"no {axis} is named")
    return Keys(f"{_name(axis)}[{listed}]")


def without(axis: str, names: Iterable[Name]) -> Keys:
    """All but these items of a scope, or groups of a partition."""
    listed = _listed(names)
    return Keys(f"{_name(axis)}[not {listed}]" if listed else _name(axis))


def load(dimension: str, scope: _Axis | None = None, partition: _Axis | None = None) -> Expr:
    """The summed size of the objects in each item and group. The dimension "count" is 1 for every object."""
    return _lookup("load", dimension, scope, partition)


def new(dimension: str, scope: _Axis | None = None, partition: _Axis | None = None) -> Expr:
    """As `load`, for the objects that have arrived."""
    return _lookup("new", dimension, scope, partition)


def old(dimension: str, scope: _Axis | None = None, partition: _Axis | None = None) -> Expr:
    """As `load`, for the objects that have left."""
    return _lookup("old", dimension, scope, partition)


def stayed(dimension: str, scope: _Axis | None = None, partition: _Axis | None = None) -> Expr:
    """As `load`, for the objects that have not moved."""
    return _lookup("stayed", dimension, scope, partition)


def during(dimension: str, scope: _Axis | None = None, partition: _Axis | None = None) -> Expr:
    """`load` and `old` together: what is held while data is being copied."""
    return _lookup("during", dimension, scope, partition)


def capacity(dimension: str, scope: _Axis) -> Expr:
    """Each item's own capacity, or 1 if it has none."""
    return _lookup("capacity", dimension, scope)


def table(axis: _Axis, numbers: Any, default: float | None = None) -> Expr:
    """A number for each item or group, from a dict or a pandas series. A series with a named index needs no call."""
    entries = [f"{_name(name)}: {_number(number)}" for name, number in numbers.items()]
    return Expr(f"table({', '.join([_axis(axis), *entries, *([] if default is None else [_number(default)])])})")


def initial(x: Expr) -> Expr:
    """What `x` is at the start, as a constant."""
    return _call("initial", x)


def positive(x: Expr) -> Expr:
    """`x` where it is above 0, else 0."""
    return _call("positive", x)


def square(x: Expr) -> Expr:
    """`x * x`."""
    return _call("square", x)


def step(x: Expr) -> Expr:
    """1 where `x` is above 0, else 0."""
    return _call("step", x)


def ceil(x: Expr) -> Expr:
    """`x` rounded up."""
    return _call("ceil", x)


def power(x: Expr, exponent: float) -> Expr:
    """`positive(x)` to a fixed power above 0."""
    return _call("power", x, exponent)


def minimum(first: _Operand, second: _Operand, *others: _Operand) -> Expr:
    """The least of some values, key by key."""
    return _call("min", first, second, *others)


def maximum(first: _Operand, second: _Operand, *others: _Operand) -> Expr:
    """The greatest of some values, key by key."""
    return _call("max", first, second, *others)


def piecewise(x: Expr, points: Iterable[tuple[float, float]]) -> Expr:
    """Straight lines through points `(x, y)` of increasing `x`, continued beyond both ends."""
    return Expr(f"piecewise({_expr(x)}{''.join(f', {_number(at)}: {_number(y)}' for at, y in points)})")
