"""Cuts the buzzer's tones into effects at the cues, and finds the usual form of each."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from segbench.jobs.learn.guided.cues import Cue
from segbench.observe.sound.sound_map import Effect, Note, same_pitch
from segbench.trace.events import Tone

LONGEST_REST = 0.6
_REACH = 0.2  # between a sound and the picture that goes with it
PICTURE_LAG = 0.04  # a picture is reported only once it has held for two scans


class Take(NamedTuple):
    effect: Effect
    whole: bool  # False if the next effect cut it off


def takes_of(tones: Sequence[Tone], cues: Sequence[Cue]) -> dict[str, list[Take]]:
    times = [tone.t for tone in tones]
    starts: dict[int, str | None] = {}
    for cue in cues:
        due = cue.t - PICTURE_LAG
        within_reach = range(bisect_left(times, due - _REACH), bisect_right(times, due + _REACH))
        near = [n for n in within_reach if tones[n].tone]
        from_silence = [n for n in near if n == 0 or not tones[n - 1].tone]
        if choice := from_silence or (near if cue.effect else []):
            first = min(choice, key=lambda n: abs(times[n] - due))
            starts[first] = starts.get(first) or cue.effect
    takes: dict[str, list[Take]] = {}
    for first, following in pairwise([*sorted(starts), len(tones)]):
        notes, last = [], first
        for last in range(first, min(following, len(tones) - 1)):
            seconds = times[last + 1] - times[last]
            if not tones[last].tone and (seconds > LONGEST_REST or last + 1 == following):
                break
            notes.append(Note(tones[last].tone, seconds))
        if (name := starts[first]) and notes:
            whole = not tones[last].tone or (last + 2 == len(tones) and not tones[-1].tone)
            takes.setdefault(name, []).append(Take(Effect(notes, tones[first].noise), whole))
    return takes


def usual_form(takes: Sequence[Take]) -> tuple[Effect, int]:
    """Also gives how many takes agree on it."""
    effects = [take.effect for take in takes if take.whole] or [take.effect for take in takes]
    groups: list[list[Effect]] = []
    for effect in effects:
        if group := next((group for group in groups if are_alike(group[0], effect)), None):
            group.append(effect)
        else:
            groups.append([effect])
    group = max(groups, key=len)
    notes = [
        Note(median(note.hz for note in same), median(note.seconds for note in same))
        for same in zip(*(effect.notes for effect in group), strict=True)
    ]
    return Effect(notes, group[0].noise), len(group)


def are_alike(one: Effect, other: Effect) -> bool:
    return (one.noise, len(one.notes)) == (other.noise, len(other.notes)) and all(
        same_pitch(b.hz, a.hz) and abs(a.seconds - b.seconds) <= 0.05 * a.seconds + 0.004
        for a, b in zip(one.notes, other.notes, strict=True)
    )
