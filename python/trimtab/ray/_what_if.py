"""The losses of a scope's items, some to each task."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import ray

from .. import Losses, Problem, utilization
from .. import what_if as what_if_here
from . import _cluster


def what_if(
    problem: Problem,
    *,
    lose: str,
    cpus: int = 1,
    ray_options: Mapping[str, Any] | None = None,
    time_limit: float | timedelta | None = None,
    iterations: int | None = None,
    seed: int = 0,
) -> Losses:
    """As `trimtab.what_if(problem, lose=...)`, with the cases divided among as many tasks as can run at once.

    `cpus` and `ray_options` are those of `solve_many`. The limits apply to each task.
    """
    task = _cluster.remote(_lose_some, cpus, ray_options)
    items = utilization(problem, scope=lose, dimension=problem.dimensions[0]).columns["item"]
    options = {"lose": lose, "time_limit": time_limit, "iterations": iterations, "seed": seed, "threads": cpus}
    shared, count = ray.put(problem), max(min(_cluster.slots(cpus), len(items)), 1)
    tasks = [task.remote(shared, items[first::count], options) for first in range(count)]
    try:
        parts: list[Losses] = ray.get(tasks)
    except Exception as error:
        raise _cluster.cause(error) from None
    finally:
        _cluster.cancel(tasks)
    cases = tuple(parts[at % count].cases[at // count] for at in range(len(items)))
    verdicts = ", ".join(f"{verdict}: {count:,}" for verdict, count in Counter(it.verdict for it in cases).items())
    return Losses(verdicts, cases, parts[0].excused)


def _lose_some(problem: Problem, items: list[Any], options: dict[str, Any]) -> Losses:
    losses: Losses = what_if_here(problem, items=items, **options)
    return losses
