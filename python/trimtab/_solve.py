"""Searching."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Protocol, TypedDict

from . import _native
from ._assignment import Assignment
from ._errors import Interrupted
from ._ids import name_of
from ._limits import GroupLimit, Limit, limits
from ._plan import Plan, PlanLike, stated_plan
from ._problem import Problem, native
from ._record import Name
from ._solution import Solution
from ._stated import AssignmentLike, seconds, stated, whole

_MOST_THREADS = 1024


@dataclass(frozen=True)
class Progress:
    """How far a search has come. The figures are the backend's own, and have not been rescored."""

    seconds: float
    """The time since the call began."""
    evaluations: int
    """The candidate moves worked out so far."""
    feasible: bool
    """Whether the best assignment so far obeys every policy."""
    unplaced: float
    """The priority that it leaves unplaced."""
    objective: tuple[float, ...]
    """Its objective."""
    bound: tuple[float, ...]
    """A proved lower bound on the leading positions; empty if none is known."""


class Event(Protocol):
    """An event of `threading` or `multiprocessing`."""

    def is_set(self) -> bool: ...


class Terms(TypedDict):
    """The terms of a search, and who watches it. The native module takes them twice, for each of those parts."""

    backend: str
    time_limit: float | None
    iterations: int | None
    seed: int
    threads: int | None
    max_moves: int | None
    min_gain: float | None
    until_converged: bool
    start: Any
    previous: Any
    listener: Callable[..., object] | None
    cancel: Event | None


def terms(
    backend: str = "auto",
    time_limit: float | timedelta | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_moves: int | None = None,
    until_converged: bool = False,
    start: AssignmentLike | None = None,
    previous: AssignmentLike | None = None,
    callback: Callable[[Progress], object] | None = None,
    cancel: Event | None = None,
    min_gain: float | None = None,
) -> Terms:
    """Checks the arguments of `solve`."""
    if not isinstance(backend, str):
        raise TypeError(f"backend must be a name, such as 'auto', not {backend!r}")
    if callback is not None and not callable(callback):
        raise TypeError(f"callback must be a function, not {callback!r}")

    if min_gain is not None and not 0 <= min_gain < math.inf:
        raise ValueError(f"min_gain must be a number from 0 up, not {min_gain!r}")

    def listener(at: float, count: int, holds: bool, out: float, levels: list[float], bound: list[float] | None) -> Any:
        return callback and callback(Progress(at, count, holds, out, tuple(levels), tuple(bound or ())))

    return Terms(
        backend=backend,
        time_limit=seconds("time_limit", time_limit),
        iterations=whole("iterations", iterations),
        seed=whole("seed", seed) or 0,
        threads=whole("threads", threads, least=1, most=_MOST_THREADS),
        max_moves=whole("max_moves", max_moves),
        min_gain=min_gain,
        until_converged=bool(until_converged),
        start=stated(start),
        previous=stated(previous),
        listener=None if callback is None else listener,
        cancel=cancel,
    )


def _search(problem: Problem, terms: Terms, limits: tuple[Any, ...] | None) -> tuple[Solution, Plan | None]:
    (assignment, facts, told), raised = _native.solve(native(problem), terms, terms, limits)
    solution = Solution(Assignment(assignment, problem._ids), facts)
    plan = None if told is None else Plan(told, problem._ids)
    if isinstance(raised, KeyboardInterrupt):
        raise Interrupted(solution, plan)
    if raised is not None:
        raise raised
    return solution, plan


def solve(
    problem: Problem,
    *,
    backend: str = "auto",
    time_limit: float | timedelta | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_moves: int | None = None,
    until_converged: bool = False,
    start: AssignmentLike | None = None,
    previous: AssignmentLike | None = None,
    min_gain: float | None = None,
    callback: Callable[[Progress], object] | None = None,
    cancel: Event | None = None,
) -> Solution:
    """Finds a good assignment. With no limit, it stops when it has converged, or after 60 seconds.

    A problem that has no feasible assignment is no error: look at `Solution.ok` or `Solution.status`.

    Args:
        problem: The problem.
        backend: One of `backends()`.
        time_limit: The seconds for the whole call.
        iterations: The evaluations, over all threads. Without a time limit, the same problem, seed and number of
            threads then give the same assignment.
        seed: The source of random choices.
        threads: The threads that search; by default, one for each core.
        max_moves: The most objects that may move. Placing an unassigned one is no move.
        until_converged: Whether to stop at convergence even under a limit, which is then only a cap.
        start: Where the search begins. Moves and policies are still judged from the problem's own start.
        previous: An earlier answer to keep to, unless a change gains enough. Its problem may have changed since.
        min_gain: What a move must lower the objective by. With `previous` it has a measured default, and otherwise 0.
        callback: Called on this thread with the latest `Progress`. If it returns `True`, the search stops. If it
            raises, the search stops and the exception is passed on.
        cancel: An event that stops the search when another thread sets it.

    Raises:
        Interrupted: On Ctrl-C. It is a `KeyboardInterrupt`, and has the best `solution` so far.
        UnsupportedError: If the backend is not in this build, or cannot express the problem.
    """
    limited = (time_limit, iterations, seed, threads, max_moves, until_converged)
    return _search(problem, terms(backend, *limited, start, previous, callback, cancel, min_gain), None)[0]


def solve_and_plan(
    problem: Problem,
    *,
    max_in: Limit | None = None,
    max_out: Limit | None = None,
    max_in_flight: Limit | None = None,
    max_per_group: GroupLimit | None = None,
    rate: Limit | None = None,
    backend: str = "auto",
    time_limit: float | timedelta | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_moves: int | None = None,
    until_converged: bool = False,
    start: AssignmentLike | None = None,
    previous: AssignmentLike | None = None,
    min_gain: float | None = None,
    callback: Callable[[Progress], object] | None = None,
    cancel: Event | None = None,
) -> tuple[Solution, Plan]:
    """Finds a good assignment among those that can be reached safely, and the plan that reaches it.

    It takes the limits of `plan` and the options of `solve`. The time limit covers both.
    """
    limited = (time_limit, iterations, seed, threads, max_moves, until_converged)
    stated_terms = terms(backend, *limited, start, previous, callback, cancel, min_gain)
    solution, plan = _search(problem, stated_terms, limits(max_in, max_out, max_in_flight, max_per_group, rate))
    assert plan is not None
    return solution, plan


def resume(
    problem: Problem,
    plan: PlanLike,
    *,
    rule_out: Iterable[Name] = (),
    max_in: Limit | None = None,
    max_out: Limit | None = None,
    max_in_flight: Limit | None = None,
    max_per_group: GroupLimit | None = None,
    rate: Limit | None = None,
    time_limit: float | timedelta | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    cancel: Event | None = None,
) -> Plan:
    """Plans the rest of a plan that has been run in part. The result's `resumed` says what became of each move.

    The plan's own limits apply, unless those given here replace them. The other arguments are those of `solve`, for
    the search that is needed if the rest can no longer be reached.

    Args:
        problem: The fleet as it is now, with the moves that are still running as moves in progress.
        plan: The plan, or its dict or file.
        rule_out: Objects whose next move is not to be tried again, now or in later resumes.
    """
    failed = list(map(name_of, [rule_out] if isinstance(rule_out, str | bytes) else rule_out))
    search = terms(time_limit=time_limit, iterations=iterations, seed=seed, threads=threads, cancel=cancel)
    stated_limits = limits(max_in, max_out, max_in_flight, max_per_group, rate)
    told, raised = _native.resume(native(problem), stated_plan(plan), failed, stated_limits, search, search)
    if raised is not None:
        raise raised
    return Plan(told, problem._ids)
