"""A problem that is edited and solved again and again."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, Literal

from . import _native, _rows
from ._entries import Constraints, Goals
from ._ids import Id, Ids, IdType, name_of
from ._problem import Problem, native
from ._review import score
from ._rows import Rows
from ._solution import Score
from ._solve import Event, terms
from ._table import Table


class Step:
    """Moves that a `Session` proposes. Nothing changes until they are committed.

    Attributes:
        moves: The `object`, `from` and `to` of each. They are in no order: see `trimtab.plan`.
        status: What the whole fleet is like after them, as for a solution.
        unplaced: The objects that still have no container then.
        broken: The constraints that are still broken then, other than SOFT ones.
        min_gain: What a move had to gain.
    """

    def __init__(self, native: _native.Step, ids: Ids) -> None:
        self._native, data = native, json.loads(native.facts())
        types: dict[str, IdType] = {"object": ids.objects, "from": ids.containers, "to": ids.containers}
        self.moves = Table._of_rows(data["moves"], types)
        self.status: Literal["feasible", "violated", "infeasible", "unknown"] = data["status"]
        self.unplaced: tuple[Id, ...] = tuple(ids.objects.ids(data["unplaced"]))
        self.broken: tuple[str, ...] = tuple(data["broken"])
        self.min_gain: float = data["minGain"]

    @property
    def ok(self) -> bool:
        """Whether everything is placed after it, and every constraint that is not SOFT holds."""
        return self.status == "feasible"

    def __repr__(self) -> str:
        return f"<Step {self.status}, moves: {len(self.moves):,}>"


class Session:
    """A problem that takes edits, and is solved again where they have changed it.

    An edit has a column of ids that is named after the objects or the containers. Its other columns are named after
    dimensions, partitions and scopes, or as in the frames that the problem came from. An edit that raises
    changes nothing.
    """

    def __init__(self, problem: Problem) -> None:
        self._native = _native.Session(native(problem))
        self._origin, self._ids = problem, problem._ids

    def __len__(self) -> int:
        return self._native.objects()

    def __getitem__(self, object: Id) -> Id:
        """The container that an object is in, or `None`."""
        return self._ids.containers.id(self._native.container_of(name_of(object)))

    def __repr__(self) -> str:
        return f"<Session of {len(self):,} objects>"

    def _object_rows(self, rows: Rows) -> list[tuple[Any, ...]]:
        origin = self._origin
        named = (_rows.named(row, origin._layouts[0], origin.object_name) for row in rows)
        return [_rows.object_row(name, row, origin.container_name, origin.partitions) for name, row in named]

    def _put(self, data: Rows, are_new: bool) -> None:
        origin = self._origin
        rows = _rows.records(data, (origin.object_name, origin.container_name), origin._layouts)
        if not rows or origin.object_name in (origin._layouts[0].renamed.get(key, key) for key in rows[0]):
            self._native.put_objects(self._object_rows(rows), are_new)
        else:
            named = (_rows.named(row, origin._layouts[1], origin.container_name) for row in rows)
            self._native.put_containers([_rows.container_row(*row, origin.scopes) for row in named], are_new)

    def update(self, rows: Rows) -> None:
        """Changes the sizes, groups or containers of objects, or the capacities or scope items of containers."""
        self._put(rows, are_new=False)

    def add(self, rows: Rows) -> None:
        """Adds objects, or empty containers. An object without a container waits for the next `solve`."""
        self._put(rows, are_new=True)

    def remove(self, objects: Any) -> None:
        """Takes away one object or several, given by their ids or as rows."""
        origin = self._origin
        if _rows.columns_of(objects) is not None:
            rows = _rows.records(objects, (origin.object_name,))
            objects = [_rows.named(row, origin._layouts[0], origin.object_name)[0] for row in rows]
        self._native.remove(_rows.names(objects))

    def drain(self, containers: Any) -> None:
        """Asks for one container or several to be emptied, by the constraint "drained"."""
        self._native.drain(_rows.names(containers))

    def lose(self, containers: Any) -> None:
        """Takes away one container or several. Their objects become unassigned, pinned or not."""
        self._native.lose(_rows.names(containers))

    def add_specs(self, *, constraints: Constraints = (), goals: Goals = ()) -> None:
        """Adds constraints and goals."""
        self._native.add_specs({"constraintPolicy": self._origin._policy, "constraints": constraints, "goals": goals})

    def remove_spec(self, name: str) -> None:
        """Takes away the constraint or goal that has this name."""
        self._native.remove_spec(name)

    def solve(
        self,
        *,
        max_moves: int | None = None,
        min_gain: float | None = None,
        time_limit: float | timedelta | None = None,
        iterations: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        cancel: Event | None = None,
    ) -> Step:
        """Proposes moves that place, mend and improve. The arguments are those of `trimtab.solve`.

        Unless it searches the whole of a large fleet, it stops when it has converged, whatever the limits.
        """
        limits = terms("auto", time_limit, iterations, seed, threads, max_moves, cancel=cancel, min_gain=min_gain)
        step, raised = self._native.solve(limits, limits)
        if raised is not None:
            raise raised
        return Step(step, self._ids)

    def commit(self, step: Step, failed: Any = ()) -> None:
        """Records that a step's moves were made, except those of the `failed` objects. The next step avoids those."""
        self._native.commit(step._native, _rows.names(failed))

    def place(self, row: Rows) -> Id:
        """Adds one object, and puts it in a container without moving any other. Gives that container.

        If none has room it gives `None`. The object then waits, and the next `solve` tries to make room for it.
        """
        rows = self._object_rows(_rows.records(row, (self._origin.object_name,), self._origin._layouts))
        if len(rows) != 1:
            raise ValueError(f"place takes one object, not {len(rows)}; for more, use add and solve")
        return self._ids.containers.id(self._native.place(rows[0]))

    @contextmanager
    def trial(self) -> Iterator[Session]:
        """All that is changed within the `with` block is taken back at its end. Trials may be nested."""
        self._native.set_trial(True)
        try:
            yield self
        finally:
            self._native.set_trial(False)

    def problem(self) -> Problem:
        """The fleet as it is now, as an ordinary problem."""
        return self._origin._like(self._native.problem())

    def score(self) -> Score:
        """Scores the fleet as it is now, from scratch."""
        return score(self.problem())

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the fleet as it is now, as a problem file."""
        self.problem().write(path)
