"""Plays a device's `tune` step, and notes how the unit responds."""

from dataclasses import dataclass, field, replace

from segbench.bench.tunes import first_tune
from segbench.checks.steps import attempt
from segbench.dut.session import Session
from segbench.observe.sound.sound_map import same_pitch
from segbench.support.errors import NoVerdict
from segbench.trace.events import Event, Picture, Power, Tone
from segbench.trace.picture import is_blank, is_whole

_LONGEST_TUNE, _LONGEST_REST, _LISTEN_EVERY = 4.0, 0.25, 0.25
_LISTENINGS = 5
_TRIES = 3


@dataclass(frozen=True)
class Response:
    """Two are equal if the unit did the same, however fast."""

    lit: bool
    sounded: bool
    tune: str | None
    stopped_by: str | None = None
    clock: float | None = field(default=None, compare=False)  # against nominal


class Watcher:
    """Keeps what the unit has done since it was last switched on."""

    def __init__(self) -> None:
        self.tones: list[Tone] = []
        self.lit = self.is_unclear = False

    def __call__(self, event: Event) -> None:
        if type(event) is Power:
            self.tones, self.lit = [], False
        elif type(event) is Tone:
            self.tones.append(event)
            self.is_unclear = bool(event.unclear)
        elif type(event) is Picture:
            self.lit = self.lit or not is_blank(event.lcd)

    @property
    def sounding(self) -> bool:
        return bool(self.tones and self.tones[-1].tone)

    def is_quiet(self, now: float) -> bool:
        return not self.sounding and all(now - last.t >= _LONGEST_REST for last in self.tones[-1:])


def play_tune_by_ear(session: Session, watcher: Watcher) -> Response:
    """What a microphone caught of a tune may pass for another at a wrong clock, but hardly twice."""
    earlier: list[Response] = []
    for _ in range(_LISTENINGS if session.device.sounds else 1):
        response = play_tune(session, watcher)
        clock = response.clock
        if clock and any(each == response and same_pitch(each.clock or 0, clock) for each in earlier):
            return response
        earlier.append(response)
    return replace(earlier[-1], tune=None, clock=None)


def play_tune(session: Session, watcher: Watcher) -> Response:
    """It is played again if a camera's view was blocked, which would look like a unit that has stopped."""
    probed = session.target.probed
    for _ in range(_TRIES):
        events: list[Event] = []
        with session.listening(events.append):
            response = _response(session, watcher)
        pictures = [each for each in events if type(each) is Picture and not each.changing]
        if (response.lit and not response.stopped_by) or not (
            any(map(probed.hides, pictures)) or (probed.is_filmed and not is_whole(session.observer.picture))
        ):
            return response
    raise NoVerdict("the glass could not be seen while the unit was tried; check the camera's view")


def _response(session: Session, watcher: Watcher) -> Response:
    stopped_by = attempt(session, "tune")
    end = session.time + _LONGEST_TUNE
    # Until a tune has ended, a few of its notes can pass for a shorter one at another clock.
    while session.time < end and not (
        watcher.is_quiet(session.time) and first_tune(watcher.tones, session.device.sounds)
    ):
        session.wait(_LISTEN_EVERY)
    tune = first_tune(watcher.tones, session.device.sounds)
    name, clock = (tune.name, tune.clock) if tune else (None, None)
    return Response(watcher.lit, any(each.tone for each in watcher.tones), name, stopped_by, clock)
