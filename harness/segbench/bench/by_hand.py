"""Has the operator work the unit, and learns from the glass when each thing was done."""

import logging
from collections.abc import Callable

from segbench.bench.answer_watch import AnswerWatch
from segbench.bench.bench import Bench
from segbench.drivers.operator import Operator
from segbench.trace.events import Asked, Event, Line, Picture, Power, Sink, Tone
from segbench.trace.picture import is_blank
from segbench_fixtures.errors import BenchError

_LOOK_SECONDS, _REMIND_SECONDS, _LONGEST_WAIT_FOR_CALM = 0.1, 20.0, 5.0
_START_UP_SECONDS = 0.05  # from power to the first sign of it, at the least
_QUICKEST_HAND, _LONG_PRESS = 0.15, 1.0


class ByHand:
    """A sink for the session's events. `look` lets time pass, and reads the parts."""

    def __init__(self, bench: Bench, look: Callable[[float], None], sink: Sink) -> None:
        self._bench, self._feed, self._look, self._sink = bench, bench.feed, look, sink
        self._watch = AnswerWatch(bench.device, bench.probed)
        self._awaited: str | None = None  # the key whose effect the next change will be
        self._asked_at = 0.0
        self.asked: dict[str, float] = {}  # when each key first was

    def __call__(self, event: Event) -> None:
        if self._watch.is_an_answer(event) and self._awaited and event.t > self._asked_at + _QUICKEST_HAND:
            self._sink(Asked(event.t, self._awaited, self._asked_at, shown=True))
            self._awaited = None

    def press(self, key: str, seconds: float) -> None:
        is_long = seconds >= _LONG_PRESS
        self._have_keyed(key, f"Press {key} for {seconds:g} s" if is_long else f"Press {key}", not is_long)

    def set_key(self, key: str, down: bool) -> None:
        self._have_keyed(key, f"Hold {key} down" if down else f"Let go of {key}", shows=down)

    def set_power(self, on: bool) -> float:
        """Returns the time of the change. A start is dated just before the unit's first sign of life."""
        feed, asked = self._feed, self._bench.clock.now()
        if not on:
            was_lit = feed.is_lit
            feed.add(Power(asked, False))
            self._await(
                "power", "Take the batteries out", lambda: was_lit and self._bench.is_dark, self._pass_time
            )
            return asked

        def signs() -> list[float]:
            return [event.t for event in feed.pending if event.t > asked and _shows_life(event)]

        self._await("power", "Put the batteries in", signs, lambda: self._look(_LOOK_SECONDS))
        t = max(
            asked,
            min(signs(), default=self._bench.clock.now()) - _START_UP_SECONDS - self._bench.probed.camera_lag,
        )
        feed.add(Power(t, True))
        return t

    def _have_keyed(self, key: str, request: str, shows: bool) -> None:
        """On a glass that keeps changing by itself, only the operator's Enter can tell."""
        feed = self._feed
        feed.deliver(feed.known)
        end = feed.time + _LONGEST_WAIT_FOR_CALM
        while shows and not self._is_calm and feed.time < end:
            self._pass_time()
        self.asked.setdefault(key, self._now)
        can_show = shows and self._is_calm
        self._asked_at = feed.since_start(self._bench.clock.now())
        self._awaited = key if can_show else None
        self._await("keys", request, lambda: can_show and not self._awaited, self._pass_time)
        if self._awaited or not can_show:
            self._awaited = None
            self._sink(Asked(self._now, key, self._asked_at, shown=False))

    def _await(
        self, part: str, request: str, has_shown: Callable[[], object], step: Callable[[], None]
    ) -> None:
        connection, clock = self._bench.parts[part], self._bench.clock
        operator: Operator = connection.driver
        connection.call(operator.ask, request)
        began = reminded = clock.now()
        while not has_shown():
            if connection.call(operator.has_answered):
                answered = clock.now()
                while self._feed.known < answered:
                    step()
                break
            if clock.now() - began > (patience := operator.settings.timeout_s):
                raise BenchError(f'{connection.choice.label}: nothing came of "{request}" in {patience:g} s')
            if clock.now() - reminded > _REMIND_SECONDS:
                reminded = clock.now()
                connection.call(operator.ask, request)
            step()
        how = "the unit showed it" if has_shown() else "the operator said so"
        logging.getLogger(__name__).info("unit at %.3f s: %s: %s", self._now, request, how)
        connection.call(operator.say, "    Done.")

    def _pass_time(self) -> None:
        self._look(_LOOK_SECONDS)
        self._feed.deliver(self._feed.known)

    @property
    def _now(self) -> float:
        return self._feed.since_start(self._feed.time)

    @property
    def _is_calm(self) -> bool:
        return self._watch.is_calm(self._now)


def _shows_life(event: Event) -> bool:
    if isinstance(event, Picture):
        return not is_blank(event.lcd)
    return (isinstance(event, Tone) and event.tone > 0) or (isinstance(event, Line) and event.on)
