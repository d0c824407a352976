"""The names that scripts import and call."""

import enum
import inspect
import json
import logging
import os
import runpy
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import trimtab
from trimtab import rebalancer
from trimtab.rebalancer import ProblemSolver, specs

ROOT = Path(__file__).parents[3]
SEARCH = {"localSearchSolverSpec": {}}


def test_the_migration_page(run_page):
    run_page("docs/migrating.md")


def test_there_are_as_many_names_as_rebalancer_has():
    methods = {name for name, _ in inspect.getmembers(ProblemSolver, callable) if not name.startswith("_")}
    assert len(methods - {"to_problem"}) == 45
    own = {"AllowedPlacesSpec", "FailoverCapacitySpec", "GroupNeighborsSpec", "GroupSkewSpec"}
    assert len(set(specs.__all__) - own) == 219
    assert all(hasattr(rebalancer, name) for name in rebalancer.__all__)
    assert os.path.isfile(rebalancer.get_library_path())
    assert ProblemSolver.ping() == 4


def test_a_spec_is_a_plain_dict():
    spec = specs.ConstraintSpec(capacitySpec=specs.CapacitySpec(name="fits", limit=specs.Limit(globalLimit=2)))
    assert type(spec) is dict
    assert spec == {"capacitySpec": {"name": "fits", "limit": {"globalLimit": 2}}}


def test_the_spec_types_are_those_of_the_catalogue():
    generated = runpy.run_path(ROOT / "python/tools/generate_rebalancer_specs.py")["module"]()
    committed = (ROOT / "python/trimtab/rebalancer/specs/_catalogue.py").read_text(encoding="utf-8")
    assert generated == committed, "run scripts/python specs"


def test_each_enum_has_the_words_of_the_catalogue():
    choices = [
        (getattr(specs, name.replace("SrBuffer", "SRBuffer")), field["name"], field["type"]["choice"])
        for name, record in trimtab.catalogue()["records"].items()
        for field in record["fields"]
        if isinstance(field["type"], dict) and "choice" in field["type"]
    ]
    assert len(choices) > 30
    for record, field, words in choices:
        literal, _int = typing.get_args(typing.get_type_hints(record)[field])
        assert set(typing.get_args(literal)) == {word["name"] for word in words}, (record, field)


class Bound(enum.IntEnum):
    MIN = 2


class Word(str, enum.Enum):
    MIN = "MIN"


@pytest.mark.parametrize("bound", [2, "MIN", "min", Bound.MIN, Word.MIN])
def test_an_enum_is_a_word_or_a_number(fleet, bound):
    fleet.add_constraint({"capacitySpec": {"name": "c", "scope": "host", "dimension": "mem", "bound": bound}}, 3)
    (entry,) = fleet.to_problem().to_dict()["constraints"]
    assert (entry["capacitySpec"]["bound"], entry["policy"]) == ("MIN", "SOFT")


def test_enums_with_the_same_words_keep_their_own_numbers(fleet):
    fleet.add_goal({"groupDiversitySpec": {"name": "d", "scope": "host", "partition": "job", "bound": 2}})
    assert fleet.to_problem().to_dict()["goals"][0]["groupDiversitySpec"]["bound"] == "MAX"


def test_a_spec_may_be_json_and_a_field_none(fleet):
    fleet.add_constraint(json.dumps({"toFreeSpec": {"name": "drain", "containers": ["h0"], "dimension": None}}))
    assert "h0" not in fleet.add_solver(SEARCH).solve()["assignment"].values()


def test_hints_change_nothing_and_nothing_is_printed(fleet, capfd):
    fleet.add_goal({"balanceSpec": {"name": "even", "scope": "host", "dimension": "mem"}}).add_solver(SEARCH)
    plain = fleet.solve()
    chained = (
        fleet.add_similar_containers([["h0", "h1"]])
        .enable_stable_as_much_as_possible()
        .should_use_dynamic_object_ordering(use_dynamic_object_ordering=True)
        .use_parallelized_new_materializer()
        .set_feasibility_tolerance(feasibility_tolerance=0.01)
        .set_precision(tolerances={"absolute": 1e-6, "relative": 1e-9})
        .enable_move_stats(spec={"trackObjects": True})
        .enable_profiler()
        .disable_solution_summary()
        .disable_scuba_logging()
        .persist_to_manifold()
        .set_manifold_backup_params(params={"uploadPolicy": 3})
        .set_run_id(run_id="nightly")
    )
    hinted = chained.solve()
    assert chained is fleet
    assert (hinted["assignment"], hinted["runId"]) == (plain["assignment"], "nightly")
    assert capfd.readouterr() == ("", "")


def test_a_script_that_leaves_a_constraint_broken_prints_nothing_and_imports_no_ray():
    script = """if True:
        import sys
        from trimtab.rebalancer import ProblemSolver
        solver = ProblemSolver("a", "b").set_object_name("t").set_container_name("h").set_assignment({"h0": ["t0"]})
        solver.add_constraint({"toFreeSpec": {"name": "drain", "containers": ["h0"]}})
        assert solver.add_solver({"localSearchSolverSpec": {}}).solve()["finalConstraint"]["brokenCount"] == 1
        assert "ray" not in sys.modules
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_what_is_still_broken_is_logged_and_the_setup_is_printed_on_request(fleet, caplog, capsys):
    caplog.set_level(logging.INFO, "trimtab.rebalancer")
    fleet.add_constraint({"toFreeSpec": {"name": "drain", "containers": ["h0", "h1", "h2"]}}).add_solver(SEARCH)
    fleet.set_logging_label("nightly").solve()
    assert caplog.messages == ["nightly: still broken: drain"]
    assert fleet.print_problem_setup() is None
    assert "constraints: drain\n" in capsys.readouterr().err

    fleet.set_log_level("ERR").solve()
    fleet.print_problem_setup()
    assert (len(caplog.messages), capsys.readouterr().err) == (1, "")
