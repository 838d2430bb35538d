"""Which unit is next, and the talk with the operator."""

import io
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from segbench.jobs.lot.serials import checked_serial, is_heading, serials_in
from segbench.jobs.lot.standing import units_of
from segbench.jobs.lot.store import LotFile
from segbench.support.errors import InputError, NoVerdict, quoted, warn
from segbench.support.files import MAX_TEXT_BYTES, MEGABYTE, decoded
from segbench_common.decoding import stream_text
from segbench_common.errors import TextError

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "s": None, "skip": None}
_INPUT = Path("standard input")


class Console:
    """Standard input, at which there may be an operator, a handler's program or a file."""

    def __init__(self) -> None:
        self.ended = False
        self._is_terminal = bool(sys.stdin and sys.stdin.isatty())
        self._lines = (line for text in self._arrivals() for line in text.removesuffix("\n").split("\n"))

    def ask(self, question: str) -> bool | None:
        while (answer := self._line(f"{question} [yes/no/skip] ")) is not None:
            if answer.lower() in _ANSWERS:
                return _ANSWERS[answer.lower()]
            warn(f"{quoted(answer)} is not yes, no or skip")
        raise NoVerdict("the input ended before the operator had answered; --unattended skips the questions")

    def serials(self, unattended: bool) -> Iterator[str]:
        """Only at a terminal does an empty line end them: in a pipe, more units may follow it."""
        if unattended and not self._is_terminal:
            return self._as_a_list()
        stop = " (or just Enter to stop)" if self._is_terminal else ""
        return self._one_by_one(
            "" if unattended else f"Seat a unit, then scan or type its serial number{stop}: "
        )

    def is_seated(self, serial: str) -> bool:
        while (line := self._line(f"Seat {serial}, then press Enter: ")) is not None:
            if line.casefold() in ("", "y", "yes", serial.casefold()):
                return True
            warn(f"the next unit is {serial}, not {quoted(line)}")
        return False

    def _one_by_one(self, prompt: str) -> Iterator[str]:
        while (line := self._line(prompt)) is not None and (line or not self._is_terminal):
            if line.lower() in _ANSWERS or is_heading(line):
                warn(f"{quoted(line)} is not a serial number")
            elif line:
                try:
                    yield checked_serial(line)
                except InputError as error:
                    if not self._is_terminal:  # no one is there to type it again
                        raise InputError(error.cause, _INPUT) from None
                    warn(error.cause)

    def _as_a_list(self) -> Iterator[str]:
        """A handler sends the next only after a verdict, so the list is read as far as it has come."""
        text, taken = "", 0
        for more in self._arrivals():
            text += more
            serials = serials_in(text, _INPUT, taken)
            yield from serials[taken:]
            taken = len(serials)

    def _line(self, prompt: str) -> str | None:
        print(prompt, end="", file=sys.stderr, flush=True)
        line = next(self._lines, None)
        if prompt and (line is None or not self._is_terminal):
            print(file=sys.stderr)
        self.ended = line is None
        return line and line.strip()

    def _arrivals(self) -> Iterator[str]:
        """Whole lines, as many as have come. A terminal has an encoding of its own; a pipe is like a file."""
        pipe = getattr(sys.stdin, "buffer", None)
        if self._is_terminal or not isinstance(pipe, io.BufferedIOBase):
            for line in iter(sys.stdin.readline, "") if sys.stdin else ():
                yield decoded(line.encode(errors="surrogateescape"), _INPUT)
            return
        try:
            for text in stream_text(iter(lambda: pipe.read1(MAX_TEXT_BYTES), b""), MAX_TEXT_BYTES, wait=True):
                if len(text) > MAX_TEXT_BYTES:
                    raise TextError(f"a line is over the limit of {MAX_TEXT_BYTES // MEGABYTE} MiB")
                yield text.replace("\xa0", " ")
        except TextError as error:
            raise InputError(error.cause, _INPUT) from None


def still_due(lot: LotFile, listed: Sequence[str]) -> Iterator[str]:
    """Leaves out those that have a verdict for each time that they are listed, from this bench or another."""
    times: Counter[str] = Counter()
    for serial in listed:
        times[serial.casefold()] += 1
        found = units_of(lot, serial=serial)
        if not found or found[0].outcome == "inconclusive" or found[0].verdicts < times[serial.casefold()]:
            yield serial
