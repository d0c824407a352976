"""Questions about an assignment: its score, its loads, its reasons and its report."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, overload

from . import _native
from ._explanation import Explanation, ObjectExplanation, ProblemExplanation
from ._ids import TEXT, name_of
from ._plan import PlanLike, stated_plan
from ._problem import Problem, native
from ._record import Name
from ._solution import Score, Solution
from ._solve import Event, terms
from ._stated import AssignmentLike, file_at, seconds, stated
from ._table import Table


def score(problem: Problem, assignment: AssignmentLike | None = None) -> Score:
    """Scores an assignment from scratch; by default, the start."""
    return Score._of(json.loads(native(problem).score(stated(assignment, problem))), problem._ids)


def utilization(
    problem: Problem,
    assignment: AssignmentLike | None = None,
    *,
    dimension: str | None = None,
    scope: str | None = None,
) -> Table:
    """How full each item of a scope is in an assignment; by default, each container at the start, in every dimension.

    The columns are `scope`, `item`, `dimension`, `load`, `capacity` and `utilization`, which is their ratio. The load
    of a vector is its peak. An item without a capacity of its own has the sum of its containers', or else `None`.
    """
    items, gauges = _native.utilization(native(problem), stated(assignment, problem), scope or "", dimension)
    scope = scope or problem.container_name
    loads = [load for _, each, _ in gauges for load in each]
    capacities = [each[at] if each else None for _, _, each in gauges for at in range(len(items))]
    columns: dict[str, list[Any]] = {
        "scope": [scope] * len(loads),
        "item": items * len(gauges),
        "dimension": [name for name, _, _ in gauges for _ in items],
        "load": loads,
        "capacity": capacities,
        "utilization": [_share(load, room) for load, room in zip(loads, capacities, strict=True)],
    }
    item = problem._ids.scopes.get(scope, TEXT)
    return Table._of_names(columns, dict(zip(columns, [str, item, str, float, float, float], strict=True)))


def _share(load: float, capacity: float | None) -> float | None:
    if capacity is None or load == capacity == 0:
        return None
    return load / capacity if capacity else load * float("inf")


@overload
def explain(
    problem: Problem, assignment: AssignmentLike | None = None, *, object: Name, **options: Any
) -> ObjectExplanation: ...
@overload
def explain(problem: Problem, assignment: AssignmentLike | None = None, **options: Any) -> ProblemExplanation: ...
def explain(  # type: ignore[misc]
    problem: Problem,
    assignment: AssignmentLike | None = None,
    *,
    object: Name | None = None,
    to: Name | None = None,
    time_limit: float | timedelta | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    cancel: Event | None = None,
) -> Explanation:
    """Says what is unplaced and binding in an assignment, which constraints conflict, and what would mend that.

    With `object`, it says why that is where it is, and not in the container `to`, or else in any other. The assignment
    is by default the start. The other arguments are those of `solve`, and limit all the searching that this takes.
    """
    if object is None and to is not None:
        raise TypeError("`to` needs an `object`")
    about = None if object is None else (name_of(object), None if to is None else name_of(to))
    limits = terms(time_limit=time_limit, iterations=iterations, seed=seed, threads=threads, cancel=cancel)
    told, raised = _native.explain(native(problem), stated(assignment, problem), about, limits, limits)
    if raised is not None:
        raise raised
    return (ProblemExplanation if about is None else ObjectExplanation)(told, problem._ids)


@dataclass(frozen=True)
class Report:
    """One page of HTML that needs no other file and no network. A notebook shows it in a frame."""

    html: str = field(repr=False)
    """The page."""
    warnings: tuple[str, ...]
    """The warnings at its top, such as that the plan is unsafe."""

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the page. If that fails, the file is left as it was."""
        _native.write_text(os.fspath(path), self.html)

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 700px; border: 0"
        page = html.escape(self.html)
        return f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def report(
    problem: Problem,
    assignment: AssignmentLike | None = None,
    *,
    plan: PlanLike | None = None,
    title: str | None = None,
    objects: Iterable[Name] = (),
    explain_for: float | timedelta | None = None,
) -> Report:
    """Compares an assignment with the start, for a person who is to approve it.

    Args:
        problem: The problem.
        assignment: By default, where the plan ends, or else the start. Of a solution, the search is shown too.
        plan: A plan whose waves to show and replay.
        title: The page's heading.
        objects: Objects to try in every container, however large the problem.
        explain_for: The seconds after which no more explanations are begun; by default 5.
    """
    search: tuple[str, Any] | None = None
    if isinstance(assignment, Solution):
        search = "text", assignment._facts.encode()
    elif isinstance(assignment, str | os.PathLike):
        search = file_at(assignment)
    page = {
        "title": title,
        "search": search,
        "plan": None if plan is None else stated_plan(plan),
        "objects": list(map(name_of, [objects] if isinstance(objects, str | bytes) else objects)),
        "explain_for": seconds("explain_for", explain_for),
    }
    text, warnings = _native.report(native(problem), stated(assignment, problem), page)
    return Report(text, tuple(warnings))
