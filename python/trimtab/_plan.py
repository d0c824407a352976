"""Safe orders for moves."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any, Literal, TypeAlias

from . import _native
from ._assignment import Assignment
from ._ids import Id, Ids, IdType
from ._limits import GroupLimit, Limit, limits
from ._problem import Problem, native
from ._solution import broken_rows
from ._stated import AssignmentLike, file_at, stated
from ._table import Table, preformatted


@dataclass(frozen=True)
class Timing:
    """How long a plan takes if each move starts as soon as it may."""

    seconds: float
    """Until the last move has finished."""
    least_seconds: float
    """No order of these moves takes less."""
    limit: str | None
    """The rate or limit that makes that so."""
    item: str | None
    """The name of the container, scope item or group that it is on, unless that is the whole fleet."""
    direction: Literal["in", "out"] | None
    """Whether it is on what arrives there or on what leaves."""


class Plan:
    """Moves in a safe order. Each may start when those in its `after` have finished, or else wave after wave."""

    def __init__(self, told: tuple[str, str], ids: Ids) -> None:
        self._json, self._summary = told
        self._ids = ids

    def to_dict(self) -> dict[str, Any]:
        """As a plan file has it, so every id is text."""
        data: dict[str, Any] = json.loads(self._json)
        return data

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes a plan file, as CSV if its name ends in .csv. If that fails, the file is left as it was."""
        name = os.fspath(path)
        _native.write_text(name, _native.plan_csv(self._json) if name.lower().endswith(".csv") else self._json)

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.to_dict()

    def _columns(self, **others: type) -> dict[str, type | IdType]:
        return {"object": self._ids.objects, "from": self._ids.containers, "to": self._ids.containers, **others}

    @property
    def status(self) -> Literal["complete", "partial"]:
        """It is "partial" if some moves are blocked."""
        return "complete" if self._data["status"] == "complete" else "partial"

    @property
    def ok(self) -> bool:
        """Whether it leaves nothing undone: it is complete, and has no `violations` and nothing `unplaced`."""
        return bool(self._data["ok"])

    @property
    def warning(self) -> str | None:
        """What it leaves undone, in a sentence, unless it is `ok`."""
        warning: str | None = self._data.get("warning")
        return warning

    @cached_property
    def violations(self) -> Table:
        """The worst rows that are broken after the last wave, of constraints that are not SOFT, as in a `Score`."""
        return broken_rows(self._data["violations"], self._ids)

    @cached_property
    def unplaced(self) -> tuple[Id, ...]:
        """The objects that have no container after the last wave."""
        return tuple(self._ids.objects.ids(self._data["unplaced"]))

    @cached_property
    def waves(self) -> tuple[Table, ...]:
        """The moves of each wave: `object`, `from`, `to`, `reason`, and the `spec` behind that."""
        columns = self._columns(reason=str, spec=str)
        return tuple(Table._of_rows(wave["moves"], columns) for wave in self._data["waves"])

    @cached_property
    def moves(self) -> Table:
        """The moves of all the waves, each with its `wave`, from 0."""
        rows = [{**move, "wave": at} for at, wave in enumerate(self._data["waves"]) for move in wave["moves"]]
        return Table._of_rows(rows, self._columns(reason=str, spec=str, wave=int))

    @cached_property
    def schedule(self) -> Table:
        """The moves with what an executor needs: `id`, `object`, `from`, `to`, and the ids that each comes `after`.

        It must also wait for the problem's moves in progress if `after_in_progress`. Moves with the same `step` are
        safe only together. With a rate, `start` and `seconds` say when each is expected to run.
        """
        moves = (move for wave in self._data["waves"] for move in wave["moves"])
        rows = [{**move, "after_in_progress": move.get("afterInProgress", False)} for move in moves]
        columns = self._columns(after=list, after_in_progress=bool, step=int, start=float, seconds=float)
        return Table._of_rows(rows, {"id": int, **columns})

    @property
    def carried(self) -> dict[str, float]:
        """By dimension, the summed sizes of all its moves. An object that parks counts each time."""
        return dict(self._data.get("carried", {}))

    @property
    def timing(self) -> Timing | None:
        """How long it takes, if there is a rate."""
        if "seconds" not in self._data:
            return None
        link = self._data.get("bottleneck", {})
        return Timing(self._data["seconds"], self._data["leastSeconds"], *map(link.get, ("limit", "item", "direction")))

    @cached_property
    def cut_back(self) -> Table:
        """Each `goal` that no safe order reaches in full: its `start`, what is `reached` and what was `wanted`."""
        columns = {"goal": str, "start": float, "reached": float, "wanted": float}
        return Table._of_rows(self._data.get("cutBack", []), columns)

    @cached_property
    def resumed(self) -> Table:
        """From `resume`, the earlier plan's moves with their `state`: done, inFlight, failed, safe or dropped."""
        return Table._of_rows(self._data.get("resumed", []), {"id": int, **self._columns(state=str)})

    @cached_property
    def blocked(self) -> Table:
        """The moves for which no safe order was found, each with the row of a constraint that it would break."""
        rows = [{**move["row"], **move} for move in self._data["blocked"]]
        columns = self._columns(constraint=str, item=str, group=str, load=float, limit=float)
        return Table._of_broken_rows(rows, columns, self._ids)

    def __str__(self) -> str:
        return self._summary.rstrip("\n")

    def __repr__(self) -> str:
        state = self.status if self.ok or self.blocked else "complete but not ok"
        return f"<Plan {state}, waves: {len(self._data['waves']):,}, moves: {len(self.moves):,}>"

    def _repr_html_(self) -> str:
        return preformatted(str(self)) + self.moves._repr_html_()

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, ((self._json, self._summary), self._ids)


class Replay(Assignment):
    """The assignment at which a plan ends, all of whose waves are safe."""

    def __init__(self, native: _native.Assignment, plan: Plan) -> None:
        super().__init__(native, plan._ids)
        self.plan = plan
        """The plan, with what it leaves undone worked out afresh."""

    @property
    def ok(self) -> bool:
        """Whether the plan leaves nothing undone. This is when `trimtab replay` exits with 0."""
        return self.plan.ok

    def __getstate__(self) -> tuple[Any, ...]:
        return super().__getstate__(), self.plan

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        super().__setstate__(state[0])
        self.plan = state[1]


PlanLike: TypeAlias = Plan | Mapping[str, Any] | str | os.PathLike[str]


def stated_plan(plan: PlanLike) -> tuple[str, Any]:
    """A plan, for the native module."""
    if isinstance(plan, Plan):
        return "text", plan._json.encode()
    return ("data", plan) if isinstance(plan, Mapping) else file_at(plan)


def plan(
    problem: Problem,
    target: AssignmentLike,
    *,
    max_in: Limit | None = None,
    max_out: Limit | None = None,
    max_in_flight: Limit | None = None,
    max_per_group: GroupLimit | None = None,
    rate: Limit | None = None,
    time_limit: float | timedelta | None = None,
) -> Plan:
    """Puts the moves to `target` in waves that are safe to run. `solve_and_plan` chooses a target that can be reached.

    Args:
        problem: The problem.
        target: Where the objects are to end, such as a solution.
        max_in: What may arrive at once at one container, as `4` or `{"disk": "200GB"}`, or at one item of a scope, as
            `{"rack": 20}` or `{"rack:disk": "1TB"}`. Text such as `"disk=200GB"` will do too, and so will a list.
        max_out: What may leave one at once, in the same forms.
        max_in_flight: What may move at once in the whole fleet.
        max_per_group: The most objects that move at once of each group, as `{"job": 1}` or `{"job": "25%"}`, or of
            one, as `{"job:web": 3}`. For copies the default is 1.
        rate: What a container or item can send, and receive, each second, as `{"disk": "100MB"}`.
        time_limit: The seconds after which the moves that are not yet in order are given up as blocked.
    """
    stated_limits = limits(max_in, max_out, max_in_flight, max_per_group, rate, time_limit)
    return Plan(_native.plan(native(problem), stated(target, problem), stated_limits), problem._ids)


def replay(
    problem: Problem,
    plan: PlanLike,
    *,
    max_in: Limit | None = None,
    max_out: Limit | None = None,
    max_in_flight: Limit | None = None,
    max_per_group: GroupLimit | None = None,
) -> Replay:
    """Carries out a plan, or its dict or file, from scratch, and gives the assignment at which it ends.

    A plan that is safe may be partial, or end with a rule broken: look at the result's `ok`.

    Raises:
        InvalidError: At the first step that is not safe, or passes a limit.
    """
    stated_limits = limits(max_in, max_out, max_in_flight, max_per_group)
    end, told = _native.replay(native(problem), stated_plan(plan), stated_limits)
    return Replay(end, Plan(told, problem._ids))
