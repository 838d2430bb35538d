"""Merges passes over the same doings, each of which probed only some SEGs."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from segbench.capture.alignment import Mark, align, marks_of
from segbench.support.errors import InputError
from segbench.trace.events import End, Event, Key, Line, Picture
from segbench.trace.picture import differing

_SHORTEST_HELD = 1.5  # in readings: one pass may see a change a reading before another does

Recording = tuple[Path, list[Event]]  # the events end with `End`


def merge_passes(passes: Sequence[Recording], period: float, same_start: bool) -> list[Event]:
    """`period` is the time from one reading of the glass to the next."""
    placed, marks, doubt = [passes[0]], marks_of(passes[0][1]), 0.0
    for path, events in passes[1:]:
        try:
            clock = align(marks, marks_of(events), (passes[0][1][-1].t, events[-1].t), period, same_start)
        except InputError as error:
            raise InputError(error.cause, path) from None
        times = np.maximum.accumulate(clock(np.array([event.t for event in events]))).tolist()
        placed.append((path, [replace(event, t=t) for event, t in zip(events, times, strict=True)]))
        marks, doubt = _united(marks, marks_of(placed[-1][1]), period), max(doubt, clock.doubt)

    merged: list[Event] = list(_pictures(placed, _SHORTEST_HELD * period + doubt))
    for number, (_, events) in enumerate(placed):
        heard = {Picture, End, *(_source(event) for _, earlier in placed[:number] for event in earlier)}
        merged += [event for event in events if _source(event) not in heard]
    merged.sort(key=lambda event: event.t)
    merged.append(End(max(events[-1].t for _, events in placed)))
    early = min(0.0, merged[0].t)
    return [replace(event, t=event.t - early) for event in merged]


def _united(ours: list[Mark], theirs: list[Mark], period: float) -> list[Mark]:
    known = {(mark.key, round(mark.t / period) + near) for mark in ours for near in (-1, 0, 1)}
    return sorted(ours + [mark for mark in theirs if (mark.key, round(mark.t / period)) not in known])


def _source(event: Event) -> object:
    """A key, line or buzzer that several passes probed is taken from the first."""
    if isinstance(event, Key | Line):
        return type(event), event.key if isinstance(event, Key) else event.line
    return type(event)


def _pictures(passes: Sequence[Recording], shortest: float) -> Iterator[Picture]:
    """What lasts under `shortest` may be one pass's new picture with another's old one, so is left out."""
    series = [[event for event in events if isinstance(event, Picture)] for _, events in passes]
    times = [[picture.t for picture in pictures] for pictures in series]
    moments = [min(each[0] for each in times), *sorted(t for each in times for t in each[1:]), math.inf]
    shown = ""
    for came, went in pairwise(moments):
        if went - came < shortest:
            continue
        lcd = "?" * len(series[0][0].lcd)
        for (path, events), pictures, each in zip(passes, series, times, strict=True):
            if came <= events[-1].t and went - each[0] >= shortest:  # it was recording then
                part = pictures[max(0, bisect_right(each, came) - 1)].lcd
                if differing(lcd, part):
                    cause = f"it disagrees with an earlier pass about a SEG that both probed, at {came:.3f} s"
                    raise InputError(cause, path)
                lcd = "".join(new if old == "?" else old for old, new in zip(lcd, part, strict=True))
        if lcd != shown:
            yield Picture(came, shown := lcd)
