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
_MOST_SKIPPED = 12  # marks that one pass may have before the other begins


class _Mark(NamedTuple):
    t: float
    key: str  # empty for a change of picture
    lcd: str


def _marks(events: Sequence[Event]) -> list[_Mark]:
    changes = [
        _Mark(now.t, "", now.lcd) for before, now in pairwise(_pictures(events)) if now.lcd != before.lcd
    ]
    return sorted(changes + [_Mark(x.t, x.key, "") for x in events if isinstance(x, Key) and x.down])


def _pictures(events: Sequence[Event]) -> list[Picture]:
    return [event for event in events if isinstance(event, Picture)]


def _pairs(ours: list[_Mark], theirs: list[_Mark], offset: float, slack: float) -> list[tuple[float, float]]:
    """Each of their marks that has a like one of ours at the time that the pairs before it predict."""
    times, pairs, free = [mark.t for mark in ours], list[tuple[float, float]](), 0
    for mark in theirs:
        due = mark.t + offset
        reach = slack + (_CLOCK_DRIFT * (mark.t - pairs[-1][0]) if pairs else 0)
        near = [
            index
            for index in range(max(free, bisect_left(times, due - reach)), bisect_right(times, due + reach))
            if ours[index].key == mark.key and (mark.key or not differing(ours[index].lcd, mark.lcd))
        ]
        if near:
            index = min(near, key=lambda each: abs(times[each] - due))
            pairs.append((mark.t, times[index]))
            offset, free = times[index] - mark.t, index + 1
    return pairs


def _retimed(ours: Sequence[Event], theirs: Sequence[Event], slack: float, path: Path) -> list[Event]:
    marks = _marks(ours), _marks(theirs)
    if not all(marks):
        return list(theirs)
    offsets = [
        a.t - b.t for a in marks[0][:_MOST_SKIPPED] for b in marks[1][:_MOST_SKIPPED] if a.key == b.key
    ]
    # Of two that fit as well, the one in which the passes began more nearly together.
    tries = (_pairs(*marks, offset, slack) for offset in sorted(offsets, key=abs))
    pairs = max(tries, key=len, default=[])
    fewer = min(map(len, marks))
    together = bool(pairs) and abs(pairs[0][0] - pairs[0][1]) <= slack
    if len(pairs) < (1 if together or fewer == 1 else max(2, fewer / 2)):
        raise InputError(
            f"only {len(pairs)} of its {len(marks[1])} changes line up with those of the passes before it; "
            "each pass must record the same doings at the same pace",
            path,
        )
    their_times, our_times = np.array(pairs).T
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
        if (
            went - came <= slack / 2
            and any(came in each for each in times)
            and not all(came in x for x in times)
        ):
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


def merge_passes(passes: Sequence[tuple[Path, list[Event]]], period: float) -> list[Event]:
    """`period` is the time from one reading of the glass to the next. Each pass must end with `End`."""
    slack = _SLACK_READINGS * period
    merged = passes[0][1]
    for path, events in passes[1:]:
        theirs = _retimed(merged, events, slack, path)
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
