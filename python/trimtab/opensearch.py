"""OpenSearch and Elasticsearch: from the answers of their APIs to a problem, and from its solution to requests."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import timedelta

from . import _adapter, _native
from ._adapter import Dump, Exported, Imported
from ._limits import GroupLimit, Limit, limits
from ._problem import Problem, native
from ._solution import Solution

__all__ = ["export", "read"]


def read(*dumps: Dump, drain: str | Iterable[str] = ()) -> Imported:
    """The problem of placing a cluster's shards, as `trimtab import opensearch` makes it.

    Args:
        dumps: The answers of `_cat/shards`, `_cat/allocation`, `_cat/nodeattrs`, `_cat/nodes`,
            `_cluster/settings?include_defaults` and `_settings?expand_wildcards=all`, in any order.
        drain: The nodes to empty.
    """
    return _adapter.imported(_native.import_opensearch(_adapter.documents(dumps), _adapter.one_or_more(drain)))


def export(
    problem: Problem,
    solution: Solution,
    *,
    max_in: Limit | None = None,
    max_out: Limit | None = None,
    max_in_flight: Limit | None = None,
    max_per_group: GroupLimit | None = None,
    time_limit: float | timedelta | None = None,
) -> Exported:
    """The bodies for `_cluster/reroute` and `_cluster/settings`, and the way back. The limits are those of `plan`."""
    stated = limits(max_in, max_out, max_in_flight, max_per_group, time_limit=time_limit)
    return _adapter.exported(_native.export_opensearch(native(problem), _adapter.target(problem, solution), stated))
