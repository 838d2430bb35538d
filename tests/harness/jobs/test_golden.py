"""A golden trace that leaves fields out."""

import pytest

from segbench import InputError, UnitFailure, open_dut
from segbench.jobs.golden import check_golden
from tests.formats.test_guard import HERE

TALLY = HERE / "v1" / "tally"


@pytest.fixture
def check(tmp_path):
    def run(count, ignore=(), update=False):
        """From 9 the FULL lamp is lit, and UP changes nothing."""
        with open_dut(TALLY, trace=tmp_path / "run.jsonl") as dut:
            dut.wait(1)
            dut.write_ram("count", count)
            dut.wait(1)
            dut.press("UP")
            dut.wait(1)
            return check_golden(dut, tmp_path / "golden.jsonl", update, tmp_path / "diff.png", ignore)

    run(3, update=True)
    return run


def test_what_is_left_out_may_differ_and_nothing_else(check):
    with pytest.raises(UnitFailure):
        check(5)
    assert check(5, "Digit") == ["digit"]
    with pytest.raises(UnitFailure, match=r"(?s)full.*Left out: digit, sound, voice\n"):
        check(9, ["digit", "sound", "voice"])
    assert check(9, ["digit", "lit"]) == ["digit", "lit"]


@pytest.mark.parametrize(
    ("ignore", "cause"),
    [("digti", "did you mean digit"), ("bank", "no segments of its own"), ("digit sign lit sound", "every")],
)
def test_a_name_that_cannot_be_left_out_is_refused(check, ignore, cause):
    with pytest.raises(InputError, match=cause):
        check(3, ignore)
