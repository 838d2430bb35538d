"""What becomes of a version that is newer, absurd or missing, and that what segbench writes has one."""

import json
import re
from pathlib import Path

import pytest

from segbench.support import formats

pytestmark = pytest.mark.usefixtures("v1_copy")

TYPED = [
    (formats.SCENARIO, "every_step.scenario", "run tally every_step.scenario"),
    (formats.DEVICE, "tally/device.toml", "run tally"),
    (formats.GLASS, "tally/glass.toml", "run tally"),
    (formats.SOUNDS, "tally/sounds.toml", "run tally"),
    (formats.BOARD, "tally/board.toml", "run tally"),
    (formats.FAULTS, "tally/faults.toml", "mutate tally --flips 0 --jobs 1"),
]
WRITTEN = [
    (formats.TRACE, "trace.jsonl", "diff trace.jsonl trace.jsonl"),
    (formats.SYMBOLS, "rom/tally.sym", "run tally --rom rom/tally.bin"),
    (formats.SYMBOLS, "rom/tally.sym", "validate tally --rom rom/tally.bin"),
]


def each_of(cases):
    names = [f"{file_format.name}-{command.split()[0]}" for file_format, _, command in cases]
    return pytest.mark.parametrize(("file_format", "file", "command"), cases, ids=names)


def replace(file, pattern, text):
    changed, count = re.subn(pattern, text, Path(file).read_text(), count=1)
    assert count
    Path(file).write_text(changed)


def set_version(file, version):
    replace(file, r'(version"?[ :=]+)1', rf"\g<1>{version}")


def refusal(cli, command, file):
    result = cli(*command.split())
    assert (result.status, result.out) == (2, "")
    message = result.err.splitlines()[-1]
    assert Path(file).name in message
    return message


@each_of(TYPED + WRITTEN)
def test_a_newer_version_is_refused(cli, file_format, file, command):
    set_version(file, file_format.version + 1)
    assert refusal(cli, command, file).endswith(
        f"this {file_format.name} file has version {file_format.version + 1}, "
        f"which is newer than this segbench reads ({file_format.version}); upgrade segbench"
    )


@each_of(TYPED + WRITTEN)
@pytest.mark.parametrize("version", ["0", "1.5", "true", '"one"'])
def test_an_absurd_version_is_refused(cli, file_format, file, command, version):
    set_version(file, version)
    assert "the version must be a whole number" in refusal(cli, command, file)


@each_of(WRITTEN)
def test_a_file_that_segbench_wrote_must_have_its_version(cli, file_format, file, command):
    replace(file, r'"version": 1,', "")
    assert "has no version" in refusal(cli, command, file)


def test_a_typed_file_with_no_version_is_of_version_1(cli):
    for _, file, _ in TYPED:
        replace(file, r"version[ =]+1", "")
    assert cli("run", "tally").status == 0


def test_a_typed_version_may_be_quoted(cli):
    set_version("tally/board.toml", '"1"')
    assert cli("run", "tally").status == 0


def test_the_version_is_blamed_for_a_setting_that_came_with_it(cli):
    replace("tally/glass.toml", "version = 1", f"colours = 4\nversion = {formats.GLASS.version + 1}")
    assert "glass.toml:2: this glass file has version" in cli("run", "tally").err


def test_what_is_written_carries_its_version(cli):
    cli("run", "tally", "--trace", "new.jsonl")
    cli("asm", "tally", "-o", "new.bin")
    header, symbols = Path("new.jsonl").read_text().splitlines()[0], Path("new.sym").read_text()
    assert json.loads(header).items() >= {"format": "segbench-trace", "version": 1}.items()
    assert json.loads(symbols).items() >= {"format": "segbench-symbols", "version": 1}.items()
