"""Test LCD games by their keys, glass and sound."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segbench import strategies
    from segbench.cards.field import Cards
    from segbench.device.device import built_in_reader
    from segbench.dut.dut import Dut
    from segbench.dut.session import open_dut
    from segbench.dut.state import State
    from segbench.observe.fields import Choice, Flag, Kind, Names, Number, shown
    from segbench.observe.grid_pattern import Contains
    from segbench.observe.lcd.glass import Screen
    from segbench.observe.lcd.grid import Grid
    from segbench.observe.matchers import Above, AtLeast, AtMost, Below, Between, as_number
    from segbench.observe.reader import Reader
    from segbench.spec import pace
    from segbench.spec.conditions import Changes, Heard, LineOn, Lit, Not, Off, Pressed, Shows
    from segbench.spec.controls import Stuck
    from segbench.spec.event_assembler import Press, Setup, Sound
    from segbench.spec.monitor import Monitor
    from segbench.spec.readings import Reading
    from segbench.spec.record import Clause, assumed, stated
    from segbench.spec.seat import Seat
    from segbench.spec.spec import Spec
    from segbench.spec.stimulus import Procedure, Search, Situation, Sweep
    from segbench.spec.switches import BATTERIES, RESET, AutoOff, MuteKey, OnOffKey, Restart, SegmentTest
    from segbench.spec.tally import Odds
    from segbench.spec.timed import After, Every, While
    from segbench.spec.view import View
    from segbench.spec.watch import Watch
    from segbench.support.errors import InputError, MissingCapability, NoVerdict, UnitFailure
    from segbench.turns.clauses import common_clauses
    from segbench.turns.deals import DealWatch
    from segbench.turns.script import Clauses, Script
    from segbench.turns.spec import TurnSpec
    from segbench.turns.turn import TWO_KEYS, UNSEEN_KEY, Turn

__all__ = [
    "BATTERIES",
    "RESET",
    "TWO_KEYS",
    "UNSEEN_KEY",
    "Above",
    "After",
    "AtLeast",
    "AtMost",
    "AutoOff",
    "Below",
    "Between",
    "Cards",
    "Changes",
    "Choice",
    "Clause",
    "Clauses",
    "Contains",
    "DealWatch",
    "Dut",
    "Every",
    "Flag",
    "Grid",
    "Heard",
    "InputError",
    "Kind",
    "LineOn",
    "Lit",
    "MissingCapability",
    "Monitor",
    "MuteKey",
    "Names",
    "NoVerdict",
    "Not",
    "Number",
    "Odds",
    "Off",
    "OnOffKey",
    "Press",
    "Pressed",
    "Procedure",
    "Reader",
    "Reading",
    "Restart",
    "Screen",
    "Script",
    "Search",
    "Seat",
    "SegmentTest",
    "Setup",
    "Shows",
    "Situation",
    "Sound",
    "Spec",
    "State",
    "Stuck",
    "Sweep",
    "Turn",
    "TurnSpec",
    "UnitFailure",
    "View",
    "Watch",
    "While",
    "as_number",
    "assumed",
    "built_in_reader",
    "common_clauses",
    "open_dut",
    "pace",
    "shown",
    "stated",
    "strategies",
]

# Every pytest run imports this package for its plugin, so it loads nothing until a name is used.
_MODULES = {"pace": "spec.pace", "strategies": "strategies"}
_NAMES_BY_MODULE = {
    "cards.field": ("Cards",),
    "device.device": ("built_in_reader",),
    "dut.dut": ("Dut",),
    "dut.session": ("open_dut",),
    "dut.state": ("State",),
    "observe.fields": ("Choice", "Flag", "Kind", "Names", "Number", "shown"),
    "observe.grid_pattern": ("Contains",),
    "observe.lcd.glass": ("Screen",),
    "observe.lcd.grid": ("Grid",),
    "observe.matchers": ("Above", "AtLeast", "AtMost", "Below", "Between", "as_number"),
    "observe.reader": ("Reader",),
    "spec.conditions": ("Changes", "Heard", "LineOn", "Lit", "Not", "Off", "Pressed", "Shows"),
    "spec.controls": ("Stuck",),
    "spec.event_assembler": ("Press", "Setup", "Sound"),
    "spec.monitor": ("Monitor",),
    "spec.readings": ("Reading",),
    "spec.record": ("Clause", "assumed", "stated"),
    "spec.seat": ("Seat",),
    "spec.spec": ("Spec",),
    "spec.stimulus": ("Procedure", "Search", "Situation", "Sweep"),
    "spec.switches": ("BATTERIES", "RESET", "AutoOff", "MuteKey", "OnOffKey", "Restart", "SegmentTest"),
    "spec.tally": ("Odds",),
    "spec.timed": ("After", "Every", "While"),
    "spec.view": ("View",),
    "spec.watch": ("Watch",),
    "support.errors": ("InputError", "MissingCapability", "NoVerdict", "UnitFailure"),
    "turns.clauses": ("common_clauses",),
    "turns.deals": ("DealWatch",),
    "turns.script": ("Clauses", "Script"),
    "turns.spec": ("TurnSpec",),
    "turns.turn": ("TWO_KEYS", "UNSEEN_KEY", "Turn"),
}


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return importlib.import_module(f"segbench.{_MODULES[name]}")
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(importlib.import_module(f"segbench.{module}"), name)
    raise AttributeError(f"module 'segbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
