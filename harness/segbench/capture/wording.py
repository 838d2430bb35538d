"""Quantities, drives and lists of channels as a person reads them."""

import math
from collections.abc import Iterable

from segbench.support.quantities import counted
from segbench_fixtures.captures.model import Channel
from segbench_fixtures.lcd.drive import Drive

_MAX_NAMED = 8
_PREFIXES = {-4: "p", -3: "n", -2: "µ", -1: "m", 0: "", 1: "k", 2: "M", 3: "G"}  # by power of 1000
_THRESHOLDS = {"middle": "in the middle", "high": "near the top rail", "low": "near the bottom rail"}
_DEAD_PLACES = {
    "each-scan": "between scans",
    "after-low": "after each scan that selects low",
    "after-high": "after each scan that selects high",
}


def drive_text(drive: Drive) -> str:
    if drive.size == 1:
        return f"1 COM, static, {1 / drive.scan:.1f} Hz"
    coms = counted(drive.size, "COM") + f" ({drive.coms} probed)" * (drive.coms < drive.size)
    dead = f", {drive.dead * 1000:.3g} ms dead {_DEAD_PLACES[drive.dead_after]}" * drive.has_dead_interval
    if drive.seg_view == "analog":
        view = "analog"
    elif drive.sensing.view == "analog":
        view = f"analog COMs, and one-bit SEGs with their threshold {_THRESHOLDS[drive.seg_view]}"
    else:
        view = f"one bit, threshold {_THRESHOLDS[drive.sensing.view]}"
    return f"{coms}, type {drive.type}, {1 / drive.scan:.1f} Hz{dead}; {view}"


def names(channels: Iterable[Channel]) -> str:
    every = [channel.name for channel in channels]
    return ", ".join(every if len(every) <= _MAX_NAMED else [*every[:2], "…", every[-1]])


def with_prefix(value: float, unit: str, digits: int = 4) -> str:
    value = float(f"{value:.{digits}g}")  # first, or 999.99 Hz would round to 1000 Hz and not 1 kHz
    power = math.floor(math.log10(value) / 3) if value > 0 else 0
    power = min(max(_PREFIXES), max(min(_PREFIXES), power))
    return f"{value / 1000**power:.{digits}g} {_PREFIXES[power]}{unit}"
