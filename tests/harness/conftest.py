import shutil

import pytest

from segbench.cli import run_command
from segbench.device.device import BUILT_IN_DEVICES, load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.emulation.unit import BUILT_IN_BOARDS
from segbench.trace.trace_file import read_trace


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the HT113RA as a user's own device, in the working directory."""
    shutil.copytree(BUILT_IN_DEVICES / "ht113ra", tmp_path, dirs_exist_ok=True)
    shutil.copytree(BUILT_IN_BOARDS / "ht113ra", tmp_path, dirs_exist_ok=True)
    device = tmp_path / "device.toml"
    device.write_text(device.read_text().replace('board = "ht113ra"', 'board = "board.toml"'))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def edit(folder):
    """Replaces text in one of that folder's files, and returns the line number."""

    def replace(name, old, new):
        text = (folder / name).read_text()
        (folder / name).write_text(text.replace(old, new, 1))
        return text[: text.index(old)].count("\n") + 1

    return replace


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
def edited_rom(tmp_path):
    """Assembles the HT113RA's firmware with one text of one file replaced."""

    def assemble(file, old, new):
        source = shutil.copytree(BUILT_IN_BOARDS / "ht113ra", tmp_path / "edited", dirs_exist_ok=True)
        text = (source / file).read_text()
        assert text.count(old) == 1
        (source / file).write_text(text.replace(old, new))
        assert run_command(["asm", str(source / "main.asm"), "-o", str(tmp_path / "edited.bin")]) == 0
        return tmp_path / "edited.bin"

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
