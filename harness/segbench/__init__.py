"""Test LCD games by their keys, glass and sound."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segbench import strategies
    from segbench.device import built_in_reader
    from segbench.dut import Dut
    from segbench.errors import InputError, MissingCapability, NoVerdict, UnitFailure
    from segbench.fields import Cards, Choice, Flag, Names, Number
    from segbench.glass import Screen
    from segbench.reader import Reader
    from segbench.session import open_dut
    from segbench.validation.controls import Stuck
    from segbench.validation.readings import Reading
    from segbench.validation.record import Clause
    from segbench.validation.spec import Procedure
    from segbench.validation.tally import Odds
    from segbench.validation.turns.clauses import common_clauses
    from segbench.validation.turns.script import Script
    from segbench.validation.turns.seat import Seat
    from segbench.validation.turns.spec import TurnSpec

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
    "device": ("built_in_reader",),
    "dut": ("Dut",),
    "errors": ("InputError", "MissingCapability", "NoVerdict", "UnitFailure"),
    "fields": ("Cards", "Choice", "Flag", "Names", "Number"),
    "glass": ("Screen",),
    "reader": ("Reader",),
    "session": ("open_dut",),
    "validation.controls": ("Stuck",),
    "validation.readings": ("Reading",),
    "validation.record": ("Clause",),
    "validation.spec": ("Procedure",),
    "validation.tally": ("Odds",),
    "validation.turns.clauses": ("common_clauses",),
    "validation.turns.script": ("Script",),
    "validation.turns.seat": ("Seat",),
    "validation.turns.spec": ("TurnSpec",),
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
