"""Test LCD games by their keys, glass and sound."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segbench import strategies
    from segbench.cards.field import Cards
    from segbench.device.device import built_in_reader
    from segbench.dut.dut import Dut
    from segbench.dut.session import open_dut
    from segbench.observe.fields import Choice, Flag, Names, Number
    from segbench.observe.lcd.glass import Screen
    from segbench.observe.reader import Reader
    from segbench.spec.controls import Stuck
    from segbench.spec.readings import Reading
    from segbench.spec.record import Clause
    from segbench.spec.spec import Procedure
    from segbench.spec.tally import Odds
    from segbench.support.errors import InputError, MissingCapability, NoVerdict, UnitFailure
    from segbench.turns.clauses import common_clauses
    from segbench.turns.script import Script
    from segbench.turns.seat import Seat
    from segbench.turns.spec import TurnSpec

__all__ = [
    "Cards",
    "Choice",
    "Clause",
    "Dut",
    "Flag",
    "InputError",
    "MissingCapability",
    "Names",
    "NoVerdict",
    "Number",
    "Odds",
    "Procedure",
    "Reader",
    "Reading",
    "Screen",
    "Script",
    "Seat",
    "Stuck",
    "TurnSpec",
    "UnitFailure",
    "built_in_reader",
    "common_clauses",
    "open_dut",
    "strategies",
]

# Every pytest run imports this package for its plugin, so it loads nothing until a name is used.
_NAMES_BY_MODULE = {
    "cards.field": ("Cards",),
    "device.device": ("built_in_reader",),
    "dut.dut": ("Dut",),
    "dut.session": ("open_dut",),
    "observe.fields": ("Choice", "Flag", "Names", "Number"),
    "observe.lcd.glass": ("Screen",),
    "observe.reader": ("Reader",),
    "spec.controls": ("Stuck",),
    "spec.readings": ("Reading",),
    "spec.record": ("Clause",),
    "spec.spec": ("Procedure",),
    "spec.tally": ("Odds",),
    "support.errors": ("InputError", "MissingCapability", "NoVerdict", "UnitFailure"),
    "turns.clauses": ("common_clauses",),
    "turns.script": ("Script",),
    "turns.seat": ("Seat",),
    "turns.spec": ("TurnSpec",),
}


def __getattr__(name: str) -> object:
    if name == "strategies":
        return importlib.import_module("segbench.strategies")
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(importlib.import_module(f"segbench.{module}"), name)
    raise AttributeError(f"module 'segbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
