"""Where each unit of a lot stands, given all its attempts and waivers."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from segbench.errors import InputError, unknown
from segbench.lot.store import Attempt, Kind, LotFile, Waiver
from segbench.validation.record import Outcome, Record

WORDS: dict[Outcome, str] = {"pass": "pass", "fail": "fail", "inconclusive": "no verdict"}
_MOST_SERIALS_LISTED = 20


def with_waivers(record: Record, clauses: Collection[str]) -> Record:
    return replace(
        record,
        clauses=[
            replace(each, verdict="waived") if each.verdict == "fail" and each.clause.id in clauses else each
            for each in record.clauses
        ],
    )


def failed_clauses(record: Record) -> list[str]:
    return [result.clause.id for result in record.clauses if result.verdict == "fail"]


def cause_of(record: Record) -> str:
    """In a line, why it did not pass."""
    failures = [
        f"{each.clause.id}: {each.findings[0].seen}" for each in record.clauses if each.verdict == "fail"
    ]
    missed = [each.clause.id for each in record.clauses if each.required and each.verdict == "unexercised"]
    return (
        "; ".join(failures)
        or record.inconclusive
        or (f"not exercised: {', '.join(missed)}" if missed else "")
    )


class Result(NamedTuple):
    """A unit's verdict in a line. The fields are keys of `--json`."""

    serial: str
    verdict: Outcome
    cause: str

    @classmethod
    def of(cls, serial: str, record: Record) -> "Result":
        return cls(serial, record.outcome, cause_of(record))

    def __str__(self) -> str:
        return f"{self.serial}: {WORDS[self.verdict].upper()}  {self.cause}".rstrip()


@dataclass(frozen=True)
class Unit:
    serial: str
    attempts: Sequence[Attempt]
    waivers: Sequence[Waiver]

    @property
    def records(self) -> list[Record]:
        return [attempt.record for attempt in self.attempts if attempt.record]

    @property
    def waived(self) -> set[str]:
        return {waiver.clause for waiver in self.waivers}

    @property
    def first(self) -> Record | None:
        """An attempt with no verdict says nothing about the unit, so it counts neither way."""
        return next((record for record in self.records if record.outcome != "inconclusive"), None)

    @property
    def last(self) -> Record | None:
        judged = [record for record in self.records if record.outcome != "inconclusive"] or self.records
        return with_waivers(judged[-1], self.waived) if judged else None

    @property
    def outcome(self) -> Outcome:
        return self.last.outcome if self.last else "inconclusive"

    @property
    def cause(self) -> str:
        return cause_of(self.last) if self.last else "the test was interrupted"

    @property
    def failed(self) -> list[str]:
        return failed_clauses(self.last) if self.last else []

    @property
    def result(self) -> Result:
        return Result(self.serial, self.outcome, self.cause)


def units_of(lot: LotFile, kind: Kind = "screening", serial: str | None = None) -> list[Unit]:
    attempts: dict[str, list[Attempt]] = {}
    for attempt in lot.attempts(serial):
        if attempt.kind == kind:
            attempts.setdefault(attempt.serial, []).append(attempt)
    waivers = lot.waivers(serial)
    return [
        Unit(name, tried, [waiver for waiver in waivers if waiver.serial.casefold() == name.casefold()])
        for name, tried in attempts.items()
    ]


def unit_named(lot: LotFile, serial: str, qualification: bool) -> Unit:
    kind: Kind = "qualification" if qualification else "screening"
    if found := units_of(lot, kind, serial.strip()):
        return found[0]
    known = [unit.serial for unit in units_of(lot, kind)[:_MOST_SERIALS_LISTED]]
    raise InputError(unknown("serial number", serial, known), lot.path)


def standing_of(lot: LotFile, serial: str) -> Result:
    found = units_of(lot, serial=serial)
    return found[0].result if found else Result(serial, "inconclusive", "it has not been tested")


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    order: tuple[Outcome, ...] = ("pass", "inconclusive", "fail")
    return max(outcomes, key=order.index, default="pass")
