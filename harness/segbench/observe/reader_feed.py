"""The one way in which events reach a Reader."""

from collections.abc import Mapping
from copy import copy, deepcopy
from typing import Any, Self

from segbench.observe.lcd.glass import GlassMap, Screen
from segbench.observe.reader import Reader
from segbench.support.user_code import raise_user_error
from segbench.trace.events import Event, Key, Picture


class ReaderFeed:
    """Shows a new Reader each picture that differs from the last, and each key as it goes down."""

    def __init__(self, glass: GlassMap | None, reader: type[Reader]) -> None:
        self._glass, self._reader = glass, reader()
        self.picture = ""
        self.screen: Screen | None = None  # None until the first picture, and for ever without a glass

    def take(self, event: Event) -> Screen | None:
        """Any event may be given. Returns the screen if the Reader was shown a new one."""
        if type(event) is Picture and event.lcd != self.picture:
            self.picture = event.lcd
            if self._glass:
                self.screen = screen = self._glass.read(event.lcd)
                try:
                    self._reader.see(event.t, screen)
                except Exception as error:
                    raise_user_error(self._reader, error)
                return screen
        elif type(event) is Key and event.down:
            try:
                self._reader.feel(event.t, event.key)
            except Exception as error:
                raise_user_error(self._reader, error)
        return None

    def read(self) -> Mapping[str, Any]:
        try:
            return self._reader.read()
        except Exception as error:
            raise_user_error(self._reader, error)

    def fork(self) -> Self:
        """A feed that goes on from here without changing this one."""
        twin = copy(self)
        twin._reader = deepcopy(self._reader)
        return twin
