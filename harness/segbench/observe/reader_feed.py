"""The one way in which events reach a Reader."""

from collections.abc import Callable, Mapping
from copy import copy, deepcopy
from typing import Any, Self, TypeVar

from segbench.observe.lcd.glass import GlassMap, Screen
from segbench.observe.reader import Reader
from segbench.support.user_code import raise_user_error
from segbench.trace.events import Event, Key, Picture

Result = TypeVar("Result")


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
                self.screen = self._glass.read(event.lcd)
                self._call(self._reader.see, event.t, self.screen)
                return self.screen
        elif type(event) is Key and event.down:
            self._call(self._reader.feel, event.t, event.key)
        return None

    def read(self) -> Mapping[str, Any]:
        return self._call(self._reader.read)

    def fork(self) -> Self:
        """A feed that goes on from here without changing this one."""
        twin = copy(self)
        twin._reader = deepcopy(self._reader)
        return twin

    def _call(self, method: Callable[..., Result], *arguments: object) -> Result:
        try:
            return method(*arguments)
        except Exception as error:
            raise_user_error(self._reader, error)
