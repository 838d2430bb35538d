"""Puts what was read on the probed pins in its place in a picture."""

from collections.abc import Collection, Mapping, Sequence

from segbench.trace.events import Picture
from segbench.trace.picture import Panel, masked
from segbench_fixtures.captures.model import Channel
from segbench_fixtures.lcd.locking import Lock
from segbench_fixtures.serial_fixture.pictures import digits_a_seg, seg_digits


class PinPlacement:
    def __init__(self, lock: Lock, coms: Sequence[int], segs: Mapping[int, Channel]) -> None:
        """`coms` has the number of each of the lock's."""
        self._columns = {seg: lock.segs.index(channel) for seg, channel in segs.items()}
        self._by_number = [
            sum(1 << number for place, number in enumerate(coms) if byte >> place & 1) for byte in range(256)
        ]

    def picture(self, lit: bytes, unknown: Collection[int], panel: Panel) -> str:
        """A COM that is not probed has 0 for its bit."""
        digits = ["?" * digits_a_seg(panel.coms)] * panel.segs
        for seg, column in self._columns.items():
            if column not in unknown:
                digits[seg] = seg_digits(self._by_number[lit[column]], panel.coms)
        return "".join(digits)


def without_unprobed_coms(picture: Picture, coms: Collection[int], panel: Panel) -> Picture:
    """A digit is known only if all its COMs are. What the others showed is kept beside it."""
    if len(coms) == panel.coms:
        return picture
    width = digits_a_seg(panel.coms)
    unknown = {com // 4 for com in range(panel.coms) if com not in coms}
    lcd = masked(picture.lcd, {place for place in range(panel.digits) if place % width in unknown})
    return Picture(picture.t, lcd, picture.lcd)
