"""The game's state, as a Reader gives it, at a moment when the unit has settled."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

from segbench.cards.deck import DECK
from segbench.cards.field import Cards
from segbench.device.device import Device
from segbench.observe.lcd.glass import is_garbled
from segbench.trace.events import Event, Picture

RESTED_SECONDS = 8.0  # a unit that is not ready, yet stays as it is this long, is off or has hung
_CARDS = frozenset(DECK)


@dataclass(frozen=True)
class State:
    fields: Mapping[str, Any]
    hands: Mapping[str, Sequence[str]]  # as last seen, if the table has since been cleared
    picture: str
    readable: bool
    is_garbled: bool  # by the glass map, though the Reader may have made something of it

    @property
    def cards(self) -> frozenset[str]:
        return _CARDS.intersection(card for hand in self.hands.values() for card in hand)

    def differences(self, other: "State") -> list[str]:
        return [name for name, value in self.fields.items() if other.fields[name] != value]

    def places(self, other: "State") -> Iterator[tuple[str, str]]:
        """What each has in each place that both have."""
        for name, hand in self.hands.items():
            yield from zip(hand, other.hands.get(name, ()), strict=False)


class StateWatcher:
    """Follows a unit's events, and says when it has settled and in what state."""

    def __init__(self, device: Device, names: Sequence[str]) -> None:
        self._feed, self._names = device.reader_feed(), names
        self._hand_names = [name for name in names if isinstance(device.reader.FIELDS[name], Cards)]
        self._changed_at, self._switched = 0.0, False
        self._readings = self._feed.read()
        self._last_hands: Mapping[str, Sequence[str]] = {}

    def fork(self) -> Self:
        twin = copy(self)
        twin._feed = self._feed.fork()
        return twin

    def take(self, event: Event) -> None:
        self._feed.take(event)
        if type(event) is Picture:
            self._switched = False
            before, self._readings = self._readings, self._feed.read()
            if self._readings != before:
                self._changed_at = event.t
            self._last_hands = self._hands() or self._last_hands

    def key_pressed(self, t: float) -> None:
        self._changed_at, self._last_hands = t, {}

    def power_switched(self) -> None:
        """What the glass still shows is no sign that the unit is ready."""
        self._switched = True

    def settles_at(self) -> float:
        is_ready = self._readings.get("ready") and not self._switched
        return self._changed_at if is_ready else self._changed_at + RESTED_SECONDS

    def state(self) -> State:
        fields = {name: self._readings.get(name) for name in self._names}
        readable = self._readings.get("ready") is not None
        screen = self._feed.screen
        garbled = screen is not None and is_garbled(screen)
        return State(fields, self._hands() or self._last_hands, self._feed.picture, readable, garbled)

    def _hands(self) -> dict[str, Any]:
        return {name: self._readings[name] for name in self._hand_names if self._readings.get(name)}
