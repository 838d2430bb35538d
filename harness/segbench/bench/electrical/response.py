"""Plays a device's `tune` step, and finds the unit's clock from the pitch of what it plays."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from segbench.errors import MissingCapability, NoVerdict, UnitFailure
from segbench.events import Event, Picture, Power, Tone
from segbench.session import Session
from segbench.sounds import Heard, Listener, SoundMap

_LONGEST_TUNE, _LISTEN_EVERY = 4.0, 0.25
# A Listener allows for a healthy clock only. Transposed by these, it covers a third of nominal to 1.8 times.
_TRANSPOSITIONS = (1.0, 0.66, 1.5, 0.43)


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
        self.lit = False

    def __call__(self, event: Event) -> None:
        if type(event) is Power:
            self.tones, self.lit = [], False
        elif type(event) is Tone:
            self.tones.append(event)
        elif type(event) is Picture:
            self.lit = self.lit or bool(event.lcd.strip("0?"))

    @property
    def sounding(self) -> bool:
        return bool(self.tones and self.tones[-1].tone)


def attempt(session: Session, step: str) -> str | None:
    """Why the unit did not get through the step, if it did not."""
    try:
        session.perform(step)
    except (UnitFailure, NoVerdict, MissingCapability) as error:
        session.wait(0)  # raises again if it was the bench that failed
        return str(error).partition("\n")[0]
    return None


def play_tune(session: Session, watcher: Watcher) -> Response:
    stopped_by = attempt(session, "tune")
    end = session.time + _LONGEST_TUNE
    while not (known := known_tune(session.device.sounds, watcher.tones)) and session.time < end:
        session.wait(_LISTEN_EVERY)
    tune, clock = known or (None, None)
    return Response(watcher.lit, any(each.tone for each in watcher.tones), tune, stopped_by, clock)


def known_tune(sounds: SoundMap, tones: Sequence[Tone]) -> tuple[str, float] | None:
    """The first whole effect, and the clock that would play it so. Noise has no pitch to go by."""
    pitched = {name: effect for name, effect in sounds.items() if not effect.noise}
    found: list[tuple[float, str, float]] = []
    for clock in _TRANSPOSITIONS:
        heard: list[Heard] = []
        listener = Listener(pitched, heard.append)
        for tone in tones:
            listener.hear(Tone(tone.t * clock, tone.tone / clock, tone.noise))
        found += [
            (each.t / clock, each.name, each.clock * clock) for each in heard if each.whole and each.clock
        ]
    return min(found, key=lambda each: round(each[0], 4))[1:] if found else None
