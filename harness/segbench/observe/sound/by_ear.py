"""Names effects from what a microphone heard, in which any stretch may be unclear.

An effect is named only if enough of its notes came, each at its time, and no other effect fits them.
Anything else is doubtful, until the same wrong pair of notes has come often enough to be the unit's own.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from segbench.observe.sound.sound_map import UNKNOWN, Effect, Heard, SoundMap, same_pitch
from segbench.trace.events import Tone

BLUR = 0.015  # of the start of a note
ECHO = 0.03  # by which a note may seem to go on
CLEAR = 0.045  # a note this long is neither missed nor invented
_DRIFT = 0.04  # of the time from one note to the next
_WAKE = 0.3  # after a doubt, an effect may be under way for this long, in a rest
_ENOUGH_NOTES = 3
_REPEATS_TO_BELIEVE, _MAX_REMEMBERED = 3, 64


class _Span(NamedTuple):
    start: float
    end: float
    hz: float


def _spans(effect: Effect) -> list[_Span]:
    spans, start = [], 0.0
    for hz, seconds in effect.notes:
        spans += [_Span(start, start + seconds, hz)] * bool(hz)
        start += seconds
    return spans


@dataclass(frozen=True)
class _Fit:
    """One way for the notes so far to be an effect's."""

    name: str
    spans: list[_Span]  # at the nominal clock
    noise: bool
    clock: float
    place: int  # of the latest note
    earliest: float  # for the effect's start
    latest: float
    matched: int = 1
    broke_in: bool = False  # it fits only the notes since an unclear stretch

    def at(self, nominal: float) -> float:
        return (self.earliest + self.latest) / 2 + nominal / self.clock

    @property
    def end(self) -> float:
        return self.at(self.spans[-1].end)

    def with_note(self, place: int, t: float, began_clearly: bool) -> "_Fit | None":
        span = self.spans[place]
        drift = _DRIFT * (span.start - self.spans[self.place].start) / self.clock
        earliest = max(
            self.earliest - drift, t - BLUR - (span.start if began_clearly else span.end) / self.clock
        )
        latest = min(self.latest + drift, t + BLUR - span.start / self.clock)
        if earliest > latest:
            return None
        matched = self.matched + (place > self.place)
        return replace(self, place=place, earliest=earliest, latest=latest, matched=matched)

    def may_sound_until(self, t: float) -> bool:
        span = self.spans[self.place]
        return t <= self.latest + (span.end + _DRIFT * (span.end - span.start)) / self.clock + ECHO

    def unheard(self, start: float, end: float) -> float:
        """For how long it should have sounded between those times."""
        left = self.spans[self.place :]
        return sum(max(0, min(end, self.at(each.end)) - max(start, self.at(each.start))) for each in left)

    def is_belied_by(self, note: _Span) -> bool:
        """Whether that note came while the effect was under way, and is not the effect's."""
        middle = (note.start + note.end) / 2
        return middle > self.latest + ECHO and not any(
            same_pitch(note.hz, each.hz * self.clock)
            for each in self.spans
            if self.at(each.start) - ECHO < middle < self.at(each.end) + ECHO
        )

    def is_over(self, t: float) -> bool:
        last = self.spans[-1]
        return t > self.end - BLUR - _DRIFT * (last.end - last.start) - BLUR * self.noise


class EarListener:
    def __init__(self, effects: SoundMap, report: Callable[[Heard], None]) -> None:
        self._effects, self._report = effects, report
        self._spans = {name: _spans(effect) for name, effect in effects.items()}
        self._last = Tone(-math.inf, 0.0)
        self._start: float | None = None  # of the effect under way
        self._fits: list[_Fit] = []
        self._stopped = -math.inf  # when its last note ended
        self._unclear_until = self._doubted_until = self._doubted_at_start = -math.inf
        self._earlier: deque[_Span] = deque(maxlen=_MAX_REMEMBERED)  # clear notes, with no doubt beside them
        self._clock: float | None = None  # as the last long effect showed it
        self._clear_note: _Span | None = None
        self._wrong_pairs: deque[tuple[float, float]] = deque(maxlen=_MAX_REMEMBERED)
        self._stopped_hz, self._is_wrong = 0.0, False

    @property
    def is_sure(self) -> bool:
        """Whether what is under way is already known to be the unit's, whichever effect it is."""
        return any(
            fit.matched >= _ENOUGH_NOTES or (fit.matched > 1 and self._is_at_clock(fit)) for fit in self._fits
        )

    def hear(self, tone: Tone) -> bool:
        """True if the tone begins an effect."""
        self.pass_time(tone.t)
        last, self._last = self._last, tone
        if last.unclear:
            self._unclear_until = self._doubted_until = tone.t
        elif last.tone:
            self._stopped, self._stopped_hz = tone.t, last.tone
            self._fits = [fit for fit in self._fits if fit.may_sound_until(tone.t)]
            self._mind_pair(last, tone.t)
            if self._clear_note and not tone.unclear and self._unclear_until < last.t:
                self._earlier.append(self._clear_note)
        if not tone.tone:
            is_over = not tone.unclear and all(fit.is_over(tone.t) for fit in self._fits)
            if self._start is not None and (is_over or not self._fits):
                self._finish(tone)
            return False
        if going_on := list(self._going_on(tone, not last.unclear)):
            self._fits = going_on + self._breaking_in(tone, going_on)
            return False
        if self._start is not None:
            self._finish(tone)
        self._doubted_at_start = self._doubted_until
        self._start, self._fits = tone.t, list(self._openings(tone, not last.unclear))
        return True

    def pass_time(self, now: float) -> None:
        last = self._last
        if self._start is None or last.tone:
            return
        if last.unclear:
            going_on = [fit for fit in self._fits if now < fit.end + ECHO]
        else:
            going_on = [fit for fit in self._fits if fit.unheard(last.t, now) < 2 * BLUR and now < fit.end]
        if not going_on:
            self._finish(last)

    def _going_on(self, tone: Tone, began_clearly: bool) -> Iterator[_Fit]:
        for fit in self._fits:
            if self._unclear_until < self._stopped and fit.unheard(self._stopped, tone.t) >= 2 * BLUR:
                continue
            for place in range(fit.place + began_clearly, len(fit.spans)):
                is_it = tone.noise == fit.noise and same_pitch(tone.tone, fit.spans[place].hz * fit.clock)
                if is_it and (longer := fit.with_note(place, tone.t, began_clearly)):
                    yield longer
                    break

    def _openings(self, tone: Tone, began_clearly: bool) -> Iterator[_Fit]:
        may_be_under_way = tone.t < self._doubted_until + _WAKE
        for name, effect in self._effects.items():
            spans = self._spans[name]
            # An effect that breaks in on the pitch that is sounding is first heard at its second note.
            may_have_merged = (
                len(spans) > 1
                and tone.t < self._stopped + _WAKE
                and same_pitch(tone.tone * spans[0].hz, self._stopped_hz * spans[1].hz)
            )
            for place, span in enumerate(spans if may_be_under_way else spans[: 1 + may_have_merged]):
                clock = tone.tone / span.hz
                if effect.noise == tone.noise and effect.clocks[0] <= clock <= effect.clocks[1]:
                    fit = _Fit(name, spans, effect.noise, clock, place, -math.inf, math.inf)
                    yield from filter(None, [fit.with_note(place, tone.t, began_clearly)])

    def _breaking_in(self, tone: Tone, going_on: list[_Fit]) -> list[_Fit]:
        """After an unclear stretch, a note that fits the effect may also be the first of another."""
        if self._unclear_until <= self._stopped:
            return []
        return [
            replace(fit, broke_in=True)
            for fit in self._openings(tone, self._unclear_until < tone.t)
            if not fit.place
            and any(same_pitch(fit.clock, each.clock) and fit.name != each.name for each in going_on)
        ]

    def _is_at_clock(self, fit: _Fit) -> bool:
        return self._clock is not None and same_pitch(fit.clock, self._clock)

    def _finish(self, following: Tone) -> None:
        assert self._start is not None
        start, self._start = self._start, None
        heard = self._named(start, following)
        if self._is_wrong:
            heard = Heard(start, UNKNOWN, False)
        if heard is None or self._is_wrong:
            self._doubted_until = max(self._doubted_until, self._stopped)
        self._fits, self._is_wrong = [], False
        self._report(replace(heard or Heard.in_doubt(start), end=self._stopped))

    def _named(self, start: float, following: Tone) -> Heard | None:
        fits = [fit for fit in self._fits if self._is_at_clock(fit)] or self._fits
        is_masked = bool(following.unclear) or self._unclear_until > self._stopped
        whole = [
            fit
            for fit in fits
            if fit.is_over(self._stopped)
            or (is_masked and fit.place == len(fit.spans) - 1)
            or (is_masked and fit.noise and fit.unheard(self._stopped, math.inf) < CLEAR)
        ]
        if whole and not (is_masked or following.tone):
            fits = whole
        if len({fit.name for fit in fits}) != 1 or all(fit.broke_in for fit in fits):
            return None
        fit = max(whole or fits, key=lambda each: each.matched)
        if any(fit.is_belied_by(note) for note in self._earlier if note.start < start):
            return None
        # A few notes could be anything, so they must be the effect's first, and at the unit's own clock.
        is_backed = self._is_at_clock(fit) or (self._clock is None and start > self._doubted_until + _WAKE)
        if fit.matched < _ENOUGH_NOTES and not (is_backed and fit.matched > fit.place):
            return None
        if is_masked and fit.noise and fit.matched < 2:  # a key's click makes a note sound like noise
            return None
        if not whole and (is_masked or fit.matched < 2 or not self._may_be_cut(fit, following)):
            return None
        if fit.matched >= _ENOUGH_NOTES:
            if not self._is_at_clock(fit):
                self._wrong_pairs.clear()
            self._clock = fit.clock
        earliest = fit.earliest + BLUR if start < self._doubted_at_start + _WAKE else start
        return Heard(start, fit.name, bool(whole), frozenset([fit.name]), fit.clock, earliest=earliest)

    def _may_be_cut(self, fit: _Fit, following: Tone) -> bool:
        """By another effect, or by a silence that hides no mere brief note."""
        if not following.tone:
            # A map that was learned by ear may count an echo as part of a note.
            return fit.unheard(self._stopped, math.inf) > CLEAR + ECHO * self._effects[fit.name].acoustic
        return any(
            effect.noise == following.noise and same_pitch(following.tone, effect.notes[0].hz * fit.clock)
            for effect in self._effects.values()
        )

    def _mind_pair(self, tone: Tone, end: float) -> None:
        before, is_clear = self._clear_note, end - tone.t >= CLEAR and not tone.noise
        self._clear_note = _Span(tone.t, end, tone.tone) if is_clear else None
        if not (is_clear and before and self._unclear_until < before.end > tone.t - _WAKE):
            return
        if not self._may_follow(before.hz, tone.tone):
            self._wrong_pairs.append((before.hz, tone.tone))
            repeats = sum(same_pitch(a, before.hz) and same_pitch(b, tone.tone) for a, b in self._wrong_pairs)
            self._is_wrong |= repeats >= _REPEATS_TO_BELIEVE

    def _may_follow(self, first: float, second: float) -> bool:
        """Whether some effect has the first note, and then the second follows in it or begins another."""
        places = [
            (spans[place + 1 :], clock)
            for name, spans in self._spans.items()
            for place, span in enumerate(spans)
            if self._effects[name].clocks[0] <= (clock := first / span.hz) <= self._effects[name].clocks[1]
        ]
        places = [each for each in places if same_pitch(each[1], self._clock or 0)] or places
        return any(
            same_pitch(second, span.hz * clock)
            for rest, clock in places
            for spans in (rest, *self._spans.values())
            for span in _up_to_a_clear_one(spans)
        )


def _up_to_a_clear_one(spans: list[_Span]) -> Iterator[_Span]:
    for span in spans:
        yield span
        if span.end - span.start >= CLEAR:
            return
