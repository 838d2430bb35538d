"""What every driver has, whichever parts of a bench it offers."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Protocol

from pydantic import Field

from segbench.observe.lcd.face import Face
from segbench.support.errors import InputError
from segbench.support.names import known_name
from segbench.support.settings import Section

NOT_WIRED = "-"


class Clock(Protocol):
    """The bench's one clock, in seconds. A driver takes its times from this, and waits on it."""

    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...


class HostClock:
    def now(self) -> float:
        return time.perf_counter()  # `monotonic` has steps of 16 ms on Windows

    def sleep(self, seconds: float) -> None:
        time.sleep(max(0, seconds))


@dataclass(frozen=True)
class Context:
    """What a driver is told of the bench and the device."""

    folder: Path  # of the bench file
    keys: Sequence[str] = ()
    lines: Sequence[str] = ()
    segs: int = 0
    coms: int = 0
    aliases: Mapping[str, str] = field(default_factory=dict)
    clock: Clock = field(default_factory=HostClock)
    face: Face | None = None  # the device's artwork, by which a camera finds the segments

    def own_keys(self, setting: str, typed: Sequence[str]) -> list[str]:
        """The device's own name for each key that a setting lists. "-" stays, for one that is not wired."""
        return _own_names(setting, typed, "key", {**self.aliases, **{key: key for key in self.keys}})

    def own_lines(self, setting: str, typed: Sequence[str]) -> list[str]:
        return _own_names(setting, typed, "line", {line: line for line in self.lines})


def _own_names(setting: str, typed: Sequence[str], what: str, own: Mapping[str, str]) -> list[str]:
    try:
        names = [name if name == NOT_WIRED else own[known_name(what, name, own)] for name in typed]
    except InputError as error:
        raise BadSetting(setting, error.cause) from None
    for name in names:
        if name != NOT_WIRED and names.count(name) > 1:
            raise BadSetting(setting, f"{name} is wired twice")
    return names


class BadSetting(ValueError):
    """Raised by a driver for a setting that does not fit the device. The user is shown its line."""

    def __init__(self, setting: str, cause: str) -> None:
        super().__init__(setting, cause)
        self.setting, self.cause = setting, cause


class Driver:
    """One piece of equipment. Subclass the class of each part that it offers, such as `SupplyDriver`."""

    class Settings(Section):
        """What its table in the bench file may hold. Subclass it to add your own."""

        timeout_s: float = Field(10, ge=0.01, le=600)

    PART: ClassVar[str]
    ADDRESS: ClassVar[str] = ""  # the setting that a virtual bench fills in, for a driver that it simulates
    NEVER_HANGS: ClassVar[bool] = False  # it keeps to `timeout_s` by itself, so no thread need watch it

    identity: str = ""
    """Its make, model and serial number, for the report."""

    def __init__(self, settings: Any, bench: Context) -> None:
        """Touches no equipment. It may raise `BadSetting`."""
        self.settings, self.bench = settings, bench
        self._resources = ExitStack()  # closed after `close`, or after an `open` that failed

    @classmethod
    def possible_parts(cls) -> list[str]:
        return [vars(base)["PART"] for base in cls.__mro__ if "PART" in vars(base)]

    def parts(self) -> Sequence[str]:
        """Those that these settings wire up; by default, all that the class offers."""
        return self.possible_parts()

    def open(self) -> None:
        """Connects to the equipment."""

    def close(self) -> None:
        """Lets go of the connection."""
