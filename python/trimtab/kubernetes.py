"""Kubernetes: from what `kubectl get -o json` prints to a problem, and from its solution to a script."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from . import _adapter, _native
from ._adapter import Dump, Exported, Imported
from ._problem import Problem, native
from ._solution import Solution

__all__ = ["export", "read"]


def read(
    *dumps: Dump,
    consolidate: bool = False,
    drain: str | Iterable[str] = (),
    balance: bool = False,
    prices: Mapping[str, float] | None = None,
    evict_local_data: bool = False,
) -> Imported:
    """The problem of placing a cluster's pods, as `trimtab import kubernetes` makes it.

    Args:
        dumps: What `kubectl get nodes,pods,pdb,pvc,pv,csinodes,namespaces -A -o json` prints, whole or in parts.
        consolidate: Frees the nodes that save the most.
        drain: The nodes to empty.
        balance: Evens out the requests for CPU and memory.
        prices: By the name of a node or of an instance type. Without them, each node costs 1.
        evict_local_data: Also evicts pods that lose the data of an `emptyDir`, `hostPath` or ephemeral volume by it.
    """
    ask = {
        "consolidate": consolidate,
        "drain": _adapter.one_or_more(drain),
        "balance": balance,
        "prices": {} if prices is None else dict(prices),
        "evict_local_data": evict_local_data,
    }
    return _adapter.imported(_native.import_kubernetes(_adapter.documents(dumps), ask))


def export(problem: Problem, solution: Solution) -> Exported:
    """The script `evict.sh`. It is not `ok` if a node that was to be drained stays."""
    return _adapter.exported(_native.export_kubernetes(native(problem), _adapter.target(problem, solution)))
