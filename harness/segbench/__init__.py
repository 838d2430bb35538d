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

__all__ = [
    "Cards",
    "Choice",
    "Dut",
    "Flag",
    "InputError",
    "MissingCapability",
    "Names",
    "NoVerdict",
    "Number",
    "Reader",
    "Screen",
    "UnitFailure",
    "open_dut",
    "strategies",
]


def __getattr__(name: str) -> object:
    # Every pytest run imports this package for its plugin, so it loads nothing until a name is used.
    if name == "strategies":
        return importlib.import_module("segbench.strategies")
    if name in __all__:
        for home in ("errors", "fields", "reader", "session"):
            module = importlib.import_module(f"segbench.{home}")
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module 'segbench' has no attribute {name!r}")
