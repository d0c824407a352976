"""What `explain` answers."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ._ids import Id, Ids
from ._table import preformatted


def _with_ids(part: Any, ids: Ids, constraint: str = "") -> Any:
    """A part of an explanation, with ids for its names. A row belongs to the `constraint` of the part around it."""
    if isinstance(part, list):
        return [_with_ids(each, ids, constraint) for each in part]
    if not isinstance(part, dict):
        return part
    constraint = part.get("constraint", constraint)

    def restored(key: str, value: Any) -> Any:
        match key, value:
            case "object", str():
                return ids.objects.id(value)
            case "at" | "from" | "to" | "container", str():
                return ids.containers.id(value)
            case "item" | "group", str():
                return ids.of_row(constraint, key, value).id(value)
            case "heldBy" | "examples", list():
                return ids.objects.ids(value)
            case "examples", dict():
                return dict(zip(ids.objects.ids(value), ids.containers.ids(value.values()), strict=True))
            # The first two have the specs' names as keys, and a patch is for the problem's file.
            case "goals" | "constraints" | "patch", _:
                return value
        return _with_ids(value, ids, constraint)

    return {key: restored(key, value) for key, value in part.items()}


class Explanation(Mapping[str, Any]):
    """An answer from `explain`. It has the keys that `trimtab explain --json` prints. Printed, it is for a person."""

    def __init__(self, told: tuple[str, str], ids: Ids) -> None:
        self._data: dict[str, Any] = _with_ids(json.loads(told[0]), ids)
        self._text = told[1].rstrip("\n")

    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return preformatted(self._text)


@dataclass(frozen=True)
class Remedy:
    """A change with which the problem was solved in full."""

    summary: str
    patch: list[dict[str, Any]]
    """The change to the problem's file, as a JSON Patch."""


@dataclass(frozen=True)
class Blocker:
    """A constraint that keeps an object out of some containers."""

    constraint: str
    containers: int
    """How many it blocks."""
    alone: int
    """How many of those nothing else blocks."""
    nearest: Id
    """The container that is missed by the least."""
    load: float
    """What the load of the row there would be."""
    limit: float


class ProblemExplanation(Explanation):
    """What is wrong with a whole problem, and what would mend it.

    Attributes:
        summary: The answer in one line.
        all_hold: Whether this assignment places everything and breaks only SOFT rows.
        can_all_hold: Whether any does; `None` if that is not known.
        conflict: Constraints that are proved not to hold together.
        suspected: Constraints for which no way was found, if there is no proof.
        remedies: The mildest first.
    """

    def __init__(self, told: tuple[str, str], ids: Ids) -> None:
        super().__init__(told, ids)
        self.summary: str = self["summary"]
        self.all_hold: bool = self["allHold"]
        self.can_all_hold: bool | None = self.get("canAllHold")
        self.conflict: tuple[str, ...] = tuple(self.get("conflict", ()))
        self.suspected: tuple[str, ...] = tuple(self.get("suspected", ()))
        self.remedies = tuple(Remedy(it["summary"], it["patch"]) for it in self.get("remedies", ()))


class ObjectExplanation(Explanation):
    """Why an object is where it is.

    Attributes:
        summary: The answer in one line.
        object: The object.
        at: Its container, if any.
        to: The container that was asked about, or else the best that is allowed.
        verdict: Such as "blocked" or "impossible".
        blockers: The constraints that are in the way.
        goals: What an allowed move adds to each goal, before its weight.
    """

    def __init__(self, told: tuple[str, str], ids: Ids) -> None:
        def blocker(it: Mapping[str, Any]) -> Blocker:
            row = it["nearest"]
            return Blocker(it["constraint"], it["containers"], it["alone"], row["container"], row["load"], row["limit"])

        super().__init__(told, ids)
        self.summary: str = self["summary"]
        self.object: Id = self["object"]
        self.at: Id = self.get("at")
        self.to: Id = self.get("to")
        self.verdict: str = self["verdict"]
        self.blockers = tuple(map(blocker, self.get("blockers", ())))
        self.goals: dict[str, float] = dict(self.get("goals") or {})
