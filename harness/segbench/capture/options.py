"""What a user may tell the decoder. It works out whatever is left unsaid."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from segbench.device.device import Device
from segbench_fixtures.lcd.drive import Hints


@dataclass(frozen=True)
class DecodeOptions:
    com: Sequence[str] = ()  # a list of channels such as "D3,D2,D1,D0": one for all passes, or one for each
    seg: Sequence[str] = ()
    segs: int | None = None  # how many the glass has, probed or not
    keys: Sequence[str] = ()  # each as NAME=CHANNEL
    lines: Sequence[str] = ()
    buzzer: str | None = None
    power: str | None = None
    keys_active_high: bool = False
    from_power_on: bool | None = None
    hints: Hints = field(default_factory=Hints)
    sample_rate: float | None = None
    same_start: bool = False  # whether the passes begin at the same point of the doings
    every_scan: bool = False
    device: Device | None = None

    @property
    def coms(self) -> int | None:
        """How many the glass has, if that is known."""
        return self.device.face.panel.coms if self.device else self.hints.coms
