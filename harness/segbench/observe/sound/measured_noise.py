"""Names an effect of noise whose notes were worked out from a buzzer's edges.

No one note can be counted on, so the effect is matched as a whole. A hearing that the decoder may have
spoilt is doubtful, until it has come often enough to be believed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from segbench.observe.sound.mishearing import (
    BLUR,
    BRIEF,
    Repeats,
    is_clear,
    is_faint,
    is_foreign,
    is_multiple,
)
from segbench.observe.sound.sound_map import (
    LENGTH_TOLERANCE,
    UNKNOWN,
    Effect,
    Heard,
    Note,
    SoundMap,
    same_pitch,
)
from segbench.trace.events import Tone

_MIN_AGREEMENT = 0.4  # of the time that it sounded, so one of two notes may be misheard
_NEAR_TIE = 0.8
_MAX_NOTES = 256  # so that no unit can make memory grow


def _spans(effect: Effect) -> Iterator[tuple[float, float, float]]:
    """The start, end and rate of each note but the rests, at the nominal clock."""
    start = 0.0
    for hz, seconds in effect.notes:
        if hz:
            yield start, start + seconds, hz
        start += seconds


@dataclass
class _Fit:
    name: str
    effect: Effect
    clock: float
    agreed: float = 0.0  # seconds in which the rate was this effect's

    @property
    def length(self) -> float:
        return sum(note.seconds for note in self.effect.notes) / self.clock

    @property
    def least_whole_length(self) -> float:
        last = self.effect.notes[-1]
        faint = last.seconds if is_faint(last) else 0.0
        return (self.length - faint / self.clock) * (1 - LENGTH_TOLERANCE) - BLUR

    def rates_near(self, elapsed: float) -> list[float]:
        return [
            hz * self.clock
            for start, end, hz in _spans(self.effect)
            if start / self.clock - BRIEF <= elapsed <= end / self.clock + BLUR
        ]

    def has_rate(self, hz: float) -> bool:
        return any(same_pitch(hz, note.hz * self.clock) for note in self.effect.notes)

    def odd_notes(self, notes: Sequence[tuple[float, Note]]) -> list[Note]:
        """Those that are neither the effect's, nor one of the usual ways to mishear it."""
        opening = self.effect.notes[0].hz * self.clock
        if sum(same_pitch(note.hz, opening) for _, note in notes) > 1:  # it may have broken in on itself
            notes = [(start, note) for start, note in notes if not self.has_rate(note.hz)]
        return [note for start, note in notes if not self._explains(start, note)]

    def _explains(self, start: float, heard: Note) -> bool:
        if start > self.length - BLUR and not is_clear(heard):  # whatever comes next, half heard
            return True
        middle = start + heard.seconds / 2
        if any(same_pitch(heard.hz, hz) for hz in self.rates_near(middle)):
            return True
        return any(
            is_multiple(heard.hz, hz * self.clock)
            and (heard.seconds < BRIEF or is_faint(Note(hz, end - due)))
            for due, end, hz in _spans(self.effect)
            if due - BLUR / 3 <= middle * self.clock <= end + BLUR / 3
        )


class MeasuredNoise:
    """One effect, from its first tone on."""

    def __init__(self, effects: SoundMap, start: float, rate: float) -> None:
        self._effects = {name: effect for name, effect in effects.items() if effect.noise}
        self.start, self._rate = start, rate
        self._changed = self._sounded = 0.0  # since the start; in a rest, `_changed` is the noise's end
        self._notes: list[tuple[float, Note]] = []  # each with its start
        self._fits: list[_Fit] = []

    def takes(self, tone: Tone) -> bool:
        """False if the tone begins another effect."""
        elapsed = tone.t - self.start
        if self._rate:
            self._end_note(elapsed)
        if tone.tone:
            if not tone.noise or not self._goes_on(elapsed, tone.tone):
                return False
            self._changed = elapsed
        self._rate = tone.tone
        return True

    def is_over(self, now: float) -> bool:
        if self._rate:
            return False
        fits, elapsed = self._best_fits(), now - self.start
        played_out = bool(fits) and all(self._changed > fit.length - BLUR / 2 for fit in fits)
        return played_out or elapsed - self._changed > self._longest_rest()

    @property
    def end(self) -> float:
        return self.start + self._changed

    def heard(self, repeats: Repeats) -> Heard:
        notes, start = [note for _, note in self._notes], self.start
        other = Heard(start, UNKNOWN, False)
        if is_foreign(notes, self._effects.values()):
            return other
        best = self._best_fits()
        whole = [fit for fit in best if self._changed >= fit.least_whole_length]
        fits = whole or best
        names = frozenset(fit.name for fit in fits)
        likeliest = Heard(start, UNKNOWN, False, names)
        odd = min((fit.odd_notes(self._notes) for fit in fits), key=len, default=[])
        if self._sounded < BRIEF and not whole:
            likeliest = Heard(start, UNKNOWN, False, frozenset(self._effects))
        elif odd:
            likeliest = other
        # One note that was cut short could be anything.
        elif whole or any(len({note.hz for note in notes if fit.has_rate(note.hz)}) > 1 for fit in fits):
            if len(names) > 1:
                return likeliest
            repeats.heard_surely(fits[0].name)
            return Heard(start, fits[0].name, bool(whole), names, fits[0].clock)
        longest = max(odd or notes, key=lambda note: note.seconds)
        is_believed = repeats.confirm(longest.hz, names if odd else frozenset(self._effects))
        return likeliest if is_believed else Heard.in_doubt(start)

    def _end_note(self, end: float) -> None:
        """Credits each effect that has this rate at this time, at some clock."""
        start, self._changed = self._changed, end
        self._sounded += end - start
        if len(self._notes) < _MAX_NOTES:
            self._notes.append((start, Note(self._rate, end - start)))
        for name, effect in self._effects.items():
            for due, until, hz in _spans(effect):
                clock = self._rate / hz
                overlap = min(end, until / clock) - max(start, due / clock)
                if overlap > 0 and effect.clocks[0] <= clock <= effect.clocks[1]:
                    self._fit(name, clock).agreed += overlap

    def _fit(self, name: str, clock: float) -> _Fit:
        for fit in self._fits:
            if fit.name == name and same_pitch(clock, fit.clock):
                return fit
        self._fits.append(_Fit(name, self._effects[name], clock))
        return self._fits[-1]

    def _best_fits(self) -> list[_Fit]:
        fits = [fit for fit in self._fits if self._changed <= fit.length * (1 + LENGTH_TOLERANCE) + BRIEF]
        least = max([_MIN_AGREEMENT * self._sounded, *(_NEAR_TIE * fit.agreed for fit in fits)])
        return [fit for fit in fits if fit.agreed >= least]

    def _goes_on(self, elapsed: float, rate: float) -> bool:
        rest = elapsed - self._changed
        if rest > self._longest_rest():
            return False
        fits = self._best_fits() if self._sounded >= BRIEF else []
        due = [hz for fit in fits for hz in fit.rates_near(elapsed)]
        if any(same_pitch(rate, hz) for hz in due):
            return True
        openings = (effect.notes[0].hz * fit.clock for effect in self._effects.values() for fit in fits)
        return not any(same_pitch(rate, hz) for hz in openings) and (rest < BRIEF or bool(due) or not fits)

    def _longest_rest(self) -> float:
        effects = self._effects.values()
        rests = (note.seconds / each.clocks[0] for each in effects for note in each.notes if not note.hz)
        return max(rests, default=0.0) + BRIEF
