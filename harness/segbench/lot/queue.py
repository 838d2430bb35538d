"""Which unit is next, and the talk with the operator."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from segbench.errors import InputError
from segbench.lot.serials import checked_serial
from segbench.lot.standing import units_of
from segbench.lot.store import LotFile

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "s": None, "skip": None}


def _line(prompt: str) -> str | None:
    print(prompt, end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return line.strip() if line else None


def ask_operator(question: str) -> bool | None:
    while (answer := _line(f"{question} [yes/no/skip] ")) is not None:
        if answer.lower() in _ANSWERS:
            return _ANSWERS[answer.lower()]
    return None


def as_they_are_typed(prompting: bool) -> Iterator[str]:
    prompt = "Seat a unit, then scan or type its serial number (or just Enter to stop): "
    while line := _line(prompt if prompting else ""):
        try:
            yield checked_serial(line)
        except InputError as error:
            print(f"segbench: {error}", file=sys.stderr)


def once_seated(serials: Iterator[str]) -> Iterator[str]:
    for serial in serials:
        if _line(f"Seat {serial}, then press Enter: ") is None:
            return
        yield serial


def still_due(lot: LotFile, listed: Sequence[str]) -> Iterator[str]:
    """Leaves out those that have a verdict for each time that they are listed, from this bench or another."""
    times: Counter[str] = Counter()
    for serial in listed:
        times[serial.casefold()] += 1
        records = [record for unit in units_of(lot, serial=serial) for record in unit.records]
        if sum(record.outcome != "inconclusive" for record in records) < times[serial.casefold()]:
            yield serial
