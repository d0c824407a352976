"""Kafka: from what its tools print to a problem, and from its solution to the files that they take."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import timedelta

from . import _adapter, _native
from ._adapter import Dump, Exported, Imported
from ._limits import GroupLimit, Limit, limits
from ._problem import Problem, native
from ._solution import Solution

__all__ = ["export", "read"]


def read(
    *dumps: Dump,
    drain: int | Iterable[int] = (),
    drain_racks: str | Iterable[str] = (),
    partial_drain: bool = False,
    tolerance: float | None = None,
    max_fill: float | None = None,
    replication_factors: Mapping[str, int] | None = None,
    spread_topics: bool = False,
) -> Imported:
    """The problem of placing a cluster's replicas, as `trimtab import kafka` makes it.

    Args:
        dumps: What `kafka-topics` and `kafka-log-dirs` print, and the tables of brokers and of traffic, in any order.
        drain: The brokers to empty.
        drain_racks: The racks whose brokers are to be emptied.
        partial_drain: Drains what can move, even if other replicas must stay.
        tolerance: How near to its share every broker must be for nothing to move, as a fraction such as 0.01.
        max_fill: How full a disk may get, as a fraction such as 0.9.
        replication_factors: By topic, the number of replicas that each of its partitions is to have.
        spread_topics: Spreads each topic's replicas and leaders over the brokers, at the price of more copying.
    """
    ask = {
        "drain": _adapter.one_or_more(drain),
        "drain_racks": _adapter.one_or_more(drain_racks),
        "partial_drain": partial_drain,
        "tolerance": tolerance,
        "max_fill": max_fill,
        "replication_factors": {} if replication_factors is None else dict(replication_factors),
        "spread_topics": spread_topics,
    }
    return _adapter.imported(_native.import_kafka(_adapter.documents(dumps), ask))


def export(
    problem: Problem,
    solution: Solution | None = None,
    *,
    keep_leaders: bool = False,
    max_in: Limit | None = None,
    max_out: Limit | None = None,
    max_in_flight: Limit | None = None,
    max_per_group: GroupLimit | None = None,
    time_limit: float | timedelta | None = None,
) -> Exported:
    """The waves, the election and the ways back. The limits are those of `plan`.

    Without a solution no replica moves, and only the preferred leaders are evened out.
    """
    stated = limits(max_in, max_out, max_in_flight, max_per_group, time_limit=time_limit)
    end = None if solution is None else _adapter.target(problem, solution)
    return _adapter.exported(_native.export_kafka(native(problem), end, stated, keep_leaders))
