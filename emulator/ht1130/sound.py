"""The tone generator's mask options and sound ROM."""

from collections.abc import Sequence
from dataclasses import dataclass

CHANNEL_LENGTHS = (32,) * 12 + (64,) * 4
SOUND_ROM_SIZE = sum(CHANNEL_LENGTHS)


def _shift_register_states() -> tuple[int, ...]:
    states = [0, 64]
    while len(states) < 128:
        last = states[-1]
        states.append((last << 1) & 0x7F | ((last >> 6) ^ last) & 1)
    return tuple(states)


# The mask stores each count from 1 to 127 as the state of a 7-bit shift register; 0 is a rest.
STATE_OF_COUNT = _shift_register_states()
COUNT_OF_STATE = tuple(STATE_OF_COUNT.index(state) for state in range(128))


@dataclass(frozen=True)
class SoundOptions:
    """The sound ROM and its mask options, in the chip's own coding. The default is silent."""

    rom: bytes = bytes(SOUND_ROM_SIZE)
    divider: int = 64
    speeds: Sequence[int] = (64,) * 16
    effects: Sequence[int] = (0,) * 16

    def __post_init__(self) -> None:
        if len(self.rom) != SOUND_ROM_SIZE:
            raise ValueError(f"the sound ROM is {len(self.rom):,} bytes, but must be {SOUND_ROM_SIZE}")
        if not 1 <= self.divider <= 65536:
            raise ValueError(f"the sound divider is {self.divider}, but must be from 1 to 65536")
        if len(self.speeds) != 16 or not all(1 <= speed <= 127 for speed in self.speeds):
            raise ValueError("the sound speeds must be 16 numbers from 1 to 127")
        if len(self.effects) != 16:
            raise ValueError("the sound effects must be 16 numbers")
