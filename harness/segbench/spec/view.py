"""One picture, as a spec sees it."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from segbench.observe.fields import shown
from segbench.observe.lcd.glass import Screen, is_garbled
from segbench.spec.event_assembler import Observation
from segbench.spec.record import Finding

_DARK = Screen(frozenset(), {}, (), blank=True, all_on=False)


def screen_of(observation: Observation) -> str:
    """A Reader need not name its screens."""
    if observation.screen.blank:
        return "off"
    return observation.fields.get("screen") or ("unreadable" if is_garbled(observation.screen) else "on")


class View:
    """What the Reader made of one picture: `view["bank"]` is a field. With none it is a dark glass."""

    __slots__ = ("_fields", "_state", "_state_fields", "glass", "lit", "picture", "ready", "screen", "t")

    def __init__(self, observation: Observation | None = None, state_fields: Sequence[str] = ()) -> None:
        self._fields: Mapping[str, Any]
        if observation:
            self._fields = fields = observation.fields
            self.t, self.picture, self.glass = observation.t, observation.picture, observation.screen
            self.screen = screen = screen_of(observation)
            self.ready = screen != "off" and bool(fields.get("ready", screen != "unreadable"))
        else:
            self._fields, self.t, self.picture, self.glass = {}, 0.0, "", _DARK
            self.screen, self.ready = "off", False
        self.lit: frozenset[str] = self.glass.lit
        self._state_fields = state_fields
        self._state: dict[str, Any] | None = None

    def __deepcopy__(self, memo: object) -> Self:
        """It never changes, and a round holds a great many."""
        return self

    def __getitem__(self, name: str) -> Any:
        """A field of the Reader's, or else a text field or a grid of the glass."""
        try:
            return self._fields[name]
        except KeyError:
            if name in self.glass.grids:
                return self.glass.grids[name]
            return self.glass.text[name] if self.picture else None

    @property
    def state(self) -> dict[str, Any]:
        """The fields that only a key may change."""
        if self._state is None:
            self._state = {name: self[name] for name in self._state_fields}
        return self._state

    def __str__(self) -> str:
        if self.screen == "off":
            return "a blank glass"
        told = {name: shown(value) for name, value in self.state.items() if name != "screen"}
        details = (f"{name} {text}" for name, text in told.items() if text != "none")
        return ", ".join([f"the {self.screen} screen", *details])

    def differences_from(self, earlier: "View") -> tuple[str, str]:
        """The part of the state that has changed, as it was and as it is."""
        names = [name for name, value in self.state.items() if value != earlier[name]]
        if not names:
            return str(earlier), "an animation"
        was, now = (", ".join(f"{name} {shown(view[name])}" for name in names) for view in (earlier, self))
        return was, now

    def finding(self, expected: str, seen: str | None = None) -> Finding:
        return Finding(self.t, expected, seen or str(self), self.picture)
