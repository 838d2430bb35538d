"""The levels that closed keys put on the input ports."""

from functools import lru_cache

from ht1130.board.config import BoardConfig, KeyConfig
from ht1130.models import INPUT_PORTS

_MAX_REMEMBERED = 4096


class Keypad:
    def __init__(self, config: BoardConfig) -> None:
        self._keys = config.keys
        self._diodes = config.contacts.diodes
        self._idle = dict.fromkeys(INPUT_PORTS, 0xF)
        self._idle.update((port, mask) for port, mask in config.mask.pull_ups.items())
        self.pins = lru_cache(_MAX_REMEMBERED)(self._pins)

    def _pins(self, closed: frozenset[str]) -> tuple[bytes, bool]:
        """Each input port's levels at each of the sixteen values of PA, and whether RES is held."""
        keys = [self._keys[name] for name in closed]
        lows = [self._low_pins(keys, pa) for pa in range(16)]
        highs = {key.pin for key in keys if key.level}
        levels = bytes(
            (idle | _bits(port, highs)) & ~_bits(port, low)
            for port, idle in self._idle.items()
            for low in lows
        )
        return levels, any(key.pin == "RES" for key in keys)

    def _low_pins(self, keys: list[KeyConfig], pa: int) -> set[str]:
        # Rows are open-drain: one that is not driven low floats.
        low = {f"PA{bit}" for bit in range(4) if not pa >> bit & 1}
        low |= {key.pin for key in keys if not key.row and not key.level}
        while True:
            spread = {key.pin for key in keys if key.row in low}
            if not self._diodes:  # a low column drags other rows down with it, which makes ghost keys
                spread |= {key.row for key in keys if key.row and key.pin in low}
            if spread <= low:
                return low
            low |= spread


def _bits(port: str, pins: set[str]) -> int:
    return sum(1 << bit for bit in range(4) if f"{port}{bit}" in pins)
