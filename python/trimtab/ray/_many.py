"""Many problems, one task each."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Generic, TypeAlias, TypeVar

import ray

from .. import Problem, Solution, solve
from .._stated import whole
from . import _cluster

Stated: TypeAlias = "Problem | Mapping[str, Any] | str | os.PathLike[str]"
Input = TypeVar("Input", bound="Stated | Callable[[], Stated] | ray.ObjectRef[Any]")

#: How often the cluster is measured, as it may grow.
_SECONDS_BETWEEN_LOOKS = 5.0


@dataclass(frozen=True)
class Result(Generic[Input]):
    """What came of one problem: a solution, or an error."""

    key: Any
    """The problem's position among the problems, or its key if they were a mapping."""
    input: Input = field(repr=False)
    """The problem, as it was given."""
    solution: Solution | None = None
    """Its solution, unless there was an error. Look at its `ok` or `status` before you act on it."""
    error: Exception | None = None
    """Why there is none: such as an `InvalidError`, or Ray's error for a task whose retries all failed."""


def solve_many(
    problems: Iterable[Input] | Mapping[Any, Input],
    *,
    cpus: int = 1,
    max_pending: int | None = None,
    ray_options: Mapping[str, Any] | None = None,
    backend: str = "auto",
    time_limit: float | timedelta | None = None,
    iterations: int | None = None,
    seed: int = 0,
    max_moves: int | None = None,
    until_converged: bool = False,
    min_gain: float | None = None,
    previous: Mapping[Any, Any] | Sequence[Any] | None = None,
) -> Generator[Result[Input], None, None]:
    """Solves independent problems on the cluster, and yields a `Result` for each as it finishes.

    Closing the iterator cancels what is still running. The options from `backend` on are those of `trimtab.solve`, and
    apply to each problem.

    Args:
        problems: They are taken only as there is room. Each is a `Problem`, a dict in the form of a problem file, the
            path of a file that the workers can read, a function that makes one of those on the worker, or a Ray
            `ObjectRef` to one.
        cpus: The CPUs that each task reserves, and the threads that it searches on.
        max_pending: The most problems that are taken and not yet yielded; by default, twice what can run at once.
        ray_options: Options for each task, such as `max_retries`, `memory` or `resources`.
        previous: Earlier answers, under the keys or at the positions of their problems. Some may be missing.
    """
    if isinstance(problems, (str, bytes, Problem)):
        raise TypeError(f"problems must be an iterable of problems, not one {type(problems).__name__}")
    task = _cluster.remote(_solve_one, cpus, ray_options)
    whole("max_pending", max_pending, least=1)
    options: dict[str, Any] = {
        "backend": backend,
        "time_limit": time_limit,
        "iterations": iterations,
        "seed": seed,
        "threads": cpus,
        "max_moves": max_moves,
        "until_converged": until_converged,
        "min_gain": min_gain,
    }
    # A wrong option is then one error, here, and not one for each problem.
    solve(Problem.from_dict({"assignment": {"one": []}}), **options)
    keyed = iter(problems.items()) if isinstance(problems, Mapping) else enumerate(problems)
    earlier = previous if isinstance(previous, Mapping) else dict(enumerate(previous or ()))

    def submit(key: Any, stated: Any) -> Any:
        return task.remote(_portable(stated), {**options, "previous": _portable(earlier.get(key))})

    return _stream(keyed, submit, _Room(cpus, max_pending))


def _solve_one(stated: Any, options: dict[str, Any]) -> Solution:
    if callable(stated):
        stated = stated()
    if isinstance(stated, (str, os.PathLike)):
        stated = Problem.read(stated)
    return solve(stated if isinstance(stated, Problem) else Problem.from_dict(stated), **options)


def _portable(stated: Any) -> Any:
    """A worker has a working directory of its own."""
    return os.path.abspath(stated) if isinstance(stated, (str, os.PathLike)) else stated


class _Room:
    """How many tasks may be pending."""

    def __init__(self, cpus: int, most: int | None) -> None:
        self._cpus, self._is_fixed, self._most = cpus, most is not None, most or 0
        self._next_look = 0.0

    def __call__(self) -> int:
        if not self._is_fixed and time.monotonic() >= self._next_look:
            # The tasks that wait keep the workers busy, and tell an autoscaler that more are wanted.
            self._most = 2 * max(_cluster.slots(self._cpus), 1)
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        return self._most


def _stream(
    keyed: Iterator[tuple[Any, Input]], submit: Callable[[Any, Input], Any], room: _Room
) -> Generator[Result[Input], None, None]:
    pending: dict[Any, tuple[Any, Input]] = {}
    #: Why there are no more problems: they have run out, or their iterator has failed.
    end: Exception | None = None
    try:
        while end is None or pending:
            if end is None and len(pending) < room():
                try:
                    key, stated = next(keyed)
                except Exception as error:
                    end = error
                    continue
                try:
                    pending[submit(key, stated)] = key, stated
                except Exception as error:
                    yield Result(key, stated, error=error)
                continue
            for task in ray.wait(list(pending), timeout=_SECONDS_BETWEEN_LOOKS)[0]:
                yield _result(task, *pending.pop(task))
    finally:
        _cluster.cancel(pending)
    if not isinstance(end, StopIteration):
        raise end


def _result(task: Any, key: Any, stated: Input) -> Result[Input]:
    try:
        return Result(key, stated, solution=ray.get(task))
    except Exception as error:
        return Result(key, stated, error=_cluster.cause(error))
