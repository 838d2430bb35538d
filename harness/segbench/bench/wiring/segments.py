"""Finds stuck and bridged segments in the pictures that a unit has shown."""

from collections.abc import Iterator
from itertools import combinations

from segbench.device import Device
from segbench.events import Event, Picture
from segbench.picture import bits, each_segment

_MOST_PICTURES = 5000
_VALUES_TO_BE_SURE = 6  # that two SEGs share, where no glass map says that a picture is wrong


class SegmentWatch:
    def __init__(self, device: Device) -> None:
        self._device, self._panel = device, device.face.panel
        self._labels = device.glass.labels if device.glass else {}
        self._mapped = sum(1 << segment for segment in self._labels)
        self._ever_lit = self._ever_dark = self._probed = 0
        self._pictures: set[str] = set()
        self.garbled: list[str] = []
        self.fullest = ""

    def __call__(self, event: Event) -> None:
        if type(event) is not Picture or event.lcd in self._pictures or not event.lcd.strip("0?"):
            return
        lit, unprobed = bits(event.lcd)
        self._probed |= ~unprobed
        self._ever_lit |= lit
        self._ever_dark |= ~(lit | unprobed)
        if lit.bit_count() > bits(self.fullest)[0].bit_count():
            self.fullest = event.lcd
        if len(self._pictures) < _MOST_PICTURES:
            self._pictures.add(event.lcd)
            if not unprobed and not self._is_readable(event.lcd):
                self.garbled.append(event.lcd)

    @property
    def has_map(self) -> bool:
        return bool(self._mapped)

    @property
    def lit_nearly_all(self) -> bool:
        """Whether one picture was plainly the test of all segments."""
        judged = self._mapped & self._probed
        return (bits(self.fullest)[0] & judged).bit_count() >= 0.9 * judged.bit_count() > 0

    def never_lit(self) -> list[int]:
        return list(each_segment(self._mapped & self._probed & ~self._ever_lit))

    def never_dark(self) -> list[int]:
        return list(each_segment(self._mapped & self._probed & ~self._ever_dark))

    def spoilt_by(self, segment: int) -> str | None:
        """A picture that cannot be read, but could be if this segment were the other way."""
        for picture in self.garbled:
            mended = f"{bits(picture)[0] ^ 1 << segment:0{len(picture)}x}"[::-1]
            if self._is_readable(mended):
                return picture
        return None

    def bridged(self) -> Iterator[tuple[int, int]]:
        """Pairs of SEGs that changed alike throughout, and spoilt pictures by it."""
        width = self._panel.digits // self._panel.segs
        pictures = sorted(self._pictures)
        alike: dict[tuple[str, ...], list[int]] = {}
        for seg in range(self._panel.segs):
            alike.setdefault(tuple(each[seg * width : (seg + 1) * width] for each in pictures), []).append(
                seg
            )
        for values, segs in alike.items():
            shown = {value for value in values if value.strip("0?")}
            for pair in combinations(segs, 2) if shown else ():
                if self._spoils(pair) if self.has_map else len(shown) >= _VALUES_TO_BE_SURE:
                    yield pair

    def name(self, segment: int) -> str:
        return f"{self._panel.name(segment)} ({self._labels[segment]})"

    def _spoils(self, segs: tuple[int, int]) -> bool:
        width = self._panel.digits // self._panel.segs
        values = [f"{value:0{width}x}" for value in range(16**width)]
        return any(
            self._is_readable(picture[: seg * width] + value + picture[(seg + 1) * width :])
            for picture in self.garbled[:40]
            for seg in segs
            for value in values
            if picture[seg * width : (seg + 1) * width].strip("0") and picture != self.fullest
        )

    def _is_readable(self, picture: str) -> bool:
        if self._device.glass is None:
            return True
        screen, reader = self._device.glass.read(picture), self._device.reader()
        reader.see(0, screen)
        return (screen.all_on or not screen.unreadable) and reader.read().get("ready", True) is not None
