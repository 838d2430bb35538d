"""Hypothesis strategies for testing a unit: any key at any moment.

Each strategy for input draws a `Gesture`, which plays on a `Dut` and prints as lines of a scenario:

    @given(gestures=st.lists(strategies.gestures(), max_size=20))
    def test_the_glass_is_always_readable(gestures):
        with open_dut("ht113ra") as dut:
            for gesture in gestures:
                gesture.play(dut)
                assert dut.fields["screen"] != "unreadable"
"""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Literal

from hypothesis import strategies as st

from segbench.cards.deck import DECK
from segbench.device.device import Device, load_device
from segbench.dut.dut import Dut

__all__ = [
    "Gesture",
    "bounces",
    "cards",
    "chords",
    "gestures",
    "hands",
    "keys",
    "power_cycles",
    "presses",
    "taps",
    "waits",
]

DeviceOrName = Device | str | PathLike[str]
Action = tuple[Literal["press", "hold", "release", "power"], str] | tuple[Literal["wait"], int]


@dataclass(frozen=True, repr=False)
class Gesture:
    actions: Sequence[Action]  # scenario steps; a wait is in milliseconds

    def play(self, dut: Dut) -> None:
        for action in self.actions:
            if action[0] == "wait":
                dut.wait(action[1] * 0.001)
            elif action[0] == "power":
                dut.power(action[1] == "on")
            else:
                getattr(dut, action[0])(action[1])

    def lines(self) -> list[str]:
        return [f"{verb} {what} ms" if verb == "wait" else f"{verb} {what}" for verb, what in self.actions]

    def __repr__(self) -> str:
        return f"<{'; '.join(self.lines())}>"


def cards() -> st.SearchStrategy[str]:
    return st.sampled_from(DECK)


def hands(size: int = 5) -> st.SearchStrategy[list[str]]:
    """Different cards, for `dut.stack_deck`."""
    return st.lists(cards(), min_size=size, max_size=size, unique=True)


def keys(device: DeviceOrName = "ht113ra") -> st.SearchStrategy[str]:
    return st.sampled_from(list(_loaded(device).keys))


def presses(device: DeviceOrName = "ht113ra") -> st.SearchStrategy[Gesture]:
    """One clean press."""
    return keys(device).map(lambda key: Gesture([("press", key)]))


def taps(device: DeviceOrName = "ht113ra") -> st.SearchStrategy[Gesture]:
    """One key, from too short a time to count up to a long hold."""

    def tap(key: str, down: int, up: int) -> Gesture:
        return Gesture([("hold", key), ("wait", down), ("release", key), ("wait", up)])

    return st.builds(tap, keys(device), st.integers(1, 100) | st.integers(100, 3000), st.integers(0, 200))


def chords(device: DeviceOrName = "ht113ra") -> st.SearchStrategy[Gesture]:
    """Two keys, at once or overlapping, with the first released first."""

    def chord(pair: list[str], lead: int, both: int, lag: int) -> Gesture:
        first, second = pair
        down: list[Action] = [("hold", first), ("wait", lead), ("hold", second), ("wait", both)]
        return Gesture([*down, ("release", first), ("wait", lag), ("release", second), ("wait", 100)])

    gap = st.just(0) | st.integers(0, 300)
    pairs = st.lists(keys(device), min_size=2, max_size=2, unique=True)
    return st.builds(chord, pairs, gap, st.integers(1, 300), gap)


def bounces(device: DeviceOrName = "ht113ra") -> st.SearchStrategy[Gesture]:
    """A worn contact that opens and closes several times."""

    def bounce(key: str, spells: list[tuple[int, int]]) -> Gesture:
        actions: list[Action] = []
        for closed, opened in spells:
            actions += [("hold", key), ("wait", closed), ("release", key), ("wait", opened)]
        return Gesture(actions)

    spell = st.tuples(st.integers(1, 60), st.integers(1, 30))
    return st.builds(bounce, keys(device), st.lists(spell, min_size=2, max_size=5))


def waits(longest: float = 200.0) -> st.SearchStrategy[Gesture]:
    """Mostly short, so that the next key lands in an animation; sometimes up to `longest` seconds."""
    most = max(1, round(longest * 1000))
    lengths = st.one_of(*(st.integers(1, min(limit, most)) for limit in (300, 3000, 10_000, most)))
    return lengths.map(lambda milliseconds: Gesture([("wait", milliseconds)]))


def power_cycles() -> st.SearchStrategy[Gesture]:
    def cycle(off: int, on: int) -> Gesture:
        return Gesture([("power", "off"), ("wait", off), ("power", "on"), ("wait", on)])

    return st.builds(cycle, st.integers(1, 1000), st.integers(0, 500))


def gestures(device: DeviceOrName = "ht113ra") -> st.SearchStrategy[Gesture]:
    """Any of the above."""
    device = _loaded(device)
    return st.one_of(presses(device), waits(), taps(device), chords(device), bounces(device), power_cycles())


def _loaded(device: DeviceOrName) -> Device:
    return device if isinstance(device, Device) else load_device(device)
