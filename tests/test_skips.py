"""This suite's own summary of what it had to skip."""

import pytest

from tests.outside import ROOT


@pytest.fixture
def run_with_no_programs(pytester, monkeypatch):
    pytester.makeconftest("from tests.skips import pytest_terminal_summary")
    pytester.makepyfile("""
        import pytest
        from tests.outside import needs_program, require_program

        @needs_program("vcd2fst")
        @pytest.mark.parametrize("n", range(3))
        def test_marked(n):
            require_program("vcd2fst")

        def test_unmarked():
            require_program("fst2vcd")
    """)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("CI", "true")
    monkeypatch.delenv("SEGBENCH_REQUIRE_TOOLS", raising=False)
    return pytester.runpytest_subprocess


def test_a_missing_thing_gets_one_line_even_from_workers(run_with_no_programs):
    result = run_with_no_programs("-n", "2")
    assert result.ret == 0
    assert [line for line in result.outlines if "install" in line] == [
        "    4 skipped: install gtkwave (on Debian: apt install gtkwave)"
    ]


def test_our_own_ci_may_skip_no_tool(run_with_no_programs, monkeypatch):
    monkeypatch.setenv("SEGBENCH_REQUIRE_TOOLS", "1")
    run_with_no_programs().assert_outcomes(failed=4)
