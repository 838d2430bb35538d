"""Finds a unit's clock from the pitch of the tunes that it plays."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from segbench.observe.sound.listener import heard_in
from segbench.observe.sound.sound_map import SoundMap
from segbench.trace.events import Tone

# A Listener allows for a healthy clock only. Transposed by these, it covers a third of nominal to 1.8 times.
_TRANSPOSITIONS = (1.0, 0.66, 1.5, 0.43)


class Tune(NamedTuple):
    t: float
    name: str
    clock: float  # against nominal


def healthy_clock(tones: Sequence[Tone], sounds: SoundMap) -> float | None:
    """None for a unit that played no known tune, or whose clock is beyond the usual spread."""
    clocks = [tune.clock for tune in _whole_tunes(tones, sounds, 1.0)]
    return median(clocks) if clocks else None


def first_tune(tones: Sequence[Tone], sounds: SoundMap) -> Tune | None:
    """However far off the clock is. Of those that start together, the least transposed."""
    found = [tune for clock in _TRANSPOSITIONS for tune in _whole_tunes(tones, sounds, clock)]
    return min(found, key=lambda tune: round(tune.t, 4), default=None)


def _whole_tunes(tones: Sequence[Tone], sounds: SoundMap, near_clock: float) -> list[Tune]:
    """Noise is left out, since it has no pitch to go by."""
    pitched = {name: effect for name, effect in sounds.items() if not effect.noise}
    transposed = (
        replace(tone, t=tone.t * near_clock, tone=tone.tone / near_clock, measured=False) for tone in tones
    )
    return [
        Tune(each.t / near_clock, each.name, each.clock * near_clock)
        for each in heard_in(transposed, pitched)
        if each.whole and each.clock
    ]
