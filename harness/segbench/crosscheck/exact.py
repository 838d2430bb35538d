"""Compares a unit that runs the emulator's own ROM with it: segment for segment, and note for note.

The replay cannot know a card that shows only between two settled states, nor on which side of a frame a key
fell. From such a difference up to the next key, play is left out.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random

from segbench.cards import DECK
from segbench.crosscheck.judging import EXACT, exact_finding
from segbench.crosscheck.replay import Replay, from_switching_on
from segbench.diff.compare import Comparison, Difference, compare
from segbench.events import End, Key, Picture, Power
from segbench.glass import GlassMap
from segbench.trace import Trace
from segbench.validation.ledger import Ledger

_EMULATORS = 24
_MARGIN_SECONDS = 1.0
_MAX_SHARE_LEFT_OUT = 0.25
_LEADS = 0.1, 0.11  # before the first key of a stretch; they differ so that the two do not seem to be in step


def judge_exactly(
    trace: Trace, replay: Replay, clock: float | None, ledger: Ledger
) -> tuple[float | None, list[str]]:
    """Returns the unit's clock, which a first replay finds if the sound map could not; and remarks."""
    if not trace.panel or not any(type(event) is Power and event.power for event in trace.events):
        ledger.cannot_tell("the recording must show the unit being switched on, and its glass")
        return clock, []
    unit = from_switching_on(trace)
    if clock is None:
        first = compare(replay.of(unit, 1.0), unit)
        clock = 1 / (first.pitch_ratio or first.ratio)
    stretches, presses = _Stretches(unit, replay, clock), _presses(unit)
    start = left_out = 0
    while difference := (comparison := stretches.compared(start)).difference:
        t = difference.t_b + (presses[start - 1] - _LEADS[1] if start else 0)
        if not (_has_other_cards(replay.device.glass, difference) or stretches.is_racy(start, difference, t)):
            ledger.violated(EXACT.id, exact_finding(replace(difference, t_b=t)))
            return clock, []
        start, left_out = max(start, bisect_right(presses, t)) + 1, left_out + 1
        if start > len(presses):
            break
    lost = (
        f"what followed {left_out:,} of {len(presses):,} presses was not compared exactly, since it hung on "
        "timing or on cards that the emulator could not know"
    )
    if comparison.doubt or left_out > _MAX_SHARE_LEFT_OUT * len(presses):
        ledger.cannot_tell(comparison.doubt or lost)
    else:
        ledger.passes[EXACT.id] = sum(type(event) is Picture for event in unit.events)
    return clock, [f"{lost.capitalize()}."] if left_out and not ledger.doubt else []


class _Stretches:
    """A stretch runs to the end, from the press of that number. Number 0 is from the power-up."""

    def __init__(self, unit: Trace, replay: Replay, clock: float) -> None:
        self._unit, self._reference = unit, replay.of(unit, clock)
        self._varied = cache(lambda seed, until: replay.of(unit, clock, until, Random(seed)))

    def compared(self, start: int, other: Trace | None = None) -> Comparison:
        ours, theirs = self._reference, other or self._unit
        if start:
            t = _presses(ours)[start - 1]
            pictures = [event.lcd for event in ours.events if type(event) is Picture and event.t < t]
            ours, theirs = (
                _from_press(each, start, lead, pictures[-1:])
                for each, lead in zip((ours, theirs), _LEADS, strict=True)
            )
        return compare(ours, theirs, known_ratio=1.0)

    def is_racy(self, start: int, difference: Difference, t: float) -> bool:
        """Whether replays whose keys and clocks vary a little part from each other about then."""
        until = 2 ** int(t + 4 * _MARGIN_SECONDS).bit_length()  # so that later differences reuse the replays
        found = (self.compared(start, self._varied(seed, until)).difference for seed in range(_EMULATORS))
        return any(
            each and each.channel != "length" and each.t_a <= difference.t_a + _MARGIN_SECONDS
            for each in found
        )


def _presses(trace: Trace) -> list[float]:
    return [event.t for event in trace.events if type(event) is Key and event.down]


def _from_press(trace: Trace, number: int, lead: float, opening: Sequence[str]) -> Trace:
    places = [place for place, event in enumerate(trace.events) if type(event) is Key and event.down]
    rest = trace.events[places[number - 1] :]
    events = [replace(event, t=event.t - rest[0].t + lead) for event in rest if type(event) is not End]
    end = End(trace.duration - rest[0].t + lead)
    return Trace(trace.path, trace.origin, [*(Picture(0.0, lcd) for lcd in opening), *events, end])


def _has_other_cards(glass: GlassMap | None, difference: Difference) -> bool:
    if glass is None or difference.channel != "lcd" or not all(difference.pictures):
        return False
    ours, theirs = (glass.read(picture).text for picture in difference.pictures)
    return any(ours[name] != theirs[name] and {ours[name], theirs[name]} <= {*DECK} for name in ours)
