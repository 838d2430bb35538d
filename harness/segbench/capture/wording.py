"""Quantities and lists of channels as a person reads them."""

import math
from collections.abc import Iterable

from segbench_fixtures.captures.model import Channel

_MOST_NAMED = 8
_PREFIXES = {-4: "p", -3: "n", -2: "µ", -1: "m", 0: "", 1: "k", 2: "M", 3: "G"}  # by power of 1000


def names(channels: Iterable[Channel]) -> str:
    every = [channel.name for channel in channels]
    return ", ".join(every if len(every) <= _MOST_NAMED else [*every[:2], "…", every[-1]])


def with_prefix(value: float, unit: str, digits: int = 4) -> str:
    value = float(f"{value:.{digits}g}")  # first, or 999.99 Hz would round to 1000 Hz and not 1 kHz
    power = math.floor(math.log10(value) / 3) if value > 0 else 0
    power = min(max(_PREFIXES), max(min(_PREFIXES), power))
    return f"{value / 1000**power:.{digits}g} {_PREFIXES[power]}{unit}"
