"""Arguments, in the forms that the native module takes."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Mapping
from datetime import timedelta
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _columns, _rows
from ._assignment import Assignment
from ._columns import Column
from ._solution import Solution

if TYPE_CHECKING:
    from ._problem import Problem

AssignmentLike: TypeAlias = Solution | Mapping[Any, Any] | str | os.PathLike[str] | Column
"""A solution or its file; a mapping from objects to containers, or from containers to their objects, in which those
that are left out stay where they start; a series or a frame of that; a table of moves; or an array like
`Assignment.indices`."""


def file_at(path: str | os.PathLike[str]) -> tuple[str, str]:
    """A file to be read. One that is not there raises what it would anywhere in Python."""
    name = os.fsdecode(path)
    os.stat(name)
    # To the library, "-" is standard input.
    return "path", os.path.join(os.curdir, name) if name == "-" else name


def stated(assignment: AssignmentLike | None, problem: Problem | None = None) -> Any:
    """An assignment, or `None` for the start."""
    if isinstance(assignment, Solution):
        assignment = assignment.assignment
    if assignment is None:
        return None
    if isinstance(assignment, Assignment):
        return assignment._native
    if isinstance(assignment, str | os.PathLike):
        return file_at(assignment)
    if isinstance(assignment, Mapping):
        is_file = isinstance(assignment.get("assignment"), Mapping)
        return "data", {"assignment": assignment["assignment"] if is_file else assignment}
    if (columns := _rows.columns_of(assignment)) is not None:
        return "data", {"assignment": _placed(*_two_columns(columns, problem))}
    if hasattr(assignment, "to_numpy"):
        return "data", {"assignment": _placed(_objects_of(assignment, problem), _rows.cells(assignment))}
    return _columns.indices(assignment, "/assignment")[1]


def _placed(objects: list[Any], containers: list[Any]) -> dict[Any, Any]:
    if len(set(objects)) < len(objects):
        raise ValueError("the assignment has several rows for one object")
    return {it: None if _rows.is_missing(at) else at for it, at in zip(objects, containers, strict=True)}


def _two_columns(columns: Mapping[Any, list[Any]], problem: Problem | None) -> tuple[list[Any], list[Any]]:
    """The objects and their containers, in a frame."""
    own = {problem._layouts[0].renamed.get(key, key) if problem else key: it for key, it in columns.items()}
    nouns = [(problem.object_name, problem.container_name)] if problem else []
    for objects, containers in [("object", "to"), *nouns, ("object", "container")]:
        if objects in own and containers in own:
            return own[objects], own[containers]
    if len(own) != 2:
        raise TypeError(f"a frame needs two columns, objects and containers; this has {list(columns)!r:.200}")
    first, second = own.values()
    return first, second


def _objects_of(series: Any, problem: Problem | None) -> list[Any]:
    """Those of its index, or if that only counts its rows, those of the problem in order."""
    index = getattr(series, "index", None)
    if index is not None and (type(index).__name__ != "RangeIndex" or index.name is not None):
        return _rows.cells(index)
    is_numbers = all(isinstance(cell, Real) for cell in _rows.cells(series))
    if problem is None or len(series) != len(problem.objects):
        raise TypeError("a column could hold names or positions: pass a dict of names, or an array of positions")
    if is_numbers and problem.containers != tuple(range(len(problem.containers))):
        raise TypeError("a column could hold names or positions: give it the objects as its index")
    return list(problem.objects)


def whole(name: str, value: int | None, least: int = 0, most: int = 2**64 - 1) -> int | None:
    """An argument that is a count. `1e6` is one."""
    if value is None:
        return None
    is_whole = float(value).is_integer() if isinstance(value, float) else hasattr(value, "__index__")
    if not is_whole or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    count = int(value) if isinstance(value, float) else operator.index(value)
    if not least <= count <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {count}")
    return count


def seconds(name: str, value: float | timedelta | None) -> float | None:
    """An argument that is a length of time."""
    if value is None:
        return None
    length: object = value.total_seconds() if isinstance(value, timedelta) else value
    if not isinstance(length, Real) or isinstance(length, bool):
        raise TypeError(f"{name} must be a number of seconds, not {value!r}")
    if math.isnan(length) or length < 0:
        raise ValueError(f"{name} must be 0 seconds or more, not {value!r}")
    return float(length)
