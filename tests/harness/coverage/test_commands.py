import json
import re
import subprocess

import pytest

from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.taps import tapping
from segbench.emulation.target import EmulatorOptions
from segbench.emulation.usage import Measurement
from tests.counter import write_counter, write_presses
from tests.harness.coverage.tracefile import read_lcov
from tests.outside import PEER, needs_peer, needs_program


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def three(tmp_path):
    return write_presses(tmp_path / "three.scenario", 3)


def test_lines_macros_branches_and_routines_are_counted(cli, tmp_path, three):
    result = cli("run", write_counter(tmp_path / "a"), three, "--coverage", "c.info")
    assert (result.status, "Routines      1 of 2 (50.0%)" in result.out) == (0, True)
    sections = read_lcov(tmp_path / "c.info")
    source, macros = sections["counter_asm", "counter.asm"], sections["counter_asm", "macros.inc"]
    assert [source["lines"][line] for line in (2, 10, 14, 17)] == [1, 3, 3, 0]
    assert macros["lines"][4] == source["lines"][6] + source["lines"][9] > 6
    assert (source["FN"], source["FNDA"]) == (["14,count", "17,wrap"], ["3,count", "0,wrap"])
    assert [each.split(",", 2)[2] for each in source["BRDA"] if each.startswith("11,")] == ["0,3", "1,0"]
    assert (source["BRF"], source["BRH"]) == (["10"], ["9"])


def test_a_bare_rom_is_measured_against_all_its_code_and_notes_in_its_disassembly_are_kept(
    cli, tmp_path, three
):
    def figures(device):
        return json.loads(cli("run", device, three, "--coverage", "c.info", "--json").out)["coverage"][0]

    known, bare = figures(write_counter(tmp_path / "a")), figures(write_counter(tmp_path / "b", bare=True))
    assert all(bare[kind] == known[kind] for kind in ("instructions", "branches", "routines"))
    assert bare["lines"]["hit"] < bare["lines"]["found"] == known["instructions"]["found"]
    [listing] = tmp_path.glob("counter-*.asm")
    rows, counts = (
        listing.read_text().split("\n"),
        read_lcov(tmp_path / "c.info")["counter_bin", listing.name],
    )
    assert [count for line, count in counts["lines"].items() if "INC [" in rows[line - 1]] == [3]
    listing.write_text("; my notes")
    figures(tmp_path / "b")
    assert (listing.read_text(), len(list(tmp_path.glob("counter-*.asm")))) == ("; my notes", 2)


def test_counts_outlast_a_restore_and_a_power_cycle_and_the_debugger_adds_none(tmp_path):
    device = load_device(write_counter(tmp_path / "a"))
    with (
        tapping(Measurement(profiling=True)) as measurement,
        Session.emulated(device, EmulatorOptions()) as dut,
    ):
        dut.wait(0.1)
        checkpoint = dut.emulator.checkpoint()
        dut.press("GO")
        dut.emulator.restore(checkpoint)
        dut.press("GO")
        dut.restart()
        dut.wait(0.1)
        dut.press("GO")
        dut.emulator.twin(lambda event: None).wait(1)
    [usage] = measurement.usages()
    count = usage.program().symbols["count"]
    assert (usage.counts[0, 0], usage.counts[0, count], usage.profile.passes.total()) == (2, 3, 3)
    assert usage.profile.halted_clocks == 0  # time without power is not the chip's


@pytest.mark.parametrize("option", ["--coverage", "--profile"])
def test_there_is_none_on_a_bench_and_no_other_file_is_replaced(cli, tmp_path, three, option):
    for command in ("run", "validate"):
        result = cli(command, "ht113ra", "--bench", "virtual", option, "out")
        assert (result.status, "on a bench or a recording" in result.err) == (2, True)
    before = three.read_text()
    result = cli("run", "ht113ra", option, three)
    assert (result.status, "will not be replaced" in result.err, three.read_text()) == (2, True, before)


def test_a_soak_counts_its_workers_units_and_will_not_measure_half_a_run(cli, tmp_path):
    arguments = "soak", "ht113ra", "--hands=9", "--report=r", "--jobs=1", "--coverage=c.info"
    assert re.search(r"Lines +[5-9]\d\d of", cli(*arguments).out)
    before, again = (tmp_path / "c.info").read_text(), cli(*arguments)
    assert (again.status, "already played" in again.err, (tmp_path / "c.info").read_text()) == (
        2,
        True,
        before,
    )


def test_validate_writes_it_whatever_the_verdict(cli, tmp_path):
    result = cli("validate", "ht113ra", "--hands=2", "--depth=0", "--jobs=1", "--coverage=c.info")
    assert (result.status, "Coverage of ht113ra/main.asm" in result.out) == (3, True)
    assert read_lcov(tmp_path / "c.info")["ht113ra_main_asm", "keys.asm"]["LH"] != ["0"]


@needs_program("genhtml")
@needs_program("callgrind_annotate")
@pytest.mark.parametrize("name", ["ht113ra", pytest.param("GA888", marks=needs_peer)])
def test_genhtml_and_callgrind_annotate_give_our_figures(cli, name):
    def output_of(*command):
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert not done.stderr
        return done.stdout

    device = name if name == "ht113ra" else PEER / "assets" / f"{name}.brick"
    ours = json.loads(cli("run", device, "--coverage=c.info", "--profile=c.prof", "--json").out)
    [coverage], [profile] = ours["coverage"], ours["profile"]
    page = output_of("genhtml", "--branch-coverage", "c.info", "-o", "html")
    for kind, word in (("lines", "lines"), ("branches", "branches"), ("routines", "functions")):
        assert "({hit} of {found} ".format(**coverage[kind]) + word in page
    assert sum(each["own"] for each in profile["routines"]) == profile["cycles"]
    for kind, option in (("own", "no"), ("inclusive", "yes")):
        text = output_of(
            "callgrind_annotate", "--auto=no", "--threshold=100", f"--inclusive={option}", "c.prof"
        )
        assert f"{profile['cycles']:,} (100.0%)  PROGRAM TOTALS" in text
        theirs = {
            name: int(n.replace(",", "")) for n, name in re.findall(r"([\d,]+) \(.*%\) .*asm:(\w+)", text)
        }
        assert theirs == {each["name"]: each[kind] for each in profile["routines"] if each["name"][0] != "("}


def test_a_routine_that_starts_with_a_loop_counts_its_calls(cli, tmp_path):
    (write_counter(tmp_path / "a") / "counter.asm").write_text(
        "CALL outer\nCALL outer\nloop\nendloop\n"
        "routine outer, nested\nloop\nCALL spin\nINC R0\nuntil not R0\nendroutine\n"
        "routine spin\nloop\nINC R4\nuntil not R4\nendroutine\n"
    )
    (tmp_path / "w.scenario").write_text("wait 1s")
    cli("run", "a", "w.scenario", "--coverage", "c.info")
    assert read_lcov(tmp_path / "c.info")["counter_asm", "counter.asm"]["FNDA"] == ["2,outer", "32,spin"]


def test_mutate_refuses_a_scenario_that_checks_nothing(cli, tmp_path):
    (tmp_path / "w.scenario").write_text("press GO")
    result = cli("mutate", write_counter(tmp_path / "a"), "--scenario", "w.scenario")
    assert (result.status, "can catch nothing" in result.err) == (2, True)
