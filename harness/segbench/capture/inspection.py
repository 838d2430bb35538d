"""What is in a capture: its channels' figures, and whether some of them drive a glass."""

import math
from dataclasses import dataclass
from typing import Any

from segbench.capture.findings import drive_json, drive_lines
from segbench.capture.one_pass import lock_on_roles
from segbench.capture.options import DecodeOptions
from segbench.capture.roles import Roles, assign_roles
from segbench.capture.wording import names, with_prefix
from segbench.support.errors import InputError
from segbench.support.progress import Progress
from segbench.support.quantities import counted
from segbench_fixtures.captures.model import Capture, Channel
from segbench_fixtures.captures.survey import ChannelSurvey, Survey, survey
from segbench_fixtures.errors import CaptureError
from segbench_fixtures.lcd.locking import Lock


@dataclass(frozen=True)
class Inspection:
    """What `inspect` says of one capture."""

    capture: Capture
    survey: Survey
    lock: Lock | None
    why_no_lock: str

    @property
    def length(self) -> float:
        """In seconds, or in samples if the capture is not timed."""
        return self.survey.end - self.survey.start

    def role(self, channel: Channel) -> str | None:
        if self.lock and channel in self.lock.coms:
            return "COM"
        return "SEG" if self.lock and channel in self.lock.following else None

    def json(self) -> dict[str, Any]:
        timed = self.capture.timed
        return {
            "path": str(self.capture.path),
            "format": self.capture.format,
            "start": self.survey.start if timed else None,
            "duration": self.length if timed else None,
            "sample_rate": self.capture.sample_rate,
            "samples": None if timed else round(self.length),
            "channels": [self._channel_json(each) for each in self.survey.channels],
            "remarks": list(self.capture.remarks),
            "coms": [channel.name for channel in self.lock.coms] if self.lock else [],
            "drive": drive_json(self.lock) if self.lock else None,
        }

    def _channel_json(self, each: ChannelSurvey) -> dict[str, Any]:
        levels: dict[str, Any] = {"high": self._share_high(each)}
        if each.channel.analog:
            lowest, highest = (None if math.isnan(x) else x for x in (each.lowest, each.highest))
            levels = {"min": lowest, "max": highest, "levels": each.levels}
        return {
            "name": each.channel.name,
            "kind": each.channel.kind,
            "edges": each.edges,
            "frequency": each.frequency if self.capture.timed else None,
            **levels,
            "looks_like": self.role(each.channel),
        }

    def _share_high(self, each: ChannelSurvey) -> float | None:
        return min(1.0, max(0.0, each.seconds_high / self.length)) if self.length else None

    def _levels_text(self, each: ChannelSurvey) -> str:
        if not each.channel.analog:
            return "" if (share := self._share_high(each)) is None else f"high {share:.0%}"
        if math.isnan(each.lowest):
            return "no data"
        extremes = f"{each.lowest:.3g} to {each.highest:.3g} V"
        resting = " ".join(f"{round(level, 2):z.3g}" for level in each.levels)
        return f"{extremes}, resting at {resting}" if resting else extremes

    def text(self) -> str:
        capture = self.capture
        extent = (
            with_prefix(self.length, "s")
            if capture.timed
            else f"{self.length:,.0f} samples at no stated rate"
        )
        rate = f" at {with_prefix(capture.sample_rate, 'Hz', 6)}" if capture.sample_rate else ""
        rows = [("channel", "kind", "edges", "frequency", "levels", "looks like")] + [
            (
                each.channel.name,
                each.channel.kind,
                f"{each.edges:,}",
                with_prefix(each.frequency, "Hz", 3) if each.frequency and capture.timed else "-",
                self._levels_text(each),
                self.role(each.channel) or "",
            )
            for each in self.survey.channels
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        channels = counted(len(capture.channels), "channel")
        lines = [f"{capture.path}: {capture.format}, {channels}, {extent}{rate}"]
        for row in rows:
            cells = (f"{cell:{side}{width}}" for cell, side, width in zip(row, "<<>><<", widths, strict=True))
            lines.append(f"  {'  '.join(cells)}".rstrip())
        lines += capture.remarks
        if self.lock:
            return "\n".join([*lines, f"COMs: {names(self.lock.coms)}", *drive_lines(self.lock)])
        return "\n".join([*lines, f"No channels look like COMs: {self.why_no_lock}"])


def inspect_capture(capture: Capture, progress: Progress) -> Inspection:
    surveyed = survey(capture, lambda done: progress("Reading", done))
    options = DecodeOptions()
    try:
        named = assign_roles(capture.channels, options, None, None)
    except InputError:
        named = Roles()
    why = ""
    # Names may mislead, and this is where people come to find that out.
    for roles in (named, Roles()) if named.coms else (named,):
        try:
            return Inspection(capture, surveyed, lock_on_roles(capture, roles, options, progress), "")
        except CaptureError as error:
            why = why or error.cause.removeprefix("found no LCD drive: ")
    return Inspection(capture, surveyed, None, why)
