"""Sessions, what-ifs, and the forms in which they take their data."""

import numpy
import pandas
import polars
import pytest

import trimtab
from trimtab.expr import load
from trimtab.specs import BalanceSpec, CapacitySpec, ToFreeSpec


@pytest.fixture
def problem():
    tasks = {"task": [1, 2, 3], "host": [10, 10, 20], "cores": [4, 4, 1], "job": ["a", "b", "a"], "owner": ["x"] * 3}
    return trimtab.Problem.from_frames(
        objects=pandas.DataFrame(tasks),
        containers=pandas.DataFrame({"host": [10, 20], "cores": [10, 10], "rack": ["r0", "r1"]}),
        object_id="task",
        container_id="host",
        object_dimensions={"cpu": "cores"},
        container_dimensions={"cpu": "cores"},
        scopes=["rack"],
        partitions=["job"],
        constraints=[CapacitySpec(name="fits", dimension="cpu")],
    )


def loads(fleet):
    return trimtab.utilization(fleet.problem(), dimension="cpu").columns["load"]


@pytest.mark.parametrize(
    "rows",
    [
        pandas.DataFrame({"task": [3], "cores": [2.5], "owner": ["y"]}),
        polars.DataFrame({"task": [3], "cpu": [2.5]}),
        pandas.Series([2.5], index=[3], name="cpu"),
        numpy.array([(3, 2.5)], dtype=[("task", int), ("cpu", float)]),
        {"task": numpy.array([3]), "cpu": numpy.array([2.5])},
        {"task": 3, "cpu": 2.5},
        [{"task": 3, "cpu": 2.5}],
        {3: {"cpu": 2.5}},
    ],
)
def test_an_edit_in_any_form(problem, rows):
    fleet = trimtab.Session(problem)
    fleet.update(rows)
    assert loads(fleet) == [8, 2.5]


@pytest.mark.parametrize("bad", [{"task": 9, "cpu": 1}, {"task": 2, "cpus": 1}, {"task": 2, "cpu": float("nan")}])
def test_a_bad_edit_changes_nothing(problem, bad):
    fleet = trimtab.Session(problem)
    with pytest.raises(trimtab.InvalidError):
        fleet.update([{"task": 1, "cpu": 1}, bad])
    assert fleet.problem().digest == problem.digest


def test_a_fleet_s_life_in_the_caller_s_ids(problem):
    fleet = trimtab.Session(problem)
    fleet.add({"host": 30, "cpu": 9, "rack": "r2"})
    assert fleet.place({"task": 4, "cpu": 9.5, "job": "c"}) is None
    fleet.remove(pandas.DataFrame({"task": [2]}))
    step = fleet.solve()
    fleet.commit(step)
    assert step.ok and fleet[4] in (10, 20) and len(fleet) == 3
    with pytest.raises(RuntimeError), fleet.trial() as trial:
        trial.lose([10, 20])
        assert trial.solve().unplaced == (4,)
        raise RuntimeError
    fleet.add_specs(goals=[BalanceSpec(name="even", dimension="cpu")])
    fleet.remove_spec("fits")
    assert (list(fleet.score().goals), fleet.score().constraints, sum(loads(fleet))) == (["even"], {}, 14.5)


def test_the_questions(problem):
    assert [(it.item, it.verdict) for it in trimtab.what_if(problem, lose="host").cases] == [(10, "fits"), (20, "fits")]
    growth = trimtab.what_if(problem, grow="cpu")
    assert 1.99 <= growth.factor <= 2 <= growth.bound
    even = problem.with_specs(goals=[BalanceSpec(dimension="cpu")])
    assert [case.fullest for case in trimtab.what_if(even, moves=[0, 1]).cases] == [0.8, 0.5]
    drained = problem.with_specs(constraints=[*problem.constraints, ToFreeSpec(containers=[10, 20])])
    kinds = {"kind": ["s", "l"], "price": [2, 5], "cpu": [5, 9], "rack": ["r2", "r2"]}
    assert trimtab.what_if(drained, buy=kinds).buy == {"s": 2}


def test_series_and_frames_are_assignments_and_operands(problem):
    moved = {1: 20}
    frame = pandas.DataFrame({"task": [1], "host": [20], "cores": [4]})
    moves = trimtab.plan(problem, moved).moves
    for form in [pandas.Series(moved), frame, polars.from_dict(frame.to_dict("list")), moves, moves.to_pandas()]:
        assert trimtab.utilization(problem, form, dimension="cpu").columns["load"] == [4, 5]
    limits = pandas.Series({10: 6, 20: 0.5}).rename_axis("host")
    limited = problem.with_specs(constraints=[(load("cpu", "host") <= limits).named("own")])
    assert trimtab.score(limited).constraints == {"own": 2.5}


def test_explanations_are_typed(problem):
    tight = problem.with_specs(constraints=[*problem.constraints, ToFreeSpec(name="drain", containers=[10, 20])])
    assert trimtab.explain(tight).conflict == ("drain",)
    why = trimtab.explain(problem.with_assignment({3: 10}), object=1, to=20)
    assert (why.object, why.at, why.to, why.blockers) == (1, 10, 20, ())
