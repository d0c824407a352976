"""The adapters give what the command gives."""

import json

import pytest

import trimtab


def test_a_dump_is_a_path_or_bytes_or_parsed_json(root, command):
    path = root / "examples/kubernetes/cluster.json"
    wanted = trimtab.Problem.from_json(command("import", "kubernetes", path, "--consolidate").stdout).digest
    for dump in (path, str(path), path.read_bytes(), json.loads(path.read_text())):
        assert trimtab.kubernetes.read(dump, consolidate=True).problem.digest == wanted


def test_the_options_for_kafka_are_the_flags(root, command):
    dumps = sorted((root / "examples/kafka").iterdir())
    flags = "--drain 4 --tolerance 5 --max-fill 80 --spread-topics --replication-factor orders=2"
    wanted = trimtab.Problem.from_json(command("import", "kafka", *dumps, *flags.split()).stdout).digest
    imported = trimtab.kafka.read(
        *dumps, drain=4, tolerance=0.05, max_fill=0.8, spread_topics=True, replication_factors={"orders": 2}
    )
    assert imported.problem.digest == wanted and "To drain: broker 4" in str(imported)


def test_bad_dumps_and_names_are_refused_by_cause(root):
    with pytest.raises(trimtab.InvalidError, match=r"dump 1.*-o json"):
        trimtab.kubernetes.read(b"NAME READY STATUS")
    with pytest.raises(trimtab.InvalidError, match='unknown node "n9"'):
        trimtab.opensearch.read(root / "examples/opensearch/cluster.txt", drain=["n9"])


def test_an_export_takes_only_its_own_solution_and_overwrites_nothing(root, tmp_path):
    path = root / "examples/opensearch/cluster.txt"
    problem, other = (trimtab.opensearch.read(path, drain=node).problem for node in ("n4", "n3"))
    solution = trimtab.solve(problem)
    with pytest.raises(trimtab.InvalidError, match="another problem"):
        trimtab.opensearch.export(other, solution)
    exported = trimtab.opensearch.export(problem, solution, max_in_flight=1)
    exported.write(tmp_path)
    assert len(list(tmp_path.glob("rollback/wave-*.json"))) == len(solution.moves)
    with pytest.raises(FileExistsError):
        exported.write(tmp_path)
