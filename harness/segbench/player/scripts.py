"""Writes a recording as a scenario and as a pytest test, and finds out how much of it will replay."""

import json
import keyword
import os
import shlex
import subprocess
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from segbench.device import BUILT_IN_DEVICES, Device
from segbench.emulation.target import EmulatorOptions
from segbench.fields import shown
from segbench.player.inputs import SECOND, Input
from segbench.player.recording import Action, Fields, Look, Press, Wait
from segbench.scenario import parse_step
from segbench.session import Session

SCENARIO_NAME, TEST_NAME = "played.scenario", "test_played.py"
_OTHER_SEEDS = (1001, 1002, 1003)
_WIDTH = 88

_EXACT = "Any cards follow from the seed and the waits."
_ON_A_BENCH = (
    "A unit on a bench deals its own cards, so a replay gives the same keys at about the same times, but "
    "not the same game. Only the opening expectations that emulated units with other cards also met are "
    "in force; the rest are comments."
)


@dataclass(frozen=True)
class Setup:
    device: Device
    options: EmulatorOptions
    bench: str | None

    @property
    def device_name(self) -> str:
        path = self.device.path
        return self.device.name if path.is_relative_to(BUILT_IN_DEVICES) else str(path.absolute())

    @property
    def settings(self) -> dict[str, object]:
        options = self.options
        rom = options.rom and str(options.rom.absolute())
        given = {"rom": rom, "seed": options.seed, "clock_error": options.clock_error}
        return {name: value for name, value in given.items() if value is not None}


class Scripts:
    def __init__(self, setup: Setup, actions: Sequence[Action]) -> None:
        self._setup, self._actions = setup, actions
        if setup.bench:
            trials = [EmulatorOptions(seed=seed) for seed in _OTHER_SEEDS] if setup.device.unit else []
            self._sound = min((self._replay(options)[0] for options in trials), default=0)
            self.remark = _ON_A_BENCH
        else:
            met, failure = self._replay(setup.options)
            self._sound = len(actions)
            self.remark = f"Replayed on a fresh unit, it passed. {_EXACT}"
            if met < len(actions):
                self.remark = f"Replayed on a fresh unit, it FAILED: {failure}"

    def scenario(self, file_name: str = SCENARIO_NAME) -> str:
        setup = self._setup
        command = ["segbench", "run", setup.device_name, file_name]
        for name, value in (setup.settings | ({"bench": setup.bench} if setup.bench else {})).items():
            command += [f"--{name.replace('_', '-')}", str(value)]
        lines = self._heading(command)
        for action, times, is_sound in self._runs():
            lines += [("" if is_sound else "# ") + step for step in _steps(action, times)]
            lines += [""] * isinstance(action, Look)
        return "\n".join(lines).rstrip() + "\n"

    def test(self, file_name: str = TEST_NAME) -> str:
        setup = self._setup
        lines = self._heading(["pytest", file_name, *(["--bench", setup.bench] if setup.bench else [])])
        marker = ", ".join(_keywords({"device": setup.device_name, **setup.settings}))
        lines += ["import pytest", "", "", f"@pytest.mark.segbench({marker})", "def test_played(dut):"]
        for action, times, is_sound in self._runs():
            lines += [("    " if is_sound else "    # ") + line for line in _call(action, times)]
            lines += [""] * isinstance(action, Look)
        return "\n".join(lines).rstrip() + "\n"

    def for_file(self, path: Path) -> str:
        return (self.test if path.suffix.lower() == ".py" else self.scenario)(path.name)

    def _heading(self, command: list[str]) -> list[str]:
        joined = (subprocess.list2cmdline if os.name == "nt" else shlex.join)(command)
        prose = ["Recorded with `segbench play`. To replay it:", "", f"  {joined}"]
        prose += ["", *textwrap.wrap(self.remark, _WIDTH)]
        # A line break in a file's name must not end the comment.
        safe = ("".join(letter if letter.isprintable() else "?" for letter in line) for line in prose)
        return [*(f"# {line}".rstrip() for line in safe), ""]

    def _runs(self) -> Iterator[tuple[Action, int, bool]]:
        """Each action, how many times it comes in a row, and whether it can be relied on."""
        index = 0
        for (_, action), run in groupby(self._actions or [Wait(0)], lambda action: (type(action), action)):
            times = len(list(run))
            yield action, times, index < self._sound or not isinstance(action, Look)
            index += times

    def _replay(self, options: EmulatorOptions) -> tuple[int, str]:
        """How many of the actions a fresh emulated unit gets through, and why it got no further."""
        device, done = self._setup.device, 0
        try:
            with Session.emulated(device, options) as session:
                for action in self._actions:
                    patience = " within 0 s" if isinstance(action, Look) and not self._setup.bench else ""
                    lines = [(step + patience).partition("#")[0].split() for step in _steps(action, 1)]
                    session.play_steps([parse_step(words, device) for words in lines])
                    done += 1
        except Exception as error:  # whatever stopped the unit, such as a slip in its Reader, is saved too
            return done, str(error).partition("\n")[0]
        return done, ""


def _seconds(length: int) -> str:
    return f"{length // SECOND}.{length % SECOND:09}".rstrip("0").rstrip(".")


def _steps(action: Action, times: int) -> list[str]:
    match action:
        case Look(fields):
            return [f"expect {name} {shown(value)}" for name, value in fields.items()]
        case Press(key, length):
            return [
                f"press {key}{f' x{times}' * (times > 1)}{f' for {_seconds(length)} s' if length else ''}"
            ]
        case Wait(length):
            return [f"wait {_seconds(length)} s"]
        case Input(verb, what):
            return [f"{verb} {what}"] * times


def _call(action: Action, times: int) -> list[str]:
    match action:
        case Look(fields):
            arguments = _keywords(fields)
            line = f"dut.expect({', '.join(arguments)})"
            return [line] if len(line) < _WIDTH else ["dut.expect(", *(f"    {a}," for a in arguments), ")"]
        case Press(key, length):
            seconds = f", seconds={_seconds(length)}" if length else ""
            return [f"dut.press({_literal(key)}{f', times={times}' * (times > 1)}{seconds})"]
        case Wait(length):
            return [f"dut.wait({_seconds(length)})"]
        case Input(verb, what):
            return [f"dut.{verb}({what == 'on' if verb == 'power' else _literal(what)})"] * times


def _keywords(values: Fields) -> list[str]:
    return [
        f"{name}={_literal(value)}"
        if name.isidentifier() and not keyword.iskeyword(name)
        else f"**{{{_literal(name)}: {_literal(value)}}}"
        for name, value in values.items()
    ]


def _literal(value: object) -> str:
    if value is None or type(value) in (bool, int, float):
        return repr(value)
    text = shown(value)
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)
