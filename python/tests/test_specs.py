"""The generated classes, and expressions."""

import dataclasses
import itertools
import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest

import trimtab
from trimtab import Constraint, Goal, InvalidError, Problem, expr, specs
from trimtab.expr import capacity, load

CATALOGUE = trimtab.catalogue()


def test_the_classes_are_not_stale(root):
    fresh = subprocess.check_output([sys.executable, root / "python/tools/generate_specs.py"], encoding="utf-8")
    assert fresh == (root / "python/trimtab/specs.py").read_text(encoding="utf-8"), "run `scripts/python specs`"


def as_classes(kind, value):
    """The value of a file, with a class in place of each dict that has one."""
    if kind == "spec":
        ((key, body),) = value.items()
        return as_classes({"record": CATALOGUE["kinds"][key]["record"]}, body)
    if "record" in kind:
        types = {field["name"]: field["type"] for field in CATALOGUE["records"][kind["record"]]["fields"]}
        arguments = {re.sub("([A-Z])", r"_\1", key).lower(): as_classes(types[key], it) for key, it in value.items()}
        return getattr(specs, kind["record"])(**arguments)
    if "list" in kind:
        return [as_classes(kind["list"], item) for item in value]
    return {key: as_classes(kind["map"], item) for key, item in value.items()} if "map" in kind else value


def as_entry(role, entry):
    (key,) = entry.keys() & CATALOGUE["kinds"].keys()
    options = {re.sub("([A-Z])", r"_\1", name).lower(): value for name, value in entry.items() if name != key}
    return role(as_classes("spec", {key: entry[key]}), **options)


def test_every_kind_of_spec_means_as_a_class_what_it_means_in_a_file(root):
    lines = [line for path in (root / "crates/trimtab/tests/cases").glob("*.jsonl") for line in path.open()]
    problems = [json.loads(line)["problem"] for line in lines]
    own = ("allowedPlacesSpec", "failoverCapacitySpec", "groupNeighborsSpec", "groupSkewSpec")
    for kind in ("groupDependencySpec", "maximizeFreeCapacityUnitsSpec", *own):
        page = (root / f"docs/specs/{kind}.md").read_text(encoding="utf-8")
        problems.append(json.loads(re.search(r"```json.*?\n(.*?)```", page, re.DOTALL)[1]))
    seen = set()
    for problem in map(Problem.from_dict, problems):
        data = problem.to_dict()
        constraints = [as_entry(Constraint, entry) for entry in data["constraints"]]
        goals = [as_entry(Goal, entry) for entry in data["goals"]]
        assert Problem.from_dict({**data, "constraints": constraints, "goals": goals}).digest == problem.digest
        seen |= {key for entry in data["constraints"] + data["goals"] for key in entry}
    assert CATALOGUE["kinds"].keys() - seen <= {"expressionSpec"}


def test_a_spec_is_a_frozen_value_that_shows_only_what_was_stated():
    spec = specs.CapacitySpec(dimension="cpu", bound="MAX", limit=specs.Limit(global_limit=0.8))
    assert repr(spec) == "CapacitySpec(dimension='cpu', limit=Limit(global_limit=0.8))"
    assert Constraint(spec, policy="HARD").to_dict() == {
        "capacitySpec": {"dimension": "cpu", "limit": {"globalLimit": 0.8}},
        "policy": "HARD",
    }
    with pytest.raises(dataclasses.FrozenInstanceError):
        spec.dimension = "disk"
    assert "dimension:" in specs.CapacitySpec.__doc__


def test_an_empty_whitelist_is_not_taken_for_none():
    assert specs.Filter(items_whitelist=()).to_dict() == {"itemsWhitelist": []}


def test_a_type_checker_finds_wrong_fields_values_and_roles(tmp_path):
    (tmp_path / "model.py").write_text("""\
import trimtab
from trimtab.specs import BalanceSpec, CapacitySpec, Limit, ToFreeSpec
trimtab.Constraint(CapacitySpec(limit=Limit(type="ABSOLUTE", scope_item_limits={"h": 1})), policy="HARD")
trimtab.Goal(ToFreeSpec(containers=["h0"]))
trimtab.Goal(2 * trimtab.expr.load("cpu", "host").max())
CapacitySpec(dimention="cpu")
CapacitySpec(bound="MOST")
trimtab.Constraint(trimtab.specs.MinimizeSquaresSpec())
trimtab.solve(trimtab.Problem.read("p.json")).stats.secnds
trimtab.solve_and_plan(trimtab.Problem.read("p.json"), time_limt=1)
trimtab.Problem.read("p.json").with_specs(constraints=[trimtab.Goal(BalanceSpec())])
trimtab.Problem.read("p.json").with_specs(goals=[Limit()])
""")
    assert lines_refused(tmp_path) == list(range(6, 13))


def lines_refused(folder):
    line = [sys.executable, "-m", "mypy", "--strict", "--no-site-packages", "--follow-imports=silent", "model.py"]
    (folder / "trimtab").symlink_to(os.path.dirname(trimtab.__file__))
    checked = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    print(checked.stdout, checked.stderr)
    return [int(number) for number in re.findall(r"model.py:(\d+): error", checked.stdout)]


def test_a_type_checker_takes_any_mixed_list_in_its_role(tmp_path):
    either = ["CapacitySpec()", "GroupCountSpec()", "ToFreeSpec()", "ExpressionSpec()", "cpu <= 1"]
    roles = {
        "constraints": [*either, "AvoidMovingSpec()", "LogicalOrSpec()", "Constraint(CapacitySpec())"],
        "goals": [*either, "BalanceSpec()", "MinimizeSquaresSpec()", "cpu", "Goal(BalanceSpec())"],
    }
    lines = ["from trimtab import *", "from trimtab.specs import *", 'cpu, p = expr.load("cpu"), Problem.read("p")']
    for role, members in roles.items():
        for mix in [*itertools.permutations(members, 2), *itertools.permutations(members, 3)]:
            # In a variable, as the list then gets its type before its use is seen.
            lines.append(f"list{len(lines)} = [{', '.join(mix)}]; p.with_specs({role}=list{len(lines)})")
    lines.append("members = [CapacitySpec(), GroupCountSpec()]; LogicalOrSpec(generic_specs=members)")
    lines.append("wrong = [CapacitySpec(), Goal(BalanceSpec())]; p.with_specs(constraints=wrong)")
    (tmp_path / "model.py").write_text("\n".join(lines))
    assert lines_refused(tmp_path) == [len(lines)]


def test_the_stubs_match_the_native_module(tmp_path):
    line = [sys.executable, "-m", "mypy.stubtest", "trimtab._native", "--mypy-config-file", "mypy.ini"]
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nignore_missing_imports = True\n[mypy-polars.*]\nfollow_imports = skip\n"
    )
    checked = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


# The hosts' loads are 8, 2 and 4, of 10, 10 and 20.
FLEET = Problem.from_arrays(
    container_name="host",
    containers=["h0", "not", "it's"],
    indices=[0, 0, 1, 2],
    scopes={"rack": ["r0", "r0", "r1"]},
    partitions={"job": ["web", "db", "web", "db"]},
    object_dimensions={"cpu": [2, 6, 2, 4], "disk (GB)": 1},
    container_dimensions={"cpu": [10, 10, 20]},
)
CPU, ROOM = load("cpu", "host"), capacity("cpu", "host")


@pytest.mark.parametrize(
    ("goal", "value"),
    [
        ((CPU / ROOM).max(), 0.8),
        (CPU.max() - CPU.min(), 6),
        ((ROOM - (CPU - 1)).sum(), 29),
        (((CPU + 2) * 2).sum(), 40),
        ((16 / (CPU * 2)).sum(), 7),
        ((1 - -CPU * -0.5).sum(), -4),
        ((-(CPU + 1)).mean() * 3, -17),
        ((np.float64(1e-7) * CPU + np.int64(1)).sum(), 3 + 14e-7),
        (sum([CPU.sum(), CPU.max()]), 22),
        ((CPU**2).sum(), 84),
        (abs(CPU - 5).sum(), 7),
        (expr.positive(CPU - expr.initial(CPU.min())).sum(), 8),
        (expr.step(CPU - 2).sum(), 2),
        (expr.ceil(CPU / 3).sum(), 6),
        (expr.power(CPU - 4, 0.5).sum(), 2),
        (expr.minimum(CPU, 5).sum() + expr.maximum(CPU, 3, 5).sum(), 11 + 18),
        (expr.piecewise(CPU, [(-1, -1), (0, 0), (4, 0), (8, 100)]).sum(), 100),
        (CPU.nth_largest(2) + CPU.sum_largest(2), 4 + 12),
        (CPU.max(by="rack").sum(), 12),
        (load("cpu", "rack", "job").max(over="rack").sum(), 10),
        (load("count", partition="job").max(), 2),
        (load("disk (GB)"), 4),
        (load("cpu", expr.only("host", ["not", "it's"])).sum(), 6),
        (load("cpu", expr.without("host", "h0")).sum() + load("cpu", expr.without("host", [])).sum(), 6 + 14),
        (CPU <= 3, 6),
        (CPU >= 3, 1),
        ((CPU == 4).per(2), 3),
    ],
    ids=str,
)
def test_an_expression_has_the_value_that_python_would_give_it(goal, value):
    assert trimtab.score(FLEET.with_specs(goals=[goal])).objective == pytest.approx([value])


def test_moves_are_counted_in_each_way():
    goals = [count("cpu", "host").sum() for count in (expr.new, expr.old, expr.stayed, expr.during)]
    assert list(trimtab.score(FLEET.with_specs(goals=goals), {1: "not"}).goals.values()) == [6, 6, 8, 20]


def test_a_comparison_is_a_constraint_with_a_name_and_a_policy():
    problem = FLEET.with_specs(constraints=[Constraint((CPU <= 0.7 * ROOM).named("headroom"), policy="HARD")])
    score = trimtab.score(problem)
    assert not score.feasible
    assert score.to_dict()["violations"] == [{"constraint": "headroom", "item": "h0", "load": 8, "limit": 7}]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: 1 <= CPU <= 2, "a constraint of its own"),
        (lambda: CPU < 1, "<=, >= and =="),
        (lambda: CPU != 1, "<=, >= and =="),
        (lambda: CPU**3, "only squares"),
        (lambda: CPU * "2", "not str"),
        (lambda: CPU * np.ones(3), "not ndarray"),
        (lambda: CPU + float("nan"), "finite"),
        (lambda: CPU.sum(over="job", by="rack"), "not both"),
    ],
)
def test_what_python_would_misread_is_refused(misuse, message):
    with pytest.raises((TypeError, ValueError), match=message):
        misuse()


def test_a_mistake_in_an_expression_is_found_with_the_problem():
    with pytest.raises(InvalidError, match='unknown dimension "cpy"; did you mean "cpu"'):
        FLEET.with_specs(goals=[load("cpy", "host").max()])


def test_a_limit_keeps_values_that_are_not_the_default_of_its_spec():
    spec = specs.GroupCountSpec(limit=specs.Limit(type="RELATIVE", global_limit=1))
    assert spec.to_dict() == {"groupCountSpec": {"limit": {"type": "RELATIVE", "globalLimit": 1}}}
