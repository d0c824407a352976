"""A problem, and the ways to state one."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from . import _arrays, _native, _rows
from ._arrays import ColumnNames
from ._assignment import Assignment
from ._columns import Column
from ._entries import Constraints, Goals
from ._errors import Diagnostic, diagnostics
from ._ids import Id, Ids, rereadable
from ._stated import AssignmentLike, file_at, stated
from ._table import Table, preformatted


class Problem:
    """Objects, containers, what they use and have, and the constraints and goals over them.

    Make one with `read`, `from_dict`, `from_json`, `from_arrays` or `from_frames`. Each checks it in full, and raises
    an `InvalidError` that lists its mistakes; under `strict`, warnings count as mistakes. A problem never changes, so
    threads may share it.

    Attributes:
        object_name: What an object is called.
        container_name: What a container is called. It is also the scope that has one item for each.
        scopes: The names of the scopes, that of the containers first.
        partitions: The names of the partitions.
        dimensions: The names of the dimensions, the built-in count first.
        digest: Sixteen hex digits that identify the content, whatever its order and layout.
        warnings: What looks like a mistake, though it has a meaning. Nothing prints them for you.
    """

    object_name: str
    container_name: str
    scopes: tuple[str, ...]
    partitions: tuple[str, ...]
    dimensions: tuple[str, ...]
    digest: str
    warnings: tuple[Diagnostic, ...]
    #: Of the frames of objects and of containers that it came from.
    _layouts = _rows.Layout(), _rows.Layout()

    def __init__(self) -> None:
        raise TypeError("make a Problem with Problem.read, from_dict, from_json, from_arrays or from_frames")

    def _wrap(self, native: _native.Problem, ids: Ids, policy: str | None = None) -> Problem:
        self._native = native
        self._outline = outline = json.loads(native.outline())
        scopes = {**ids.scopes, outline["containerName"]: ids.containers}
        self._ids = replace(ids, scopes=scopes, axes=outline["axes"])
        self._policy: str = policy or outline["constraintPolicy"]
        self.object_name, self.container_name = outline["objectName"], outline["containerName"]
        self.scopes, self.partitions = tuple(outline["scopes"]), tuple(outline["partitions"])
        self.dimensions, self.digest = tuple(outline["dimensions"]), outline["digest"]
        self.warnings = diagnostics(native.warnings)
        return self

    def _like(self, native: _native.Problem) -> Problem:
        """Another problem of the same fleet."""
        other = type(self).__new__(type(self))._wrap(native, self._ids, self._policy)
        other._layouts = self._layouts
        return other

    @classmethod
    def read(cls, path: str | os.PathLike[str], *, strict: bool = False) -> Problem:
        """Reads a problem file, as the command does."""
        return cls.__new__(cls)._wrap(_native.Problem.read(file_at(path), strict), Ids())

    @classmethod
    def from_json(cls, text: str | bytes, *, strict: bool = False) -> Problem:
        """Reads the contents of a problem file."""
        content = text.encode() if isinstance(text, str) else bytes(memoryview(text))
        return cls.__new__(cls)._wrap(_native.Problem.read(("text", content), strict), Ids())

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, strict: bool = False) -> Problem:
        """Takes what a problem file holds.

        Specs and expressions may stand for their dicts, any mapping for a map, any other collection for a list, and
        NumPy's values for Python's. Results give each id back as `assignment`, `unassigned`, `scopes` or `partitions`
        declares it.
        """
        data = rereadable(data)
        native = _native.Problem.read(("data", data), strict)
        return cls.__new__(cls)._wrap(native, Ids.of_document(data))

    @classmethod
    def from_arrays(
        cls,
        *,
        containers: Column | int,
        objects: Column | int | None = None,
        assignment: Column | None = None,
        indices: Column | None = None,
        object_name: str = "object",
        container_name: str = "container",
        object_dimensions: Mapping[str, Column | float] | None = None,
        container_dimensions: Mapping[str, Column | float] | None = None,
        dynamic_dimensions: Mapping[str, Column] | None = None,
        scopes: Mapping[str, Column] | None = None,
        partitions: Mapping[str, Column] | None = None,
        constraints: Constraints = (),
        goals: Goals = (),
        extra: Mapping[str, Any] | None = None,
        strict: bool = False,
    ) -> Problem:
        """Takes columns that have a row for each object, or for each container. Results keep the order of the rows.

        A column is a list, a NumPy array, or a column of pandas, Polars or Arrow. Its values are copied. Ids are text,
        bytes, whole numbers or members of an enum, and results give them back so. `None`, NaN and "" are missing.

        Args:
            containers: Their names, or their count to number them from 0.
            objects: Their names, or their count. If omitted, they are numbered from 0.
            assignment: The name of each object's container at the start. A missing one is an object to be placed.
            indices: In place of `assignment`, positions in `containers`, with -1 for none. With neither, all the
                objects are to be placed.
            object_name: What an object is called.
            container_name: What a container is called, and so the name of the scope that has one item for each.
            object_dimensions: What each object uses: a column, one number for all, or a matrix with a vector, such as
                load by hour, in each row.
            container_dimensions: What each container has: a column, or one number for all.
            dynamic_dimensions: What each object uses in each container: a matrix of objects by containers.
            scopes: The item, such as the rack, that each container is in, if any.
            partitions: The group, such as the job, that each object is in, if any.
            constraints: Specs, comparisons or `Constraint`s.
            goals: Specs, expressions or `Goal`s.
            extra: Other keys of a problem file, such as "scopeDimensions", "placement" or "constraintPolicy".
            strict: Whether to refuse a problem that has warnings.
        """
        rest = {"objectName": object_name, "containerName": container_name, "constraints": constraints, "goals": goals}
        if repeated := rest.keys() & (extra or {}):
            raise TypeError(f"{min(repeated)} has an argument of its own, and cannot be in `extra`")
        sections = {
            "scopes": scopes,
            "partitions": partitions,
            "object": object_dimensions,
            "container": container_dimensions,
            "dynamic": dynamic_dimensions,
        }
        nouns, names, start = (object_name, container_name), (objects, containers), (assignment, indices)
        columns = _arrays.gather(nouns, names, start, sections, {**rest, **(extra or {})})
        native = _native.Problem.from_columns(columns, strict)
        return cls.__new__(cls)._wrap(native, _arrays.ids_of(columns, names, sections, Ids.of_document(extra or {})))

    @classmethod
    def from_frames(
        cls,
        *,
        objects: Any,
        containers: Any,
        object_id: str,
        container_id: str,
        assignment: str | None = "",
        object_dimensions: ColumnNames = (),
        container_dimensions: ColumnNames = (),
        scopes: ColumnNames = (),
        partitions: ColumnNames = (),
        object_name: str | None = None,
        container_name: str | None = None,
        constraints: Constraints = (),
        goals: Goals = (),
        extra: Mapping[str, Any] | None = None,
        strict: bool = False,
    ) -> Problem:
        """As `from_arrays`, with the columns of two frames: pandas, Polars or Arrow, or dicts of columns.

        Where several columns are wanted, give a list of their names, or a mapping such as `{"disk": "disk_gb"}`.

        Args:
            objects: A frame with a row for each object.
            containers: A frame with a row for each container.
            object_id: The column of `objects` that names them.
            container_id: The column of `containers` that names them.
            assignment: The column of `objects` with each one's container. By default it too is called `container_id`.
                With `None`, all the objects are to be placed.
            object_dimensions: Columns of `objects`.
            container_dimensions: Columns of `containers`.
            scopes: Columns of `containers`.
            partitions: Columns of `objects`.
            object_name: What an object is called; by default, `object_id`.
            container_name: What a container is called; by default, `container_id`.
        """
        start = None if assignment is None else _arrays.column_of(objects, assignment or container_id, "objects")
        problem = cls.from_arrays(
            objects=_arrays.column_of(objects, object_id, "objects"),
            containers=_arrays.column_of(containers, container_id, "containers"),
            assignment=start,
            object_name=object_name or object_id,
            container_name=container_name or container_id,
            object_dimensions=_arrays.columns_of(objects, object_dimensions, "objects"),
            container_dimensions=_arrays.columns_of(containers, container_dimensions, "containers"),
            scopes=_arrays.columns_of(containers, scopes, "containers"),
            partitions=_arrays.columns_of(objects, partitions, "objects"),
            constraints=constraints,
            goals=goals,
            extra=extra,
            strict=strict,
        )
        place = {} if assignment is None else {problem.container_name: assignment or container_id}
        problem._layouts = (
            _rows.Layout.of(objects, {problem.object_name: object_id}, place, object_dimensions, partitions),
            _rows.Layout.of(containers, {problem.container_name: container_id}, container_dimensions, scopes),
        )
        return problem

    @property
    def constraints(self) -> list[dict[str, Any]]:
        """Its constraints, as a file has them. Add one with `with_specs(constraints=[*problem.constraints, it])`."""
        constraints: list[dict[str, Any]] = json.loads(self._native.specs())[0]
        return constraints

    @property
    def goals(self) -> list[dict[str, Any]]:
        """Its goals, in the same way."""
        goals: list[dict[str, Any]] = json.loads(self._native.specs())[1]
        return goals

    def with_specs(
        self, *, constraints: Constraints | None = None, goals: Goals | None = None, strict: bool = False
    ) -> Problem:
        """The same objects and containers, shared, with these constraints or goals in place of its own."""
        specs = {"constraintPolicy": self._policy, "constraints": constraints, "goals": goals}
        native = self._native.with_specs({key: value for key, value in specs.items() if value is not None}, strict)
        return self._like(native)

    def with_assignment(self, assignment: AssignmentLike) -> Problem:
        """The same problem with its objects where `assignment` has them. Those that it leaves out stay.

        A move in progress stays so only while its object is where it was.
        """
        native = self._native.with_assignment(stated(assignment, self))
        return self._like(native)

    @cached_property
    def objects(self) -> tuple[Id, ...]:
        """The objects: in the order of the rows that they came from, or else container by container."""
        return self.given._objects

    @cached_property
    def containers(self) -> tuple[Id, ...]:
        """The containers, in the order given."""
        return tuple(self._ids.containers.ids(self._native.containers()))

    @cached_property
    def given(self) -> Assignment:
        """The start, as it was stated."""
        return Assignment(self._native.given(), self._ids)

    @cached_property
    def initial(self) -> Assignment:
        """The start, once any moves in progress have been carried out."""
        return Assignment(self._native.initial(), self._ids)

    def to_dict(self) -> dict[str, Any]:
        """As a problem file has it."""
        data: dict[str, Any] = json.loads(self._native.to_json())
        return data

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes a problem file, as JSON. If that fails, the file is left as it was."""
        self._native.write(os.fspath(path))

    def __repr__(self) -> str:
        sizes = [f"{self._outline[key]:,} {key}" for key in ("objects", "containers")]
        counts = [f"{key}: {len(self._outline[key])}" for key in ("constraints", "goals")]
        warnings = [f"warnings: {len(self.warnings)}"] if self.warnings else []
        return f"<Problem of {' in '.join(sizes)}; {', '.join(counts + warnings)}>"

    def _repr_html_(self) -> str:
        def table(key: str, *headings: str) -> Table:
            return Table({name: [row[at] for row in self._outline[key]] for at, name in enumerate(headings)}, {})

        lines = [repr(self)[1:-1]]
        lines += [f"{key}: {', '.join(self._outline[key]) or 'none'}" for key in ("scopes", "partitions", "dimensions")]
        lines += [f"warning: {warning}" for warning in self.warnings]
        tables = [
            table("constraints", "constraint", "kind", "policy"),
            table("goals", "goal", "kind", "weight", "level"),
        ]
        return preformatted("\n".join(lines)) + "".join(table._repr_html_() for table in tables if table)

    def __getstate__(self) -> tuple[Any, ...]:
        # A problem's file has every default written out, so the policy and some warnings are not in it.
        return self._native.pack(), self._ids, self._policy, self.warnings

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        packed, ids, policy, warnings = state
        self._wrap(_native.Problem.unpack(packed), ids, policy).warnings = warnings

    def __copy__(self) -> Problem:
        return self

    def __deepcopy__(self, memo: object) -> Problem:
        return self


def native(problem: Problem) -> _native.Problem:
    """A problem, for the native module."""
    if not isinstance(problem, Problem):
        raise TypeError(f"expected a Problem, such as from Problem.read or from_dict, not {type(problem).__name__}")
    return problem._native
