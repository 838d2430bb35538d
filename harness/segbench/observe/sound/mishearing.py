"""What a decoder can get wrong when it works out noise from a buzzer's edges.

Noise changes level on only about half of its clocks. So a faint note, one of few clocks, can go unheard, or
be heard at another rate or as a tone. A faint tone near noise can be taken for more of it. Each end of any
note is blurred.
"""

import math
from collections import Counter, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from segbench.observe.sound.sound_map import LENGTH_TOLERANCE, Effect, Note, same_pitch

BRIEF = 0.025  # a note or a rest of fewer seconds may be the decoder's invention
BLUR = 0.015  # noise can go this long with no edge
BESIDE = BRIEF + 2 * BLUR  # a faint note that goes unheard can leave a rest this long
NEAR = 0.12  # a faint tone this near to noise may be a note of it, beyond one of its rests
REPEATS_TO_BELIEVE = 4
_FAINT_CLOCKS = 32
_MAX_MULTIPLE = 6
_MAX_REMEMBERED = 32


def is_faint(note: Note) -> bool:
    return 2 * note.hz * note.seconds < _FAINT_CLOCKS


def is_clear(heard: Note) -> bool:
    return heard.seconds >= BRIEF and not is_faint(heard)


def opens_noise(hz: float, seconds: float, rate: float) -> bool:
    """Whether a tone is best taken for the first few edges of the noise after it."""
    return seconds < BRIEF and any(same_pitch(hz, 2 * rate / clocks) for clocks in range(2, 9))


def is_multiple(hz: float, rate: float) -> bool:
    """Edges on one clock are on its multiples too, and by chance on its fractions."""
    return any(same_pitch(hz, rate * n) or same_pitch(hz, rate / n) for n in range(2, _MAX_MULTIPLE + 1))


def is_foreign(heard: Sequence[Note], effects: Collection[Effect]) -> bool:
    """Whether its clear notes cannot all be of these effects, however those were cut up or run together."""
    clear = [note for note in heard if is_clear(note)]
    if not clear:
        return False
    clocks = {
        clock
        for effect in effects
        for clock in (effect.clocks[0], *(each.hz / hz for each in clear for hz, _ in effect.notes if hz))
        if effect.clocks[0] <= clock <= effect.clocks[1]
    }
    return not any(_could_be_played(clear, effects, clock) for clock in clocks)


def _could_be_played(heard: Sequence[Note], effects: Collection[Effect], clock: float) -> bool:
    """One of them may be a faint note: at up to twice its rate, or at that of the tone which comes next."""
    notes = [note for effect in effects for note in effect.notes if note.hz]
    strays = []
    for each in heard:
        hz, seconds = each.hz / clock, (each.seconds - BLUR) * clock / (1 + LENGTH_TOLERANCE)
        # An effect may break in on the rate that is sounding, and a faint tone may be taken for more of it.
        openings = (effect.notes[0].seconds for effect in effects if same_pitch(hz, effect.notes[0].hz))
        extra = max(openings, default=0) + BESIDE
        if not any(same_pitch(hz, note.hz) and seconds <= note.seconds + extra for note in notes):
            may_be_faint = each is heard[-1] or is_faint(Note(each.hz / 2, each.seconds))
            strays.append(seconds if may_be_faint else math.inf)
    longest_faint = max((note.seconds for note in notes if is_faint(note)), default=0)
    return len(strays) <= 1 and sum(strays) <= longest_faint


@dataclass
class _Run:
    hz: float
    suspects: frozenset[str]
    sure_hearings: int  # of the suspects, when it last came
    length: int = 0


class Repeats:
    """A decoder errs by chance, so the same doubtful note time after time is the unit's own."""

    def __init__(self) -> None:
        self._sure: Counter[str] = Counter()
        self._runs: deque[_Run] = deque(maxlen=_MAX_REMEMBERED)

    def heard_surely(self, effect: str) -> None:
        self._sure[effect] += 1

    def confirm(self, hz: float, suspects: frozenset[str], beside: int = 0) -> bool:
        """A sure hearing of a suspect ends the run, but for those that the note comes `beside` each time."""
        sure = sum(self._sure[name] for name in suspects)
        run = next((run for run in self._runs if run.suspects == suspects and same_pitch(hz, run.hz)), None)
        if run is None:
            self._runs.append(run := _Run(hz, suspects, sure))
        run.length = 1 + run.length * (sure - run.sure_hearings <= beside)
        run.hz, run.sure_hearings = hz, sure
        return run.length >= REPEATS_TO_BELIEVE
