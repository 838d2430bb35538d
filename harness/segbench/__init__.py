"""Test LCD games by their keys, glass and sound."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segbench import strategies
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
    "Procedure",
    "Reader",
    "Reading",
    "Screen",
    "Script",
    "Seat",
    "Stuck",
    "TurnSpec",
    "UnitFailure",
    "common_clauses",
    "open_dut",
    "strategies",
]

_HOMES = (
    *("errors", "fields", "reader", "validation.controls", "validation.readings", "validation.record"),
    *("validation.turns.clauses", "validation.turns.script", "validation.turns.spec", "session"),
)


def __getattr__(name: str) -> object:
    # Every pytest run imports this package for its plugin, so it loads nothing until a name is used.
    if name == "strategies":
        return importlib.import_module("segbench.strategies")
    if name in __all__:
        for home in _HOMES:
            module = importlib.import_module(f"segbench.{home}")
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module 'segbench' has no attribute {name!r}")
