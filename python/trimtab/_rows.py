"""Frames, arrays and dicts as rows, and rows as the edits that the native module takes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from numbers import Real
from typing import Any, TypeAlias

from ._errors import invalid
from ._ids import name_of

Rows: TypeAlias = Any
"""A frame of pandas, Polars or Arrow; a structured array; a dict of columns; a list of dicts; one dict; a dict from ids
to dicts; or a pandas series that has ids for its index and is named after its column."""


@dataclass(frozen=True)
class Layout:
    """What the columns of a frame are to a problem, where their names do not say."""

    renamed: Mapping[str, str] = field(default_factory=dict)
    unused: frozenset[str] = frozenset()

    @classmethod
    def of(cls, frame: Any, *uses: Any) -> Layout:
        """Each of `uses` is a column, a list of them, or a mapping from the problem's names to columns."""
        listed = ([use] if isinstance(use, str) else use for use in uses)
        pairs = (use.items() if isinstance(use, Mapping) else zip(use, use, strict=True) for use in listed)
        renamed = {column: name for each in pairs for name, column in each}
        fields = getattr(getattr(frame, "dtype", None), "names", None)
        known = fields or getattr(frame, "column_names", getattr(frame, "columns", frame))
        return cls(renamed, frozenset(known) - renamed.keys() - set(renamed.values()))


def is_one(value: object) -> bool:
    """Whether it is one id or number, and no collection of them."""
    return isinstance(value, str | bytes | Enum) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0


def is_missing(value: object) -> bool:
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, float) and math.isnan(value))


def cells(column: Any) -> list[Any]:
    """A column of any make, as Python's own values."""
    methods = (getattr(column, name, None) for name in ("to_pylist", "to_list", "tolist"))
    return list(next((method() for method in methods if method), column))


def names(ids: Any) -> list[str]:
    """One id or several, as names."""
    return [name_of(ids)] if is_one(ids) else list(map(name_of, cells(ids)))


def columns_of(frame: Any) -> dict[Any, list[Any]] | None:
    """The columns of a frame or a structured array, with any named index of pandas. `None` for anything else."""
    fields = getattr(getattr(frame, "dtype", None), "names", None)
    known = fields or getattr(frame, "column_names", getattr(frame, "columns", None))
    if known is None:
        return None
    if isinstance(known, Mapping):
        return dict(known)
    levels = [name for name in getattr(getattr(frame, "index", None), "names", ()) if name is not None]
    index = {name: cells(frame.index.get_level_values(name)) for name in levels}
    return index | {name: cells(frame[name]) for name in known}


def records(data: Rows, keys: tuple[str, ...], layouts: Iterable[Layout] = ()) -> list[Mapping[str, Any]]:
    """Each row as a dict. One of `keys` names its subject: the first, unless `data` says otherwise."""
    keys += tuple(column for layout in layouts for column, name in layout.renamed.items() if name in keys)
    if hasattr(data, "to_frame") and hasattr(data, "index"):
        data = data.rename_axis(data.index.name or keys[0]).to_frame()
    columns = columns_of(data)
    if columns is None and isinstance(data, Mapping):
        ids = next((data[key] for key in keys if key in data), None)
        if ids is None and all(isinstance(row, Mapping) for row in data.values()):
            return [{keys[0]: subject, **row} for subject, row in data.items()]
        if ids is None or is_one(ids):
            return [data]
        columns = {name: [it] * len(ids) if is_one(it) else cells(it) for name, it in data.items()}
    if columns is None:
        rows = None if is_one(data) else list(data)
        if rows is None or not all(isinstance(row, Mapping) for row in rows):
            raise TypeError(f"expected a frame, a dict or a list of dicts, not {data!r:.80}")
        return rows
    if len(set(map(len, columns.values()))) > 1:
        raise invalid("", "the columns are not all of one length")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def named(row: Mapping[str, Any], layout: Layout, key: str) -> tuple[str, dict[str, Any]]:
    """The name of a row's subject, and its other cells by what the problem calls them."""
    own = {layout.renamed.get(column, column): cell for column, cell in row.items() if column not in layout.unused}
    if is_missing(own.get(key)):
        raise invalid("", f"a row has no {key!r}: {dict(row)!r:.200}")
    return name_of(own.pop(key)), own


def number(subject: str, column: str, cell: object) -> float:
    if isinstance(cell, bool) or not (isinstance(cell, Real) or hasattr(cell, "__float__")) or is_missing(cell):
        raise invalid(f"/{subject}", f"{column!r} is no partition or scope, and {cell!r} is no number")
    return float(cell)


def object_row(name: str, row: dict[str, Any], place: str, partitions: Iterable[str]) -> tuple[Any, ...]:
    def listed(cell: Any) -> list[Any]:
        return [cell] if is_one(cell) else cells(cell)

    def ids(cell: Any) -> list[str]:
        return [name_of(each) for each in listed(cell) if not is_missing(each) and each != ""]

    container = [next(iter(ids(row.pop(place))), None)] if place in row else []
    groups = [(partition, ids(row.pop(partition))) for partition in partitions if partition in row]
    sizes = [(column, [number(name, column, each) for each in listed(cell)]) for column, cell in row.items()]
    return name, container, sizes, groups


def container_row(name: str, row: dict[str, Any], scopes: Iterable[str]) -> tuple[Any, ...]:
    stated = {scope: row.pop(scope) for scope in scopes if scope in row}
    items = [(scope, name_of(item)) for scope, item in stated.items() if not is_missing(item)]
    return name, [(column, number(name, column, cell)) for column, cell in row.items()], items
