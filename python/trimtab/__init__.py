"""Solves assignment problems: shards onto servers, tasks onto hosts.

State a `Problem`, pick constraints and goals from `trimtab.specs` or write them with `trimtab.expr`, and `solve` it.

>>> import trimtab
>>> from trimtab.specs import BalanceSpec
>>> problem = trimtab.Problem.from_arrays(
...     containers=["old", "new"],
...     indices=[0, 0, 0],
...     object_dimensions={"disk": [6, 4, 2]},
...     container_dimensions={"disk": 10},
...     goals=[BalanceSpec(dimension="disk")],
... )
>>> list(trimtab.solve(problem).moves)
[{'object': 0, 'from': 'old', 'to': 'new'}]
"""

from . import _native, expr, kafka, kubernetes, opensearch, specs
from ._adapter import Exported, Imported
from ._assignment import Assignment
from ._catalogue import backends, catalogue, schema
from ._entries import Constraint, Goal
from ._errors import BackendError, Diagnostic, Error, InternalError, Interrupted, InvalidError, UnsupportedError
from ._explanation import Blocker, Explanation, ObjectExplanation, ProblemExplanation, Remedy
from ._plan import Plan, Replay, Timing, plan, replay
from ._problem import Problem
from ._review import Report, explain, report, score, utilization
from ._session import Session, Step
from ._solution import Score, Solution, Stats
from ._solve import Progress, resume, solve, solve_and_plan
from ._stated import AssignmentLike
from ._table import Table
from ._what_if import Budget, Budgets, Growth, Loss, Losses, Purchase, what_if

__version__: str = _native.VERSION

__all__ = [
    "Assignment",
    "AssignmentLike",
    "BackendError",
    "Blocker",
    "Budget",
    "Budgets",
    "Constraint",
    "Diagnostic",
    "Error",
    "Explanation",
    "Exported",
    "Goal",
    "Growth",
    "Imported",
    "InternalError",
    "Interrupted",
    "InvalidError",
    "Loss",
    "Losses",
    "ObjectExplanation",
    "Plan",
    "Problem",
    "ProblemExplanation",
    "Progress",
    "Purchase",
    "Remedy",
    "Replay",
    "Report",
    "Score",
    "Session",
    "Solution",
    "Stats",
    "Step",
    "Table",
    "Timing",
    "UnsupportedError",
    "backends",
    "catalogue",
    "explain",
    "expr",
    "kafka",
    "kubernetes",
    "opensearch",
    "plan",
    "replay",
    "report",
    "resume",
    "schema",
    "score",
    "solve",
    "solve_and_plan",
    "specs",
    "utilization",
    "what_if",
]

# Tracebacks and pickles then name the public place, so that the private modules are free to change.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
