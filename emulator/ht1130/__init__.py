"""A cycle-level emulator of Holtek's HT1130 family of 4-bit LCD microcontrollers."""

from ht1130.chip import Chip, StrictError
from ht1130.snapshot import Snapshot
from ht1130.sound import SoundOptions

__all__ = ["Chip", "Snapshot", "SoundOptions", "StrictError"]
