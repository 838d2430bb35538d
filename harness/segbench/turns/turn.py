"""The evidence that rules are judged on: views of the glass, gathered into turns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from segbench.observe.fields import shown
from segbench.spec.event_assembler import Observation, Press, Sound
from segbench.spec.record import Finding
from segbench.trace.events import Line

SLOWEST_RESPONSE, SLOWEST_FLASH_PHASE, SLOWEST_START, LONGEST_ANIMATION = 1.0, 1.0, 5.0, 45.0
MIN_WATCH = 3 * SLOWEST_FLASH_PHASE

# What may begin a turn, besides a game key.
NO_KEY, RESET, BATTERIES = "no key", "RESET", "new batteries"


class View:
    """What the Reader made of one picture: `view["bank"]` is a field. With none it is a dark glass."""

    def __init__(self, observation: Observation | None = None, state_fields: Sequence[str] = ()) -> None:
        self._fields: Mapping[str, Any] = observation.fields if observation else {}
        self.t, self.picture = (observation.t, observation.picture) if observation else (0.0, "")
        self.lit: frozenset[str] = observation.screen.lit if observation else frozenset()
        self.screen: str = (
            observation.fields["screen"] if observation and not observation.screen.blank else "off"
        )
        self.ready = self.screen != "off" and bool(self._fields["ready"])
        self.state = {name: self._fields[name] for name in state_fields if observation}

    def __deepcopy__(self, memo: object) -> Self:
        """It never changes, and a round holds a great many."""
        return self

    def __getitem__(self, name: str) -> Any:
        return self._fields[name] if self._fields else None

    def __str__(self) -> str:
        told = {name: shown(value) for name, value in self.state.items() if name != "screen"}
        details = (f"{name} {text}" for name, text in told.items() if text != "none")
        return ", ".join([f"the {self.screen} screen", *details])

    def differences_from(self, earlier: "View") -> tuple[str, str]:
        """The part of the state that has changed, as it was and as it is."""
        names = [name for name, value in self.state.items() if value != earlier.state.get(name)]
        if not names:
            return str(earlier), "an animation"
        was, now = (", ".join(f"{name} {shown(view[name])}" for name in names) for view in (earlier, self))
        return was, now

    def finding(self, expected: str, seen: str | None = None) -> Finding:
        return Finding(self.t, expected, seen or str(self), self.picture)


@dataclass(eq=False)
class Turn:
    """Everything from one key that the unit was waiting for until the next."""

    t: float
    key: str
    before: View
    after: View  # the unit waiting again
    views: list[View] = field(default_factory=list)  # each picture after `before`, up to `after`
    sounds: list[Sound] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    stacked: list[str] = field(default_factory=list)  # cards that a test put in
    busy_presses: list[Press] = field(default_factory=list)  # in mid-animation
    ignored_keys: bool = False  # some of those were keys that should do nothing then
    audible: bool = True  # False if the sound was off, or may have been
    ambiguous: bool = False  # some key may or may not have counted, so a surprise proves nothing
    moved: bool = False  # the state changed, or there was an animation
    watched: float = 0.0  # seconds for which `after` was left alone
    flashes: Counter[str] = field(default_factory=Counter)  # changes of each lamp in that time

    def on(self, *screens: str) -> list[View]:
        return [view for view in self.views if view.screen in screens]

    def values(self, name: str) -> list[Any]:
        """Each value that the field took in turn, from `before` on."""
        values = [self.before[name]]
        for view in self.views:
            if view[name] != values[-1]:
                values.append(view[name])
        return values

    def is_flashing(self, lamp: str) -> bool | None:
        """None if the unit was not left alone long enough to tell."""
        if self.watched < MIN_WATCH:
            return None
        return self.flashes[lamp] >= self.watched / SLOWEST_FLASH_PHASE - 1

    def heard(self, effect: str) -> bool | None:
        """None if an unclear or cut-short sound may have been it, or if nothing could have been heard."""
        if any(sound.could_be == frozenset({effect}) for sound in self.sounds):
            return True
        perhaps = any(sound.could_be is None or effect in sound.could_be for sound in self.sounds)
        return None if perhaps or not self.audible else False
