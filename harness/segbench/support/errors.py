"""The ways in which a run can end badly, each with its own exit status."""

import difflib
import sys
from collections.abc import Iterable
from pathlib import Path

# The attribute of a pytest report whose failure was not the unit's. With it, it travels from an xdist worker.
NO_VERDICT_MARK = "segbench_no_verdict"


class InputError(ValueError):
    """A file or argument cannot be used. Exit status 2."""

    def __init__(self, cause: str, path: Path | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: {self.cause}" if self.path else self.cause


class MissingCapability(InputError):
    """The target cannot do what was asked, such as stacking the deck. Under pytest, the test is skipped."""


class MissingPart(MissingCapability):
    """The bench has no part for it, or the key is not wired."""


class TooBrief(MissingPart):
    """The bench cannot time so short a press."""


class MissingSymbols(MissingCapability):
    """The emulator could do it, given the right symbols. So it is no reason to skip a test."""


class UnitFailure(AssertionError):
    """The unit did not do what was expected. Exit status 1."""


class NoVerdict(Exception):
    """The unit could not be judged, as when its glass is unreadable. Exit status 3."""


class KeysInDoubt(NoVerdict):
    """No verdict yet: it becomes a failure if the keys that led to it work. Its last line names them."""

    @property
    def failure(self) -> UnitFailure:
        return UnitFailure(str(self).rpartition("\n")[0])


def warn(text: str) -> None:
    print(f"segbench: {text}", file=sys.stderr)


def quoted(text: object) -> str:
    shown = repr(text)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """The message for a name that is not among `known`."""
    by_lower = {name.lower(): name for name in known}
    if close := difflib.get_close_matches(word.lower()[:100], by_lower, n=1, cutoff=0.6):
        return f"unknown {what} {quoted(word)}; did you mean {by_lower[close[0]]}?"
    choices = f"choose from {', '.join(by_lower.values())}" if by_lower else "there are none"
    return f"unknown {what} {quoted(word)}; {choices}"


def comes_of_ctrl_c(error: BaseException | None) -> bool:
    """Compiled code that is interrupted reports it as an error of its own, such as SystemError."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None
