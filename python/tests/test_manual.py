"""The guide's examples work, and print what it says."""

import doctest

import pytest

import trimtab


def test_the_guide(run_page):
    assert run_page("docs/python.md") > 5


def test_the_executor(run_page):
    assert run_page("docs/plans.md") == 2


@pytest.mark.parametrize("page", ["docs/loop.md", "docs/what-if.md"])
def test_the_controller_and_the_questions(run_page, page):
    run_page(page)


@pytest.mark.parametrize("system", ["kafka", "kubernetes", "opensearch"])
def test_the_adapters(run_page, system):
    run_page(f"docs/{system}.md")


def test_the_readme(run_page):
    run_page("README.md")


@pytest.mark.parametrize("module", [trimtab, trimtab.expr])
def test_the_docstrings(module):
    failed, attempted = doctest.testmod(module, verbose=False)
    assert attempted and not failed
