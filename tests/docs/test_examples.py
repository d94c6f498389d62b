"""The manual's examples run, and print what it shows."""

import doctest
import re
import shlex
import shutil

import pytest

from portable import limits
from portable.cli import main, opt, translate
from tests.samples import ROOT

PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = {"portable": main.main, "stablehlo-opt": opt.main, "stablehlo-translate": translate.main}


def blocks(page):
    return re.findall(r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p) and p.name != "errors.md"], ids=lambda page: page.name
)
def test_examples(page, command):
    shutil.copytree(ROOT / "examples", "examples")
    names = {}
    for language, source in blocks(page):
        if language == "python":
            if "import jax" in source:
                pytest.importorskip("jax")
            exec(source, names)
            continue
        for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", source, re.M):
            program, *arguments = shlex.split(line)
            outcome = command(COMMANDS[program], *arguments)
            assert outcome.status == 0, outcome.err
            assert doctest.OutputChecker().check_output(shown, outcome.out, doctest.ELLIPSIS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([\w-]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def prose(page):
    return re.sub(r"```.*?```|`[^`\n]*\]\([^`\n]*`", "", page.read_text("utf-8"), flags=re.S)


def test_every_limit_is_stated():
    page = (ROOT / "docs" / "limits.md").read_text("utf-8").lower()
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert f"| {limit.what} | {limit.most:,} |" in page


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"^python3 .*pytest.*$", (ROOT / "README.md").read_text("utf-8"), re.M)[0]
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
