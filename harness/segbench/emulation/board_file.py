"""Writes an emulated unit as a board file and the ROMs that it names."""

from collections.abc import Mapping

import tomlkit
from tomlkit.items import InlineTable

from ht1130.sound import COUNT_OF_STATE
from segbench.emulation.firmware import load_firmware
from segbench.emulation.unit import EmulatedUnit
from segbench.support import formats

ROM, SOUND_ROM = "rom.bin", "sound.bin"


def board_files(unit: EmulatedUnit, keys: Mapping[str, str], name: str) -> dict[str, str | bytes]:
    """By file name. `keys` gives each key its new name."""
    board, sound = unit.board, unit.sound
    files: dict[str, str | bytes] = {ROM: load_firmware(unit.firmware, unit.model).rom}
    settings = {"version": formats.BOARD.version, **board.model_dump(exclude_unset=True, exclude_none=True)}
    settings["firmware"] = ROM
    settings["mask"] = {
        setting: _inline(value) if isinstance(value, dict) else value
        for setting, value in board.mask.model_dump(exclude_none=True).items()
    }
    settings["keys"] = {
        keys[old]: _inline(key.model_dump(exclude_defaults=True)) for old, key in board.keys.items()
    }
    channels = tomlkit.array().multiline(True)
    for speed, effect in zip(sound.speeds, sound.effects, strict=True):
        channels.append(_inline({"speed": COUNT_OF_STATE[speed], "noise": bool(effect & 1)}))
    settings["sound"] = {"rom": SOUND_ROM, "divider": sound.divider, "channels": channels}
    return files | {SOUND_ROM: sound.rom, name: tomlkit.dumps(settings)}


def _inline(settings: Mapping[str, object]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(settings)
    return table
