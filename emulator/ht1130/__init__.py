"""A cycle-level emulator of Holtek's HT1130 family of 4-bit LCD microcontrollers.

`chip.py` is the interface, and `isa.py` the one table of instructions. `cpu.py` carries them out, inside
the compiled loop of `kernel.py`.
`board/` puts a chip among keys and an oscillator. `firmware/` has our games' source, for `assembler/`.
"""

from ht1130.chip import Chip, StrictError
from ht1130.snapshot import Snapshot
from ht1130.sound import SoundOptions

__all__ = ["Chip", "Snapshot", "SoundOptions", "StrictError"]
