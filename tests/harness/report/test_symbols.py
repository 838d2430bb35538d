"""What needs the firmware's symbols is not passed over in silence when they are missing."""

import json
from pathlib import Path

import pytest

from segbench import MissingCapability, open_dut

pytestmark = pytest.mark.usefixtures("samples")
VALIDATE = "validate", "tally", "--rom", "x.bin", "--hands", 5


@pytest.fixture(params=["missing", "stale", "incomplete", "not named by the device"])
def bad_symbols(cli, samples, request):
    cli("asm", "tally", "-o", "x.bin")
    symbols, device = Path("x.sym"), Path("tally/device.toml")
    if request.param == "missing":
        symbols.unlink()
    elif request.param == "stale":
        cli("asm", "tally", "-D", "START=4", "-o", "earlier.bin")
        Path("earlier.sym").replace(symbols)
    elif request.param == "incomplete":
        symbols.write_text(symbols.read_text().replace("card_drawn", "renamed"))
    else:
        device.write_text(device.read_text().partition("[stacking]")[0])


def test_no_pass_unless_the_user_says_that_there_are_none(cli, bad_symbols):
    unsaid, said = cli(*VALIDATE, "--json"), cli(*VALIDATE, "--no-symbols")
    assert (unsaid.status, "--no-symbols" in json.loads(unsaid.out)["inconclusive"]) == (3, True)
    assert (said.status, "symbols: count.full." in " ".join(said.out.split())) == (0, True)
    assert cli("run", "tally", "--rom", "x.bin").status == 2
    Path("steps").write_text("wait 1s\npress UP\nwait 1s")
    assert cli(*VALIDATE[:4], "--scenario", "steps", "--clause", "count").status == 3


def test_a_failure_stands(cli):
    cli("asm", "tally", "-D", "START=4", "-o", "x.bin")
    Path("x.sym").unlink()
    assert cli(*VALIDATE).status == 1


@pytest.mark.parametrize(("no_symbols", "status"), [(False, 3), (True, 0)])
def test_nor_does_a_recording_of_the_emulator_pass_without_stacking(cli, no_symbols, status):
    Path("rom/tally.sym").unlink()
    with open_dut("tally", rom="rom/tally.bin", trace="t.jsonl", no_symbols=no_symbols) as dut:
        with pytest.raises(MissingCapability):
            dut.stack_bank(8)
        dut.wait(1)
        for key in ("RESET", "UP", "DRAW", "UP"):
            dut.press(key)
            dut.wait(1)
    assert cli("validate", "tally", "--from-trace", "t.jsonl").status == status
