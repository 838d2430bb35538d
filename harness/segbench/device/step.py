"""One thing that is done to a unit, as data: what a scenario is read into, and a recording is made of."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from segbench.support.errors import InputError, NoVerdict, UnitFailure
from segbench.target import Capability

NANOSECONDS = 1_000_000_000


def seconds_text(seconds: float) -> str:
    return f"{seconds:.9f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class Step:
    """A call of one of `Dut`'s methods."""

    method: str
    arguments: tuple[Any, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)
    needs: Capability | None = None
    path: Path | None = None
    line: int | None = None

    @classmethod
    def press(cls, key: str, times: int = 1, seconds: float | None = None) -> Self:
        return cls("press", (key, times), {} if seconds is None else {"seconds": seconds})

    @classmethod
    def wait(cls, nanoseconds: int) -> Self:
        return cls("wait", (nanoseconds / NANOSECONDS,))

    @property
    def is_a_check(self) -> bool:
        return "expect" in self.method or self.method == "press_until"

    @property
    def text(self) -> str:
        """As a scenario words it. An expectation needs the device, and is worded by `expect_line`."""
        what, *more = self.arguments
        match self.method:
            case "press":
                length = f" for {seconds_text(self.keywords['seconds'])} s" if self.keywords else ""
                return f"press {what}{f' x{more[0]}' * (more[0] != 1)}{length}"
            case "wait":
                return f"wait {seconds_text(what)} s"
            case "power":
                return f"power {'on' if what else 'off'}"
            case "write_ram":
                return f"write ram {what} {' '.join(f'{nibble:X}' for nibble in more[0])}"
            case "stack_deck":
                return f"deck {' '.join(what)}"
            case "set_variable":
                return f"bank {more[0]}" if what == "bank" else f"set {what} {more[0]}"
        return f"{self.method} {what}"

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise error if error.path else type(error)(error.cause, self.path, self.line) from None
        except (UnitFailure, NoVerdict) as error:
            raise type(error)(f"{self.path}:{self.line}: {error}" if self.path else str(error)) from None
