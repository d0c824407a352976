"""Questions about a fleet that is not quite this one."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from types import SimpleNamespace
from typing import Any, Literal, overload

from . import _native, _rows
from ._assignment import Assignment
from ._ids import TEXT, Id, Ids, IdType
from ._problem import Problem, native
from ._rows import Rows
from ._solution import Score
from ._solve import Event, terms
from ._stated import file_at, whole
from ._table import Table


@dataclass(frozen=True)
class _Answer:
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text.rstrip("\n")


@dataclass(frozen=True)
class Loss:
    """What comes of losing one item."""

    item: Id
    verdict: Literal["fits", "impossible", "unknown"]
    """It is "impossible" only with a proof."""
    moves: Table = field(repr=False)
    """If it fits, where its objects go, and the moves that make room for them."""


@dataclass(frozen=True)
class Losses(_Answer):
    """What comes of losing each item of a scope."""

    cases: tuple[Loss, ...]
    excused: tuple[str, ...]
    """The constraints that are broken before anything is lost. They only have to get no worse."""

    @property
    def ok(self) -> bool:
        """Whether every case fits."""
        return all(case.verdict == "fits" for case in self.cases)


@dataclass(frozen=True)
class Growth(_Answer):
    """How far a dimension can grow."""

    factor: float | None
    """The largest factor for which an assignment was found."""
    bound: float | None
    """The smallest for which it is proved that there is none."""
    assignment: Assignment = field(repr=False)


@dataclass(frozen=True)
class Budget:
    """The best that was found under one limit on moves."""

    max_moves: int
    moves: int
    final_score: Score
    fullest: float | None
    """The greatest share that any container uses of a capacity."""
    assignment: Assignment = field(repr=False)


@dataclass(frozen=True)
class Budgets(_Answer):
    """What each budget of moves buys, from the smallest to the largest."""

    cases: tuple[Budget, ...]


@dataclass(frozen=True)
class Purchase(_Answer):
    """What to buy."""

    price: float | None
    """That of the cheapest mix that was found to be enough, if any was."""
    bound: float
    """No mix that is enough costs less."""
    buy: dict[str, int]


def _loss(case: dict[str, Any], scope: str, ids: Ids) -> Loss:
    types: dict[str, IdType] = {"object": ids.objects, "from": ids.containers, "to": ids.containers}
    return Loss(ids.scopes.get(scope, TEXT).id(case["item"]), case["verdict"], Table._of_rows(case["moves"], types))


def _budget(case: dict[str, Any], assignment: Assignment) -> Budget:
    score, fullest = Score._of(case["final"], assignment._ids), case["fullest"] and case["fullest"]["share"]
    return Budget(case["maxMoves"], case["moves"], score, fullest, assignment)


def _kind(row: Any, problem: Problem) -> tuple[Any, ...]:
    name, cells = _rows.named(row, problem._layouts[1], "kind")
    price, most = _rows.number(name, "price", cells.pop("price", None)), cells.pop("most", None)
    most = 2**32 if _rows.is_missing(most) else whole("most", most)
    return _rows.container_row(name, cells, problem.scopes), price, most


@overload
def what_if(problem: Problem, *, lose: str, **options: Any) -> Losses: ...
@overload
def what_if(problem: Problem, *, grow: str, **options: Any) -> Growth: ...
@overload
def what_if(problem: Problem, *, moves: Iterable[int], **options: Any) -> Budgets: ...
@overload
def what_if(problem: Problem, *, buy: Rows, **options: Any) -> Purchase: ...
def what_if(  # type: ignore[misc]
    problem: Problem,
    *,
    lose: str | None = None,
    items: Iterable[Id] | None = None,
    grow: str | None = None,
    moves: Iterable[int] | None = None,
    buy: Rows | str | os.PathLike[str] | None = None,
    time_limit: float | timedelta | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    cancel: Event | None = None,
) -> Any:
    """Answers one question, with `Losses`, `Growth`, `Budgets` or a `Purchase`. Printed, the answer is for a person.

    The last arguments are those of `solve`, and limit all the searching that this takes.

    Args:
        problem: The problem.
        lose: A scope. Can the rest take over if any one of its items is lost?
        items: With `lose`, the only items to try.
        grow: A dimension. By what factor can every size grow?
        moves: Limits on moves. What does each buy?
        buy: Rows, or a table's file, with `kind`, `price`, the capacities and scopes of each kind of container, and
            perhaps the `most` to be had. Which mix is the cheapest that makes everything hold?
    """
    if sum(it is not None for it in (lose, grow, moves, buy)) != 1 or (items is not None and lose is None):
        raise TypeError("ask one of lose, grow, moves and buy; items goes with lose")
    if lose is not None:
        question = SimpleNamespace(lose=lose, items=None if items is None else _rows.names(items))
    elif grow is not None:
        question = SimpleNamespace(grow=grow)
    elif moves is not None:
        question = SimpleNamespace(moves=[whole("moves", most) for most in moves])
    elif isinstance(buy, str | os.PathLike):
        question = SimpleNamespace(table=file_at(buy)[1])
    else:
        question = SimpleNamespace(kinds=[_kind(row, problem) for row in _rows.records(buy, ("kind",))])
    limits = terms(time_limit=time_limit, iterations=iterations, seed=seed, threads=threads, cancel=cancel)
    ((facts, text), found), raised = _native.what_if(native(problem), question, limits, limits)
    if raised is not None:
        raise raised
    data, assignments = json.loads(facts), [Assignment(each, problem._ids) for each in found]
    if lose is not None:
        cases = tuple(_loss(case, data["scope"], problem._ids) for case in data["cases"])
        return Losses(text, cases, tuple(data["excused"]))
    if grow is not None:
        return Growth(text, data["factor"], data["bound"], assignments[0])
    if moves is not None:
        return Budgets(text, tuple(map(_budget, data["cases"], assignments)))
    return Purchase(text, data["price"], data["bound"], data["buy"])
