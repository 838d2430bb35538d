"""Keeps count of the time for which a camera could not see the glass."""

from segbench.device.device import Device
from segbench.observe.lcd.glass import GlassMap
from segbench.trace.events import Picture
from segbench.trace.probes import LONGEST_HIDDEN
from segbench.trace.trace_file import Trace

_CAUSES_GIVEN = 3


def why_unseen(trace: Trace, device: Device) -> str | None:
    """Why a camera's trace can earn no pass, whatever it shows."""
    stated, glass = trace.coverage.stated, device.glass
    if not (glass and stated.is_filmed):
        return None
    hidden = HiddenGlass(glass)
    for event in trace.events:
        if type(event) is Picture:
            if cause := hidden.why_lost(event.t):
                return cause
            hidden.see(event)
    return hidden.why_lost(trace.duration, is_the_end=True) or glass.why_off_glass(stated.off_glass)


class HiddenGlass:
    """Only the segments that the glass map uses count."""

    def __init__(self, glass: GlassMap) -> None:
        self._glass = glass
        self._first: Picture | None = None  # of the stretch that is still open
        self._seconds, self._was_seen = 0.0, False

    def see(self, picture: Picture) -> None:
        is_whole = self._glass.is_probed_in(picture.lcd)
        self._was_seen |= is_whole
        if not (is_whole or picture.changing):
            self._first = self._first or picture
        elif self._first:
            self._seconds += picture.t - self._first.t
            self._first = None

    def why_lost(self, t: float, is_the_end: bool = False) -> str | None:
        first = self._first
        if first is None or (t - first.t <= LONGEST_HIDDEN and (self._was_seen or not is_the_end)):
            return None
        names = self._glass.unknown_in(first.lcd)
        is_all = len(names) == len(self._glass.lamps) + len(self._glass.fields)
        what = (
            "the glass"
            if is_all
            else ", ".join(names[:_CAUSES_GIVEN]) + " and more" * bool(names[_CAUSES_GIVEN:])
        )
        return (
            f"{what} could not be seen from {first.t:.1f} s on; check the camera's view, and look for glare"
        )

    def remarks(self, t: float) -> list[str]:
        seconds = self._seconds + (t - self._first.t if self._first else 0)
        remark = (
            f"Some of the glass could not be seen for {seconds:.1f} s in all, and that play was not judged."
        )
        return [remark] * (seconds >= 0.05)
