"""Lays a trace's pictures on a steady run of scans, so that decoding stamps them as the trace did."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from segbench_fixtures.waveforms.lcd_drive import Showing

SETTLING_SCANS = 2  # a trace stamps a picture at the end of the second scan that held it
SHORTEST_OFF_SCANS = 8  # a trace does not say whether a blank glass was driven; one that is soon over was
_LONGEST_DELAY_SCANS = 4


@dataclass(frozen=True)
class Schedule:
    showings: list[Showing]
    settled: float  # when the last picture has been on show for long enough to decode
    too_brief: int  # the pictures that got fewer than two scans


def schedule(
    pictures: Sequence[tuple[float, bytes]], power_cuts: Sequence[float], end: float, frame_hz: float
) -> Schedule:
    showings: list[Showing] = []
    too_brief = 0
    for index, (t, lit) in enumerate(pictures):
        start = t - SETTLING_SCANS / frame_hz
        gone = pictures[index + 1][0] if index + 1 < len(pictures) else end
        cut = bisect_left(power_cuts, pictures[index - 1][0] if index else 0) < bisect_left(power_cuts, gone)
        off = not any(lit) and (cut or round((gone - t) * frame_hz) >= SHORTEST_OFF_SCANS)
        if not showings:
            late = max(0, math.ceil(-start * frame_hz - 1e-3))  # no file format starts before 0
            showings.append(Showing(max(0, start + late / frame_hz), 0, None if off else lit))
            continue
        origin, before, lit_before = showings[-1]
        nearest = round((start - origin) * frame_hz)
        # Rounding must not cost the picture before this one a scan that it had in the trace.
        owed = min(SETTLING_SCANS, round((t - pictures[index - 1][0]) * frame_hz))
        scan = max(nearest, before, min(before + owed, nearest + _LONGEST_DELAY_SCANS))
        too_brief += scan - before < SETTLING_SCANS
        if lit_before is None:  # the drive starts afresh, so it can start at just the right time
            origin, scan = max(start, origin + (before + owed) / frame_hz), 0
        showings.append(Showing(origin, scan, None if off else lit))
    last = showings[-1]
    return Schedule(showings, last.origin + (last.scan + SETTLING_SCANS + 1) / frame_hz, too_brief)
