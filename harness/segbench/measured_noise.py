"""Names an effect of noise whose notes were worked out from a buzzer's edges.

Noise changes level on only about half of its clocks. So a note of few clocks can go unheard, or be heard at
half its rate, and each end of any note is blurred. The effect is therefore matched as a whole.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from segbench.events import Tone
from segbench.sounds import LENGTH_TOLERANCE, UNKNOWN, Effect, Heard, SoundMap, same_pitch

BRIEF = 0.025  # a note or a rest of fewer seconds may be the decoder's invention
BLUR = 0.015  # noise can go this long with no edge
_FAINT_CLOCKS = 32
_LEAST_AGREEMENT = 0.4  # of the time that it sounded, so one of two notes may be misheard
_NEAR_TIE = 0.8


def opens_noise(hz: float, seconds: float, rate: float) -> bool:
    """Whether a tone may be the first few edges of the noise after it, which chanced to be regular."""
    return seconds < BRIEF and any(same_pitch(hz, 2 * rate / clocks) for clocks in range(2, 9))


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
        hz, seconds = self.effect.notes[-1]
        faint = seconds if 2 * hz * seconds < _FAINT_CLOCKS else 0.0
        return (self.length - faint / self.clock) * (1 - LENGTH_TOLERANCE) - BLUR

    def rates_near(self, elapsed: float) -> list[float]:
        return [
            hz * self.clock
            for start, end, hz in _spans(self.effect)
            if start / self.clock - BRIEF <= elapsed <= end / self.clock + BLUR
        ]


class MeasuredNoise:
    """One effect, from its first tone on."""

    def __init__(self, effects: SoundMap, start: float, rate: float) -> None:
        self._effects = {name: effect for name, effect in effects.items() if effect.noise}
        self._start, self._rate = start, rate
        self._changed = self._sounded = 0.0  # since the start; in a rest, `_changed` is the noise's end
        self._notes = 0
        self._fits: list[_Fit] = []

    def takes(self, tone: Tone) -> bool:
        """False if the tone begins another effect."""
        elapsed = tone.t - self._start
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
        fits, elapsed = self._best_fits(), now - self._start
        played_out = bool(fits) and all(self._changed > fit.length - BLUR / 2 for fit in fits)
        return played_out or elapsed - self._changed > self._longest_rest()

    def heard(self) -> Heard:
        best = self._best_fits()
        whole = [fit for fit in best if self._changed >= fit.least_whole_length]
        if self._sounded < BRIEF and not whole:
            return Heard(self._start, UNKNOWN, False, frozenset(self._effects))
        fits = whole or best
        names = frozenset(fit.name for fit in fits)
        # One note that was cut short could be anything.
        if len(names) == 1 and (whole or self._notes > 1):
            return Heard(self._start, fits[0].name, bool(whole), names, fits[0].clock)
        return Heard(self._start, UNKNOWN, False, names)

    def _end_note(self, end: float) -> None:
        """Credits each effect that has this rate at this time, at some clock."""
        start, self._changed = self._changed, end
        self._sounded += end - start
        self._notes += 1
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
        least = max([_LEAST_AGREEMENT * self._sounded, *(_NEAR_TIE * fit.agreed for fit in fits)])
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
