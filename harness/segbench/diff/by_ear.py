"""Compares the tones of two traces when a microphone heard either. Only long, clear notes can differ."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from statistics import median
from typing import NamedTuple

from segbench.diff.align import Mismatch
from segbench.diff.clock_ratio import HIGHEST_RATIO, LOWEST_RATIO
from segbench.observe.sound.by_ear import CLEAR
from segbench.observe.sound.sound_map import same_pitch
from segbench.render.channels import Pitch, Series

_SLACK, _DRIFT, _LONGEST_REST = 0.06, 0.04, 0.3
_MAX_COMPARED = 8  # notes after each input, for the ratio
_MAX_VOTES = 512

Marks = tuple[Sequence[float], Sequence[float]]


class _Note(NamedTuple):
    after: float  # since the input before it
    seconds: float
    pitch: Pitch


def _clear_notes(tones: Series, start: float, end: float) -> Iterator[_Note]:
    for place in range(tones.count_until(start), min(tones.count_until(end), len(tones.times) - 1)):
        seconds = tones.times[place + 1] - tones.times[place]
        if tones.values[place].hz and seconds >= CLEAR and not _is_amid_doubt(tones, place, place + 1):
            yield _Note(tones.times[place] - start, seconds, tones.values[place])


def _brief_runs(tones: Series, start: float, end: float) -> Iterator[_Note]:
    """Notes that are too brief to compare, but together too long to miss. They count as noise does."""
    places = range(tones.count_until(start), min(tones.count_until(end), len(tones.times) - 1))
    for is_brief, run in groupby(
        places, lambda n: tones.values[n].hz and tones.times[n + 1] - tones.times[n] < CLEAR
    ):
        first, last = (both := list(run))[0], both[-1] + 1
        seconds = tones.times[last] - tones.times[first]
        if is_brief and seconds >= 2 * CLEAR and not _is_amid_doubt(tones, first, last):
            yield _Note(tones.times[first] - start, seconds, tones.values[first]._replace(noise=True))


def _is_amid_doubt(tones: Series, first: int, end: int) -> bool:
    """A voice can pass for a note, but only next to unclear sound."""
    return any(each.unclear for each in tones.values[max(0, first - 1) : end + 1])


def why_too_unclear(a: Series, b: Series) -> str | None:
    """A dead buzzer in a loud room differs from nothing."""
    for ours, theirs in ((a, b), (b, a)):
        heard, due = (len(list(_clear_notes(each, -math.inf, math.inf))) for each in (ours, theirs))
        if 2 * heard < due and any(each.unclear for each in ours.values):
            return (
                f"the microphone heard only {heard} clear notes where the other trace has {due}; "
                "quieten the room, or put it nearer to the buzzer"
            )
    return None


def heard_ratio(tones: tuple[Series, Series], marks: Marks, timing: float) -> float | None:
    """A's pitch over B's: the commonest among notes that come at the time which it implies."""
    votes: list[float] = []
    for spans in zip(*map(pairwise, marks), strict=False):
        a, b = (
            list(_clear_notes(each, *span))[:_MAX_COMPARED] for each, span in zip(tones, spans, strict=True)
        )
        votes += [
            ratio
            for x in a
            for y in b
            if LOWEST_RATIO <= (ratio := x.pitch.hz / y.pitch.hz) <= HIGHEST_RATIO
            and abs(y.after - x.after * ratio) <= _SLACK + timing + _DRIFT * y.after
        ]
    votes = votes[:_MAX_VOTES]
    agreeing = max(
        ([each for each in votes if same_pitch(each, vote)] for vote in votes), key=len, default=[]
    )
    return median(agreeing) if len(agreeing) > 1 else None


def first_unheard(
    tones: tuple[Series, Series], marks: Marks, ratio: float, pitch: float | None, timing: float
) -> tuple[Mismatch, bool] | None:
    """The first note that the other trace surely lacks, and whether no beep in the room explains it."""
    lone, lead = None, 0.0
    for spans in zip(*map(pairwise, marks), strict=False):
        # A tune that runs on through an input is out of step if that input came sooner in one trace.
        if not any(_was_sounding(each, span[0]) for each, span in zip(tones, spans, strict=True)):
            lead = 0.0
        is_in_step = abs(lead) <= _SLACK / 2
        lead += (spans[0][1] - spans[0][0]) * ratio - (spans[1][1] - spans[1][0])
        if not is_in_step:
            continue
        found: list[tuple[Mismatch, bool]] = []
        for ours, theirs, scale in ((0, 1, ratio), (1, 0, 1 / ratio)):
            (start, end), (other_start, other_end) = spans[ours], spans[theirs]
            for note in chain(_clear_notes(tones[ours], start, end), _brief_runs(tones[ours], start, end)):
                due, slack = other_start + note.after * scale, _SLACK + timing + _DRIFT * note.after
                first, last = due - slack, due + note.seconds * scale + slack
                hz = pitch and note.pitch.hz * (pitch if ours else 1 / pitch)
                if last < other_end and not _may_have(tones[theirs], first, last, note.pitch, hz):
                    into = CLEAR / 2
                    times = start + note.after + into, due + into * scale
                    found.append((Mismatch(times[ours], times[theirs]), note.pitch.acoustic))
        if found:
            at, may_be_the_room = min(found, key=lambda each: each[0].t_a)
            if found[1:] or not may_be_the_room:
                return at, True
            lone = lone or (at, False)
    return lone


def _was_sounding(tones: Series, t: float) -> bool:
    recent = tones.values[max(0, tones.count_until(t - _LONGEST_REST) - 1) : tones.count_until(t)]
    return any(each.hz or each.unclear for each in recent)


def _may_have(tones: Series, start: float, end: float, pitch: Pitch, hz: float | None) -> bool:
    """The rate of noise is not relied on, nor any pitch if the clocks are unknown."""
    return any(
        each.unclear or (each.hz and (pitch.noise or each.noise or not hz or same_pitch(each.hz, hz)))
        for each in tones.values[max(0, tones.count_until(start) - 1) : tones.count_until(end)]
    )
