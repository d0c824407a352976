"""Solving on a Ray cluster: many problems at once with `solve_many`, or one on many workers with `race`.

It needs the extra `trimtab[ray]`, on the workers too, and `ray.init()` must have been called.
"""

from importlib.util import find_spec as _find_spec

if _find_spec("ray") is None:
    raise ModuleNotFoundError("trimtab.ray needs Ray: pip install 'trimtab[ray]'", name="ray")

from ._many import Result, solve_many
from ._race import race
from ._what_if import what_if

__all__ = ["Result", "race", "solve_many", "what_if"]

Result.__module__ = __name__
