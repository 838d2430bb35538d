"""Keeps count of every check of every clause, in constant memory."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from segbench.spec.readings import Reading, Readings
from segbench.spec.record import Clause, ClauseResult, Finding, Measurement, Verdict
from segbench.spec.tally import Tally

FINDINGS_KEPT = 3
ANY_FAILURE = "*"
_TRIES_BY_CAMERA = 3

Missed = Literal["animation", "hidden"] | None  # what a camera is known to have missed


class Scoreboard:
    """Counts the passes and violations of each clause.

    What a monitor writes to. Clauses outside `chosen` are checked, but cannot fail the run.
    """

    def __init__(
        self,
        clauses: Sequence[Clause],
        readings: Sequence[Reading],
        chosen: Iterable[str] | None = None,
        fail_on_noted: bool = False,
    ) -> None:
        self.fail_on_noted = fail_on_noted
        self.clauses = {clause.id: clause for clause in clauses}
        self.chosen = frozenset(self.clauses if chosen is None else chosen)
        self.readings = Readings(readings)
        self.passes: Counter[str] = Counter()
        self.violations: Counter[str] = Counter()
        self.notes: Counter[str] = Counter()  # departures from a limit of ours, and not from the clause
        self.animated: frozenset[str] = frozenset()
        self.lost_in_gaps: Counter[str] = Counter()
        self.rounds_unexplained = 0  # of a film, by any keys
        self.findings: dict[str, list[Finding]] = {}
        self.measurements: dict[str, Measurement] = {}
        self.unobservable: frozenset[str] = frozenset()  # their evidence is not in the stream
        self.hands = 0
        self.tally = Tally()
        self.is_pooled = False  # its tally is judged only as part of a larger one
        self.findings_kept = FINDINGS_KEPT  # of each clause
        self.first_failure: str | None = None
        self.doubt: str | None = None  # why no pass can be given
        # What the monitor has learned of the unit's pace, so that the driver gives it time.
        self.has_slow_keys = self.wants_longer_looks = False

    def passed(self, *clauses: str) -> None:
        passes = self.passes
        for clause in clauses:
            passes[clause] += 1

    def violated(self, clause: str, finding: Finding) -> None:
        if clause in self.unobservable:
            return
        if not self.violations[clause]:
            self.findings.pop(clause, None)  # which were only notes
        self.violations[clause] += 1
        self._keep(clause, finding)
        if self.would_fail(clause):
            self.first_failure = self.first_failure or clause

    def noted(self, clause: str, finding: Finding) -> None:
        """The unit keeps to the clause's words, but not to a limit that we chose for it."""
        if self.fail_on_noted or self.clauses[clause].assumption:
            self.violated(clause, finding)
        elif clause not in self.unobservable:
            self.notes[clause] += 1
            if not self.violations[clause]:
                self._keep(clause, finding)

    def unsure(self, clause: str, finding: Finding, missed: Missed) -> None:
        """The unit has broken the clause, or else a camera has missed a picture.

        A fault may show only in turns that have an animation, so that excuses none but the clauses about it.
        """
        if missed == "hidden":
            return
        if missed == "animation" and clause in self.animated:
            self.lost_in_gaps[clause] += 1
        elif self.would_fail(clause) and clause not in self.unobservable:
            self.cannot_tell(
                f"either a picture was too brief for the camera, or the unit broke {clause} at "
                f"{finding.t:.1f} s (expected {finding.expected}, saw {finding.seen})"
            )

    @property
    def too_brief(self) -> frozenset[str]:
        """The clauses whose evidence keeps coming too fast for the camera."""
        lost = self.lost_in_gaps
        return frozenset(name for name in lost if lost[name] >= _TRIES_BY_CAMERA) - self.unobservable

    def would_fail(self, clause: str) -> bool:
        """Whether to violate it is to fail the run."""
        return clause in self.chosen and (self.fail_on_noted or not self.clauses[clause].assumption)

    def _keep(self, clause: str, finding: Finding) -> None:
        kept = self.findings.setdefault(clause, [])
        if len(kept) < self.findings_kept:
            kept.append(finding)

    @property
    def failed_unchosen(self) -> list[str]:
        return [name for name in self.violations if name not in self.chosen and self.verdict(name) == "fail"]

    def awaited_failure(self, awaited: str) -> str | None:
        """That clause once it is violated; for ANY_FAILURE, the first to fail."""
        if awaited == ANY_FAILURE:
            return self.first_failure
        return awaited if self.violations[awaited] else None

    def measured(self, measurement: Measurement) -> None:
        """Keeps the latest value under each name, unless an earlier one was out of limits."""
        earlier = self.measurements.get(measurement.name)
        if earlier is None or within_limits(earlier):
            self.measurements[measurement.name] = measurement

    def cannot_tell(self, reason: str) -> None:
        self.doubt = self.doubt or reason

    def checks(self, clause: str) -> int:
        if clause in self.unobservable:
            return 0
        return self.passes[clause] + self.violations[clause] + self.notes[clause]

    def verdict(self, clause: str) -> Verdict:
        counts = self.checks(clause), self.violations[clause], self.notes[clause]
        return verdict_on(self.clauses[clause], *counts, self.fail_on_noted)

    def result(self, clause: str, required: bool) -> ClauseResult:
        counts, findings = (
            (self.checks(clause), self.violations[clause] or self.notes[clause]),
            tuple(self.findings.get(clause, ())),
        )
        return ClauseResult(self.clauses[clause], self.verdict(clause), required, *counts, findings)


def verdict_on(
    clause: Clause, checks: int, violations: int, notes: int = 0, fail_on_noted: bool = False
) -> Verdict:
    if violations or notes:
        return "fail" if fail_on_noted or (violations and not clause.assumption) else "noted"
    return "pass" if checks else "unexercised"


def within_limits(measurement: Measurement) -> bool:
    low, high, value = measurement.low, measurement.high, measurement.value
    return math.isfinite(value) and (low is None or value >= low) and (high is None or value <= high)
