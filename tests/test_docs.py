"""The docs' tables and examples, held to the code."""

import re

import pytest

from ht1130 import isa
from tests.emulator.programs import run_to_halt
from tests.outside import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


def instruction_rows():
    return [
        f"| {encoding} | `{each.syntax}` | {each.cycles} | {each.effect} |"
        for each in sorted(isa.INSTRUCTIONS, key=lambda each: each.opcode)
        for encoding in [f"{each.opcode:02X} {each.form.pattern}".strip()]
    ]


def test_the_instruction_table_is_the_codes_own():
    page = (ROOT / "docs" / "instructions.md").read_text("utf-8")
    rows = instruction_rows()
    assert re.findall(r"(?m)^\| [0-9A-F]{2} .*", page) == rows, "Replace the table with:\n" + "\n".join(rows)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = [block.strip() for block in examples("README.md", "sh") if "tox" in block]
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()


def test_the_assembler_example_adds_up():
    chip = run_to_halt(examples("docs/assembler.md", "asm")[0])
    assert list(chip.ram[:2]) == [4, 2]


def test_the_chip_example_runs():
    names = {}
    exec(examples("docs/chip.md", "python")[0], names)
    assert (names["chip"].a, names["chip"].halted) == (0b1110, True)


def test_the_scenario_example_passes(cli, tmp_path):
    (tmp_path / "example").write_text(examples("docs/scenarios.md", "text")[0])
    assert "PASS" in cli("run", "ht113ra", tmp_path / "example").out


def test_the_pytest_examples_pass(pytester):
    pytester.makepyfile("\n".join(examples("README.md", "python") + examples("docs/pytest.md", "python")))
    pytester.runpytest_subprocess("--segbench-update").assert_outcomes(passed=3)
