"""The outcome of a validation. The exit status and every report come from this one record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from segbench.target import Capability

Verdict = Literal["pass", "fail", "unexercised", "noted", "not-applicable", "waived"]
Outcome = Literal["pass", "fail", "inconclusive"]


@dataclass(frozen=True)
class Clause:
    id: str
    section: str
    text: str
    needs: Capability | None = None
    assumption: bool = False  # ours rather than the manual's, so a departure is noted and not failed


@dataclass(frozen=True)
class Finding:
    t: float
    expected: str
    seen: str
    picture: str


@dataclass(frozen=True)
class ClauseResult:
    clause: Clause
    verdict: Verdict
    required: bool
    checks: int
    violations: int
    findings: Sequence[Finding]  # the first few


@dataclass(frozen=True)
class InferredReading:
    """How the unit settles a passage that the manual leaves open."""

    id: str
    matter: str
    chosen: str | None  # None if play never told the readings apart
    is_default: bool


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    unit: str
    low: float | None
    high: float | None
    clause: str


@dataclass(frozen=True)
class Record:
    device: str
    origin: Mapping[str, object]  # as in a trace's header
    clauses: Sequence[ClauseResult]
    readings: Sequence[InferredReading]
    measurements: Sequence[Measurement]
    hands: int
    duration: float
    stopped: str | None = None  # why the run ended early, if it did
    inconclusive: str | None = None  # why no pass can be given, whatever the clauses say

    @property
    def outcome(self) -> Outcome:
        if any(result.verdict == "fail" for result in self.clauses):
            return "fail"
        unexercised = any(result.required and result.verdict == "unexercised" for result in self.clauses)
        nothing_passed = not any(result.verdict == "pass" for result in self.clauses)
        return "inconclusive" if unexercised or nothing_passed or self.inconclusive else "pass"
