"""A chip's state as named values, apart from how the compiled loop lays it out.

These names are stored in snapshots, so they stay as they are when the loop's own change.
"""

import re
from collections.abc import Mapping
from typing import Any

from ht1130.models import INPUT_PORTS, OUTPUT_PORTS, Model
from ht1130.sound import CHANNEL_LENGTHS

_MAX_CLOCKS = (1 << 62) - 1
# Those that the loop keeps under the same name, each with its largest value.
_PLAIN = {
    "clock": _MAX_CLOCKS,
    "pc": 0x3FFF,
    "a": 0xF,
    "carry": 1,
    "stack": 0xFFF,
    "saved_carry": 1,
    "in_call": 1,
    "interrupts_on": 1,
    "external_flag": 1,
    "halted": 1,
    "timer": 0xFF,
    "timer_on": 1,
    "timer_flag": 1,
    "sound_loop": 1,
    "channel": 0xF,
}
_REGISTERS = ("r0", "r1", "r2", "r3", "r4")


def _ram_size(model: Model) -> int:
    """A banked chip has its display after its two banks of work RAM."""
    return 0x180 if model.banked else 0x100


def read_state(machine: Any, model: Model, has_crystal: bool) -> dict[str, Any]:
    """`machine` is a `kernel.MACHINE` record."""
    clock, playing = machine["clock"], machine["note"] >= 0
    numbers = {
        **{name: machine[name] for name in _PLAIN},
        **dict(zip(_REGISTERS, machine["r"], strict=False)),
        **{port: machine["inputs"][INPUT_PORTS.index(port), 0] for port in model.inputs},
        **{port: machine["outputs"][OUTPUT_PORTS.index(port)] for port in model.outputs},
        "prescaler_clocks": clock - machine["stopped_clocks"],
        "clocks_to_crystal_tick": machine["rtc_due"] - clock if has_crystal else 0,
        "notes_begun": machine["note"] if playing else 0,
        "clocks_to_next_note": machine["note_due"] - clock if playing else 0,
    }
    ram = bytes(machine["ram"][: _ram_size(model)]).hex()[1::2]
    return {name: int(number) for name, number in numbers.items()} | {"ram": ram}


def write_state(machine: Any, model: Model, has_crystal: bool, state: Mapping[str, Any]) -> None:
    for name in _PLAIN:
        machine[name] = state[name]
    machine["r"][: len(_REGISTERS)] = [state[name] for name in _REGISTERS]
    machine["ram"][: _ram_size(model)] = [int(digit, 16) for digit in state["ram"]]
    for port in model.inputs:
        machine["inputs"][INPUT_PORTS.index(port)] = state[port]
    for port in model.outputs:
        machine["outputs"][OUTPUT_PORTS.index(port)] = state[port]
    machine["low_ram_offset"] = 0x80 * (state.get("PC", 0) & 1)

    clock, prescaler, begun = state["clock"], state["prescaler_clocks"], state["notes_begun"]
    machine["stopped_clocks"] = clock - prescaler
    machine["ticks"] = (prescaler >> int(machine["timer_shift"])) + 1 if prescaler else 0
    if has_crystal:
        machine["rtc_due"] = clock + state["clocks_to_crystal_tick"]
    machine["note_due"] = clock + state["clocks_to_next_note"]
    machine["note"], machine["tone"] = (
        (begun, machine["notes"][state["channel"], begun - 1]) if begun else (-1, 0)
    )
    machine["reported_at"] = -1  # strict mode has not yet spoken of the next instruction


def check_state(state: Mapping[str, Any], model: Model) -> None:
    """The compiled loop does not check its indices, so nothing out of range may reach it."""
    limits = _PLAIN | {"pc": model.rom_size - 1}
    limits |= dict.fromkeys((*_REGISTERS, *model.inputs, *model.outputs), 0xF)
    limits |= dict.fromkeys(("clocks_to_crystal_tick", "clocks_to_next_note"), _MAX_CLOCKS)
    for name, largest in limits.items():
        _check_number(state, name, largest)
    _check_number(state, "prescaler_clocks", state["clock"])
    _check_number(state, "notes_begun", CHANNEL_LENGTHS[state["channel"]])
    ram = state.get("ram")
    if not isinstance(ram, str) or not re.fullmatch(f"[0-9a-f]{{{_ram_size(model)}}}", ram):
        raise ValueError(f"ram must be {_ram_size(model)} hex digits")


def _check_number(state: Mapping[str, Any], name: str, largest: int) -> None:
    if type(state.get(name)) is not int or not 0 <= state[name] <= largest:
        raise ValueError(f"{name} must be from 0 to {largest}")
