"""Merges passes over the same doings, each of which probed only some SEGs.

The passes start at different moments and their clocks differ a little, so each is laid against the ones
before it by the moments at which pictures change and keys go down.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import merge
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segbench.errors import InputError
from segbench.events import End, Event, Key, Line, Picture
from segbench.picture import differing

_SLACK_READINGS = 2.2  # two passes may see one change this many readings apart
_CLOCK_DRIFT = 0.03
_LEAST_PAIRED = 2 / 3
_MOST_SKIPPED = 12  # marks that one pass may have before the other begins


class _Mark(NamedTuple):
    t: float
    key: str  # empty for a change of picture
    lcd: str


class _Pair(NamedTuple):
    theirs: float
    ours: float
    is_key: bool


def _marks(events: Sequence[Event]) -> list[_Mark]:
    changes = [
        _Mark(now.t, "", now.lcd) for before, now in pairwise(_pictures(events)) if now.lcd != before.lcd
    ]
    return sorted(changes + [_Mark(x.t, x.key, "") for x in events if isinstance(x, Key) and x.down])


def _pictures(events: Sequence[Event]) -> list[Picture]:
    return [event for event in events if isinstance(event, Picture)]


def _pairs(ours: list[_Mark], theirs: list[_Mark], offset: float, slack: float) -> list[_Pair]:
    """Each of their marks that has a like one of ours at the time that the pairs before it predict."""
    times, pairs, free = [mark.t for mark in ours], list[_Pair](), 0
    for mark in theirs:
        due = mark.t + offset
        reach = slack + (_CLOCK_DRIFT * (mark.t - pairs[-1].theirs) if pairs else 0)
        near = [
            index
            for index in range(max(free, bisect_left(times, due - reach)), bisect_right(times, due + reach))
            if ours[index].key == mark.key and (mark.key or not differing(ours[index].lcd, mark.lcd))
        ]
        if near:
            index = min(near, key=lambda each: abs(times[each] - due))
            pairs.append(_Pair(mark.t, times[index], bool(mark.key)))
            offset, free = times[index] - mark.t, index + 1
    return pairs


def _line_up(pairs: list[_Pair], marks: Sequence[list[_Mark]]) -> bool:
    """Whether too many marks have pairs for it to be chance. Keys settle it, since every pass sees them."""
    keys = min(sum(bool(mark.key) for mark in each) for each in marks)
    if keys and sum(pair.is_key for pair in pairs) >= _LEAST_PAIRED * keys:
        return True
    fewer, more = sorted(map(len, marks))
    return len(pairs) >= max(min(2, more), _LEAST_PAIRED * fewer)


def _retimed(
    ours: Sequence[Event], theirs: Sequence[Event], slack: float, same_start: bool, path: Path
) -> list[Event]:
    marks = _marks(ours), _marks(theirs)
    pairs = _pairs(*marks, 0.0, slack)
    # Passes of one length whose changes fall together were cut from one recording, or triggered alike.
    alike = abs(ours[-1].t - theirs[-1].t) < slack and len(pairs) >= min(map(len, marks)) / 3
    if all(marks) and not same_start:
        firsts = [each[:_MOST_SKIPPED] for each in marks]
        offsets = sorted((a.t - b.t for a in firsts[0] for b in firsts[1] if a.key == b.key), key=abs)
        best = max((_pairs(*marks, offset, slack) for offset in offsets), key=len, default=[])
        if _line_up(best, marks) and len(best) >= len(pairs):
            pairs = best
        elif not alike:
            raise InputError(
                f"only {len(best)} of its {len(marks[1])} changes line up with the passes before it; "
                "each must record the same doings at the same pace. Probe a key in every pass, "
                "or trigger them alike and pass --same-start",
                path,
            )
    if not pairs:
        return list(theirs)
    their_times, our_times = np.array(pairs).T[:2]
    times = np.array([event.t for event in theirs])
    moved = np.maximum.accumulate(times + np.interp(times, their_times, our_times - their_times))
    return [replace(event, t=t) for event, t in zip(theirs, moved.tolist(), strict=True)]


def _overlaid(first: str, second: str) -> str:
    return "".join(b if a == "?" else a for a, b in zip(first, second, strict=True))


def _merged_pictures(passes: Sequence[Sequence[Event]], slack: float, path: Path) -> Iterator[Picture]:
    series = [_pictures(events) for events in passes]
    times = [[picture.t for picture in pictures] for pictures in series]
    changes = sorted(t for each in times for t in each[1:])
    moments = [min(each[0] for each in times), *changes, math.inf]
    shown = ""
    for came, went in pairwise(moments):
        if went - came <= slack / 2:
            continue  # one pass has changed and another is about to, so this would be a mixture
        parts = [
            pictures[max(0, bisect_right(each, came) - 1)].lcd
            for pictures, each, events in zip(series, times, passes, strict=True)
            if came <= events[-1].t and went >= each[0]
        ]
        if len(parts) == 2 and differing(*parts):
            raise InputError(
                f"it disagrees with an earlier pass about a SEG that both probed, at {came:.3f} s", path
            )
        lcd = _overlaid(parts[0], parts[-1])
        if lcd != shown:
            yield Picture(came, shown := lcd)


def _source(event: Event) -> tuple[type[Event], str]:
    return type(event), event.key if isinstance(event, Key) else event.line if isinstance(event, Line) else ""


def merge_passes(passes: Sequence[tuple[Path, list[Event]]], period: float, same_start: bool) -> list[Event]:
    """`period` is the time from one reading of the glass to the next. Each pass must end with `End`."""
    slack = _SLACK_READINGS * period
    merged = passes[0][1]
    for path, events in passes[1:]:
        theirs = _retimed(merged, events, slack, same_start, path)
        heard = {_source(event) for event in merged}
        merged = [
            *merge(
                _merged_pictures([merged, theirs], slack, path),
                [event for event in merged if not isinstance(event, Picture | End)],
                [event for event in theirs if _source(event) not in heard],
                key=lambda event: event.t,
            ),
            End(max(merged[-1].t, theirs[-1].t)),
        ]
    early = min(0.0, merged[0].t)
    return [replace(event, t=event.t - early) for event in merged]
