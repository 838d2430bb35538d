"""Small records for a lot, which need no bench."""

from dataclasses import replace

from segbench.jobs.lot.store import LotFile
from segbench.spec.record import Clause, ClauseResult, Finding, Measurement, Record

STANDBY, CLOCK, STUCK = "electrical.standby-current", "electrical.clock", "wiring.stuck-segments"
PASSED = Record("ht113ra", {}, [ClauseResult(Clause("a", "", ""), "pass", True, 1, 0, ())], (), (), 0, 1.0)
BAD_CONTACT = replace(PASSED, inconclusive="bad contact")


def having(clause, verdict, *seen, unnamed=0, **changes):
    findings = [Finding(0, "none", each, "") for each in seen]
    result = ClauseResult(Clause(clause, "", ""), verdict, False, 1, len(seen) + unnamed, findings)
    return replace(PASSED, clauses=[*PASSED.clauses, result], **changes)


def failing(clause, *seen, **changes):
    return having(clause, "fail", *seen, **changes)


def leaking(value):
    return failing(STANDBY, "high", measurements=[Measurement("standby", value, "µA", None, 3, STANDBY)])


def off_pitch(value):
    return failing(CLOCK, "off", measurements=[Measurement("clock", value, "%", -1, 1, CLOCK)])


def enter(lot, serial, record, kind="screening", operator="Ada"):
    """With no record, the attempt was interrupted."""
    file = LotFile(lot, "ht113ra")
    attempt = file.begin(kind, serial, operator, "lab.toml")
    if record:
        file.finish(attempt, record, b"")
