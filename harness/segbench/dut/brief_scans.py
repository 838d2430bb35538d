"""Finds segments that go and come back too soon for the emulator to report a picture."""

from collections.abc import Callable

from segbench.emulation.target import EmulatorTarget

_LOOKS_A_SCAN = 1.1  # so that none falls between two looks


class BriefScans:
    """Lets time pass through `look`. `found` is given the settled picture with just those segments changed.

    Other segments of such a scan are on their way to the next picture, and may spell any nonsense.
    """

    def __init__(
        self,
        target: EmulatorTarget,
        look: Callable[[float], bool],
        settled: Callable[[], str],
        found: Callable[[float, str], None],
    ) -> None:
        self._target, self._look, self._settled, self._found = target, look, settled, found
        self._step = 1 / (_LOOKS_A_SCAN * target.unit.board.lcd.frame_hz)
        self._picture, self._gone, self._since = "", 0, 0.0
        self._note_scan()

    def look(self, seconds: float) -> bool:
        has_more = self._look(min(seconds, self._step))
        self._note_scan()
        return has_more

    def _note_scan(self) -> None:
        picture, scan = self._settled(), self._target.board.chip.last_scan
        if not (picture and scan):
            return
        gone = int(picture, 16) ^ int(scan, 16)
        if picture == self._picture and (back := self._gone & ~gone):
            self._found(self._since, f"{int(picture, 16) ^ back:0{len(picture)}x}")
        if gone != self._gone:
            self._since = self._target.time
        self._picture, self._gone = picture, gone
