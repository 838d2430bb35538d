"""The watchdog, with drivers from a user's file and a program that is really killed."""

import subprocess
import sys

import pytest

from tests.outside import needs_windows

DRIVERS = """
from segbench.drivers import KeysDriver, PowerDriver

class Relays(KeysDriver, PowerDriver):
    class Settings(KeysDriver.Settings):
        stuck: str = ""

    def wired_keys(self):
        return self.bench.own_keys("keys", ["go", "HIT"])

    def set_key(self, key, down):
        if key == self.settings.stuck:
            raise OSError("unplugged")
        self.note(key, down)

    def set_power(self, on):
        self.note("power", on)

    def note(self, *words):
        with (self.bench.folder / "heard").open("a") as heard:
            print(*words, file=heard)
"""
PROGRAM = """
import os, sys
from pathlib import Path
from segbench.drivers import Context
from segbench.drivers.connection import Choice
from segbench.drivers.registry import find_driver
from segbench.drivers.watchdog import watchdog

ending, stuck = sys.argv[1:]
kind, typed = find_driver("mine.py:Relays", Path()), {"stuck": stuck}
choice = Choice("mine.py:Relays", kind, "keys", typed, kind.Settings(**typed), ["keys", "power"])
with watchdog(choice, Context(Path(), ["DEAL", "HIT", "STAND"], aliases={"GO": "DEAL"})) as watch:
    if ending == "dies":
        os._exit(1)
    if ending == "gives up":
        watch.keep()
"""


@pytest.mark.parametrize(
    ("ending", "stuck", "heard"),
    [
        ("ends", "", []),
        ("dies", "", ["power False", "DEAL False", "HIT False"]),
        ("gives up", "DEAL", ["power False", "HIT False"]),
    ],
)
def test_keys_and_power_are_let_go_unless_the_program_ends_well(tmp_path, ending, stuck, heard):
    (tmp_path / "mine.py").write_text(DRIVERS)
    (tmp_path / "heard").touch()
    command = [sys.executable, "-c", PROGRAM, ending, stuck]
    # The watchdog shares stderr, so this waits for it too.
    printed = subprocess.run(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, check=False).stderr
    assert (tmp_path / "heard").read_text().splitlines() == heard
    assert ("MAY STILL BE ON" in printed and "unplugged" in printed) if stuck else not printed


IN_A_JOB = """
import ctypes, struct, subprocess, sys
kernel = ctypes.windll.kernel32
job, limits = kernel.CreateJobObjectW(None, None), struct.pack("16xI124x", int(sys.argv[1]))
assert kernel.SetInformationJobObject(job, 9, limits, len(limits))
assert kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
subprocess.run(sys.argv[2:])
"""
KILL_ON_JOB_CLOSE, BREAKAWAY_OK = 0x2000, 0x800


@needs_windows
@pytest.mark.parametrize("flags", [KILL_ON_JOB_CLOSE | BREAKAWAY_OK, 0], ids=["may leave", "may not leave"])
def test_it_leaves_a_job_that_would_kill_it_with_the_program(tmp_path, flags):
    (tmp_path / "mine.py").write_text(DRIVERS)
    shell = [sys._base_executable, "-c", IN_A_JOB, str(flags)]  # not the launcher, which has its own job
    command = [*shell, sys.executable, "-c", PROGRAM, "dies", ""]
    assert subprocess.run(command, cwd=tmp_path, stderr=subprocess.PIPE, check=False).stderr == b""
    assert "power False" in (tmp_path / "heard").read_text()
