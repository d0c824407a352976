"""Limits on what a plan has in flight, in the form of the command's flags."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, TypeAlias

from ._stated import seconds, whole

GroupLimit: TypeAlias = str | Mapping[str, int | str] | Sequence[str]
Limit: TypeAlias = int | str | Mapping[str, float | str] | Sequence[int | str]


def _flags(name: str, limit: Limit | None) -> list[str]:
    if limit is None:
        return []
    if isinstance(limit, str):
        return [limit]
    if isinstance(limit, Mapping):
        return [f"{subject}={most}" for subject, most in limit.items()]
    if isinstance(limit, Sequence):
        return [flag for each in limit for flag in _flags(name, each)]
    return [str(whole(name, limit, least=1, most=2**32 - 1))]


def limits(
    max_in: Limit | None,
    max_out: Limit | None,
    max_in_flight: Limit | None,
    max_per_group: GroupLimit | None,
    rate: Limit | None = None,
    time_limit: float | timedelta | None = None,
) -> tuple[Any, ...]:
    """The limits and rates, for the native module."""
    if isinstance(max_per_group, Mapping):
        most = {key: it if isinstance(it, str) else whole("max_per_group", it) for key, it in max_per_group.items()}
        max_per_group = [f"{key}={it}" for key, it in most.items()]
    given = {"max_in": max_in, "max_out": max_out, "max_in_flight": max_in_flight, "max_per_group": max_per_group}
    return [_flags(*each) for each in {**given, "rate": rate}.items()], seconds("time_limit", time_limit)
