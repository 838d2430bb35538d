"""Follows docs/onboarding.md on the stranger."""

import io
import json
import re
import shlex
import shutil
from contextlib import chdir, redirect_stdout
from pathlib import Path

from segbench.cli import run_command
from segbench.emulation.firmware import assemble_file
from tests.stranger.operator_by_eye import OperatorByEye
from tests.stranger.player import FOLDER

PAGE = Path(__file__).parents[2] / "docs" / "onboarding.md"
BENCH, CAMERA_BENCH = FOLDER / "bench.toml", FOLDER / "camera.toml"
OTHER_READINGS = {
    "bet-wraps",
    "split-equal-ranks",
    "late-dealer-natural",
    "double-up-on-key4",
    "ace-high-in-guess",
}
_NAMES = ("check", "glass", "sounds", "validate", "crosscheck")
COMMANDS = dict(zip(_NAMES, re.findall(r"^ *segbench (.*)$", PAGE.read_text("utf-8"), re.M), strict=True))


def follow(step, workshop, *options, operator=None, bench=BENCH):
    """Runs one of the page's commands in that folder, and gives its exit status and its JSON."""
    arguments = [bench if word == "lab.toml" else word for word in shlex.split(COMMANDS[step])]
    operator = operator or OperatorByEye()
    with chdir(workshop), operator.seated(), redirect_stdout(io.StringIO()) as out:
        status = run_command([*map(str, arguments), *map(str, options), "--json"])
    return status, json.loads(out.getvalue()) if out.getvalue() else operator.screen.getvalue()


def with_verdict(result, verdict):
    return {clause["id"] for clause in result["clauses"] if clause["verdict"] == verdict}


def other_readings(result):
    return {reading["id"] for reading in result["readings"] if not reading["is_default"]}


def planted_rom(workshop):
    program, _ = assemble_file(FOLDER / "firmware" / "main.asm", {"PLANTED_FAULT": 1})
    (path := workshop / "planted.bin").write_bytes(program.rom)
    return path


def wordless_bench(workshop):
    """A bench with a copy of the stranger whose digits spell nothing, since the datasheet names no word."""
    copy = shutil.copytree(FOLDER, workshop / "wordless")
    for name, pattern, replacement in (
        ("main.asm", r"\.\./\.\./\.\./emulator", (FOLDER.parents[1] / "emulator").as_posix()),
        ("verdicts.asm", r"CALL show_(loss|push)", ""),
        ("screens.asm", r"spell 5, LETTER_P.*?JMP show_amount", ""),
        ("screens.asm", r"MOV \[R1R0\],LETTER_B.*?endloop", ""),
    ):
        source = copy / "firmware" / name
        text, cuts = re.subn(pattern, replacement, source.read_text(), flags=re.S)
        assert cuts, pattern
        source.write_text(text)
    return copy / "bench.toml"


def own_bench(workshop):
    (path := workshop / "own.toml").write_text('[virtual]\ndevice = "ht113ra"\n')
    return path
