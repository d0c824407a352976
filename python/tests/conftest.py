import doctest
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import trimtab
from trimtab.specs import BalanceSpec, CapacitySpec, GroupCountSpec

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="session", autouse=True)
def hears_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and a test that presses it would then never end."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def tasks():
    """Eight tasks on four hosts, of which one is overloaded."""
    return trimtab.Problem.read(ROOT / "examples/problems/tasks.json")


@pytest.fixture(scope="session")
def endless():
    """A problem on which no search reaches a proof, so that it goes on until it is stopped."""
    rows = range(3000)
    return trimtab.Problem.from_arrays(
        containers=40,
        indices=[row % 23 for row in rows],
        object_dimensions={"cpu": [1 + row * 7919 % 1009 / 7 for row in rows]},
        container_dimensions={"cpu": 7000},
        partitions={"job": [row // 3 for row in rows]},
        constraints=[CapacitySpec(dimension="cpu"), GroupCountSpec(partition_name="job")],
        goals=[BalanceSpec(dimension="cpu"), trimtab.Goal(trimtab.expr.new("cpu"), weight=1e-6)],
    )


@pytest.fixture
def command():
    """Runs the `trimtab` that the wheel has installed."""

    def run(*arguments, **options):
        line = [Path(sys.executable).with_name("trimtab"), *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True, timeout=120, **options)

    return run


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    """Runs a page of the manual in one namespace, in a folder that has the examples, and counts its examples.

    A `python` block is run, a `pycon` block is a doctest, and a block with `title="name"` is saved as that file.
    """

    def run(page):
        shutil.copytree(ROOT / "examples", tmp_path / "examples", dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path)
        text, names, examples = (ROOT / page).read_text(encoding="utf-8"), {"__name__": "__main__"}, 0
        for block in BLOCK.finditer(text):
            (language, options, body), line = block.groups(), text.count("\n", 0, block.start(3))
            if title := re.search(r'title="(.*?)"', options):
                Path(title[1]).write_text(body, encoding="utf-8")
            elif language == "python":
                exec(compile("\n" * line + body, str(ROOT / page), "exec"), names)
            elif language == "pycon":
                session = doctest.DocTestParser().get_doctest(body, names, page, page, line)
                result = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(
                    session, clear_globs=False
                )
                assert result.attempted and not result.failed, f"{page}:{line}"
                names.update(session.globs)
            examples += language in ("python", "pycon")
        assert examples, f"{page} has no examples"
        return examples

    return run
