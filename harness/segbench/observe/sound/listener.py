"""Names an effect from its tones, whatever the unit's clock."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from segbench.observe.sound.by_ear import EarListener
from segbench.observe.sound.measured_noise import MeasuredNoise
from segbench.observe.sound.mishearing import BESIDE, BLUR, NEAR, Repeats, is_faint, opens_noise
from segbench.observe.sound.sound_map import (
    LENGTH_TOLERANCE,
    UNKNOWN,
    Heard,
    Note,
    SoundMap,
    same_pitch,
)
from segbench.trace.events import Tone

_LENGTH_SLACK = 0.004


@dataclass(slots=True)
class _Candidate:
    name: str
    notes: Sequence[Note]  # without the first, if that merged with a note of the effect before
    noise: bool
    clock: float  # against nominal, from the first note's pitch
    blurred: bool = False  # it began just after measured noise, which hides the moment

    def overrun(self, index: int, seconds: float, blur: float = 0.0) -> int:
        """-1, 0 or 1 as a note of that length is too short, right or too long."""
        expected = self.notes[index].seconds / self.clock
        slack = expected * LENGTH_TOLERANCE + _LENGTH_SLACK + blur
        if self.blurred and not index:
            slack += 2 * BLUR
        return 1 if seconds > expected + slack else -1 if seconds < expected - slack else 0

    def goes_on_with(self, index: int, tone: Tone) -> bool:
        if index == len(self.notes):
            return False
        hz = self.notes[index].hz * self.clock
        return same_pitch(tone.tone, hz) and (not hz or tone.noise == self.noise)


class Listener:
    """Follows tones as they come, and reports each effect once it has ended or been cut short."""

    def __init__(self, effects: SoundMap, report: Callable[[Heard], None]) -> None:
        self._effects, self._report = effects, report
        self._openings = {
            noise: [
                (name, effect.notes, effect.notes[0].hz, *effect.clocks)
                for name, effect in effects.items()
                if effect.noise == noise
            ]
            for noise in (False, True)
        }
        self._tones: list[Tone] = []  # of the effect under way
        self._candidates: list[_Candidate] = []
        self._maybe_stopped: list[_Candidate] = []
        self._resting: tuple[float, Sequence[_Candidate]] = 0.0, ()  # merged, and then at a rest since then
        self._noise: MeasuredNoise | None = None
        self._noise_ended = float("-inf")
        self._repeats = Repeats()
        self.by_ear = (
            EarListener(effects, report) if any(each.acoustic for each in effects.values()) else None
        )

    @property
    def under_way_since(self) -> float | None:
        """When the effect began that has not yet been reported. One that is heard by ear does not count."""
        return self._noise.start if self._noise else self._tones[0].t if self._tones else None

    def hear(self, tone: Tone) -> bool:
        """True if the tone begins an effect."""
        if tone.acoustic or self.by_ear:
            self.by_ear = self.by_ear or EarListener(self._effects, self._report)
            return self.by_ear.hear(tone)
        if self._noise:
            if self._noise.takes(tone):
                self.pass_time(tone.t)
                return False
            self._finish_noise(self._noise)
        if tone.measured and tone.noise and tone.tone:
            return self._begin_noise(tone)
        tones = self._tones
        if not tones:
            return self._begin(tone, self._after_a_rest(tone) if self._resting[1] else ())
        count, seconds = len(tones), tone.t - tones[-1].t
        going_on = []
        for each in self._candidates:
            if each.goes_on_with(count, tone) and not each.overrun(count - 1, seconds):
                going_on.append(each)
        if going_on:
            # What looks like one effect's rest may be another effect being stopped.
            self._maybe_stopped = [] if tone.tone else self._not_overrun(count - 1, seconds)
            self._candidates = going_on
            tones.append(tone)
            return False
        merged = self._merged_with_last_note(tone, seconds)
        # Silence is no sign that another effect broke in, so it excuses no long note in one that is named.
        may_be_long = merged and (tone.tone or count == 1)
        self._finish(seconds, max(self._first_seconds(each) for each in merged) if may_be_long else 0.0)
        if not tone.tone:
            self._resting = tone.t, merged
        return self._begin(tone, merged)

    def _begin(self, tone: Tone, merged: Sequence[_Candidate] = ()) -> bool:
        if not tone.tone:
            return False
        blurred = tone.t - self._noise_ended < BESIDE
        self._tones = [tone]
        self._candidates = [
            _Candidate(name, notes, tone.noise, clock, blurred)
            for name, notes, first_hz, slowest, fastest in self._openings[tone.noise]
            if slowest <= (clock := tone.tone / first_hz) <= fastest
        ]
        self._candidates += merged
        return True

    def _after_a_rest(self, tone: Tone) -> list[_Candidate]:
        """Merged effects whose second note was the rest, and whose third is `tone`."""
        (since, resting), self._resting = self._resting, (0.0, ())
        return [
            replace(each, notes=each.notes[1:])
            for each in resting
            if each.goes_on_with(1, tone) and not each.overrun(0, tone.t - since)
        ]

    def _not_overrun(self, index: int, seconds: float, blur: float = 0.0) -> list[_Candidate]:
        return [each for each in self._candidates if each.overrun(index, seconds, blur) <= 0]

    def _first_seconds(self, candidate: _Candidate) -> float:
        return self._effects[candidate.name].notes[0].seconds / candidate.clock

    def _merged_with_last_note(self, tone: Tone, seconds: float) -> list[_Candidate]:
        """Effects that broke in on the pitch that was sounding, so that `tone` is their second note."""
        last = self._tones[-1]
        if not last.tone:
            return []
        found = {
            name: _Candidate(name, notes[1:], last.noise, playing.clock)
            for playing in self._candidates
            for name, notes, first_hz, _, _ in self._openings[last.noise]
            if same_pitch(last.tone, first_hz * playing.clock)
            and (whole := _Candidate(name, notes, last.noise, playing.clock)).goes_on_with(1, tone)
            and whole.overrun(0, seconds) >= 0
        }
        return list(found.values())

    def pass_time(self, now: float) -> None:
        """An effect that was stopped during a rest makes no further event, so only time can end it."""
        if self.by_ear:
            self.by_ear.pass_time(now)
        if self._noise and self._noise.is_over(now):
            self._finish_noise(self._noise)
        if self._tones and not self._tones[-1].tone:
            index, seconds = len(self._tones) - 1, now - self._tones[-1].t
            if all(candidate.overrun(index, seconds) > 0 for candidate in self._candidates):
                self._finish(seconds)

    def _begin_noise(self, tone: Tone) -> bool:
        """False if it had already begun, and was taken for a tone."""
        tones = self._tones
        had_begun = len(tones) == 1 and opens_noise(tones[0].tone, tone.t - tones[0].t, tone.tone)
        start = tones.pop().t if had_begun else tone.t
        if tones:
            self._finish(tone.t - tones[-1].t, BLUR, before_noise=True)
        self._noise = MeasuredNoise(self._effects, start, tone.tone)
        return not had_begun

    def _finish_noise(self, noise: MeasuredNoise) -> None:
        self._noise, self._noise_ended = None, noise.end
        self._report(noise.heard(self._repeats))

    def _finish(self, seconds: float, blur: float = 0.0, before_noise: bool = False) -> None:
        tones, self._tones = self._tones, []
        index = len(tones) - 1
        fitting = self._not_overrun(index, seconds, blur) if tones[-1].tone else self._candidates
        whole = [
            each
            for each in fitting
            if len(each.notes) == len(tones) and not each.overrun(index, seconds, blur)
        ]
        # One note that was cut short could be anything.
        named = whole or (fitting if len(tones) > 1 else [])
        name = named[0].name if len(named) == 1 else UNKNOWN
        surely_whole = whole
        if blur or not index:
            surely_whole = [
                each for each in whole if not replace(each, blurred=False).overrun(index, seconds)
            ]
        could_be = frozenset([each.name for each in (surely_whole or fitting) + self._maybe_stopped])
        self._maybe_stopped = []
        clock = None if name == UNKNOWN else named[0].clock
        is_near_noise = before_noise or tones[0].t - self._noise_ended < NEAR
        if is_near_noise and not surely_whole and self._may_be_invented(tones, seconds):
            self._report(Heard.in_doubt(tones[0].t))
        else:
            self._report(Heard(tones[0].t, name, len(whole) == 1, could_be, clock))

    def _may_be_invented(self, tones: list[Tone], last_seconds: float) -> bool:
        first = Note(tones[0].tone, tones[1].t - tones[0].t if tones[1:] else last_seconds)
        if any(each.tone for each in tones[1:]) or not is_faint(first):
            return False
        return not self._repeats.confirm(first.hz, frozenset(self._effects), beside=1)


def heard_in(tones: Iterable[Tone], effects: SoundMap) -> list[Heard]:
    """The effects that have ended by the last of the tones."""
    heard: list[Heard] = []
    listener = Listener(effects, heard.append)
    for tone in tones:
        listener.hear(tone)
    return heard
