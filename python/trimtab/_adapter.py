"""What the imports and exports of real systems have in common."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from . import _native
from ._errors import Diagnostic, diagnostics, invalid
from ._ids import Ids
from ._problem import Problem
from ._solution import Solution
from ._stated import file_at, stated

Dump: TypeAlias = str | os.PathLike[str] | bytes | Mapping[str, Any] | list[Any]
"""What a system's tool has printed: the path of a file, its contents as bytes, or its JSON as parsed."""

Name = TypeVar("Name", str, int)


@dataclass(frozen=True)
class Imported:
    """A cluster's problem. It prints as an account for a person."""

    problem: Problem
    """An ordinary problem."""
    warnings: tuple[Diagnostic, ...]
    """What was missing or amiss in the dumps, and what was done about it. Nothing prints them for you."""
    _account: str = field(repr=False)

    def __str__(self) -> str:
        return self._account


@dataclass(frozen=True)
class Exported:
    """The files that carry out a solution. It prints as an account for a person."""

    files: Mapping[str, str] = field(repr=False)
    """Each file's text by its name. There are none if there is nothing to do."""
    ok: bool
    """Whether they do all that the problem asks for."""
    _account: str = field(repr=False)

    def __str__(self) -> str:
        return self._account

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Saves the files. The folder must be new or empty, as an earlier export may hold the way back."""
        root = Path(folder)
        if root.exists() and any(root.iterdir()):
            raise FileExistsError(f"{root}: an export needs a new or empty folder")
        for name, text in self.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            _native.write_text(os.fspath(root / name), text)


def documents(dumps: Iterable[Dump]) -> list[tuple[str, Any]]:
    """Dumps, for the native module."""
    return [
        file_at(dump) if isinstance(dump, str | os.PathLike) else ("text" if isinstance(dump, bytes) else "data", dump)
        for dump in dumps
    ]


def one_or_more(names: Name | Iterable[Name]) -> list[Name]:
    return [names] if isinstance(names, str | int) else list(names)


def imported(answer: tuple[_native.Problem, str, str]) -> Imported:
    native, warnings, account = answer
    return Imported(Problem.__new__(Problem)._wrap(native, Ids()), diagnostics(warnings), account)


def exported(answer: tuple[list[tuple[str, str]], bool, str]) -> Exported:
    files, ok, account = answer
    return Exported(dict(files), ok, account)


def target(problem: Problem, solution: Solution) -> Any:
    """The same names may stand for other things in another import, so only the problem's own solution will do."""
    if not isinstance(solution, Solution):
        raise TypeError(f"expected a Solution, not {type(solution).__name__}")
    if solution.problem_digest != problem.digest:
        raise invalid("", "the solution is for another problem; solve this one")
    return stated(solution)
