"""Records the buzzer, cuts its tones into effects at the cues, and finds the usual form of each."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random
from statistics import median
from typing import NamedTuple

from segbench.dut.session import Session
from segbench.jobs.learn.guided.watcher import UnitWatcher
from segbench.observe.sound.by_ear import BLUR
from segbench.observe.sound.listener import heard_in
from segbench.observe.sound.sound_map import Effect, Heard, Note, SoundMap, same_pitch
from segbench.trace.events import Event, Tone

_LONGEST_REST, _LONGEST_TUNE = 0.6, 10.0
_REACH = 0.2  # between a sound and the picture that goes with it
PICTURE_LAG = 0.04  # a picture is reported only once it has held for two scans


class Cue(NamedTuple):
    """A moment at which an effect is due."""

    t: float
    effect: str | None  # None where a sound may well begin, but the manual does not say which


class LearnedSounds(NamedTuple):
    effects: SoundMap
    clock: float = 1.0  # the unit's, as a share of nominal
    remarks: Sequence[str] = ()


class SoundRecorder:
    """What a `Learner` works with to learn sounds: it keeps the tones, and the learner adds the `cues`."""

    def __init__(self, session: Session, names: Sequence[str], seed: int) -> None:
        self.session, self._names = session, names
        self.watcher = UnitWatcher(session, Random(seed))
        self.watcher.read_with(session.device.glass, session.device.reader)
        self.cues: list[Cue] = []
        self.tones: list[Tone] = []
        session.listen(self._hear)

    @property
    def is_silent(self) -> bool:
        """No note has been heard yet."""
        return not any(each.tone for each in self.tones)

    def effects(self, rare: Sequence[str] = ()) -> SoundMap:
        """Those that were heard the same twice, or once if they are `rare`."""
        timing = self.session.target.probed.timing
        lead = (timing.get("display", 0) - timing.get("sound", 0)) / 2  # a camera's pictures come later
        takes = _takes_of(self.tones, [cue._replace(t=cue.t - lead) for cue in self.cues])
        forms = {name: _usual_form(takes[name]) for name in self._names if name in takes}
        return {name: effect for name, (effect, agreeing) in forms.items() if agreeing > 1 or name in rare}

    def heard(self, effects: SoundMap, since: float = 0.0) -> list[Heard]:
        """The tones, as a listener with that map would hear them."""
        return heard_in(self.tones[bisect_left(self.tones, since, key=lambda tone: tone.t) :], effects)

    def wait_for_silence(self) -> None:
        session, deadline = self.session, self.session.time + _LONGEST_TUNE
        while self.tones and session.time < deadline:
            if not self.tones[-1].tone and session.time - self.tones[-1].t > _LONGEST_REST:
                return
            session.wait(_LONGEST_REST / 2)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Tone):
            self.tones.append(event)


class Take(NamedTuple):
    """One hearing of an effect."""

    effect: Effect
    whole: bool  # False if the next effect cut it off


def _takes_of(tones: Sequence[Tone], cues: Sequence[Cue]) -> dict[str, list[Take]]:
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
            if not tones[last].tone and (seconds > _LONGEST_REST or last + 1 == following):
                break
            notes.append(Note(tones[last].tone, seconds))
        since = max(0, bisect_left(times, times[first] - _LONGEST_REST / 4) - 1)  # it may have begun unheard
        is_clear = not any(each.unclear for each in tones[since : last + 1])
        if (name := starts[first]) and notes and is_clear:
            whole = not tones[last].tone or (last + 2 == len(tones) and not tones[-1].tone)
            takes.setdefault(name, []).append(
                Take(Effect(notes, tones[first].noise, acoustic=tones[first].acoustic), whole)
            )
    return takes


def _usual_form(takes: Sequence[Take]) -> tuple[Effect, int]:
    """The median notes of the commonest form, and how many takes have that form."""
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
    return replace(group[0], notes=notes), len(group)


def are_alike(one: Effect, other: Effect) -> bool:
    slack = 2 * BLUR if one.acoustic else 0.004
    return (one.noise, len(one.notes)) == (other.noise, len(other.notes)) and all(
        same_pitch(b.hz, a.hz) and abs(a.seconds - b.seconds) <= 0.05 * a.seconds + slack
        for a, b in zip(one.notes, other.notes, strict=True)
    )
