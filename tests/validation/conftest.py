import pytest

from segbench.cli import run_command
from segbench.device import load_device
from segbench.emulation.target import EmulatorOptions
from segbench.session import Session
from segbench.trace import read_trace


@pytest.fixture(scope="session")
def ht113ra():
    return load_device("ht113ra")


@pytest.fixture(scope="session")
def rom_with(tmp_path_factory):
    """Assembles the firmware with some of the other readings."""

    def assemble(*constants):
        rom = tmp_path_factory.mktemp("rom") / "unit.bin"
        defines = [word for constant in constants for word in ("-D", f"{constant}=1")]
        assert run_command(["asm", "ht113ra", *defines, "-o", str(rom)]) == 0
        return rom

    return assemble


@pytest.fixture
def trace_of(ht113ra, tmp_path):
    """Plays scenario steps, separated by semicolons, on a fresh unit."""

    def play(steps, rom=None):
        scenario, trace = tmp_path / "steps.scenario", tmp_path / "steps.jsonl"
        scenario.write_text(f"wait 1s\n{steps.replace(';', chr(10))}\nwait 3s\n")
        with Session.emulated(ht113ra, EmulatorOptions(rom=rom)) as session:
            session.record_to(trace)
            session.play(scenario)
        return read_trace(trace)

    return play
