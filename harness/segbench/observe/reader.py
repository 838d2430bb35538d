"""The Reader: the part of a device that knows what its screens mean."""

from collections.abc import Mapping
from typing import ClassVar

from segbench.observe.fields import Kind
from segbench.observe.lcd.glass import Screen


class Reader:
    """Follows the screens in order and keeps the game's fields. This base has none."""

    FIELDS: ClassVar[Mapping[str, Kind]] = {}

    def see(self, t: float, screen: Screen) -> None:
        """Called with each new picture."""

    def feel(self, t: float, key: str) -> None:
        """Called as a key goes down, if keys are known. The unit may not take it, so it is only a hint."""

    def read(self) -> Mapping[str, object]:
        """A value for each of `FIELDS`; None for one that is not known."""
        return {}
