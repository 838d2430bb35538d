"""Withdraws the verdicts that the bench, and not the unit, may have caused."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from segbench.device import Device
from segbench.errors import NoVerdict
from segbench.events import Event, Line
from segbench.session import Session
from segbench.target import Target
from segbench.validation.judging import Judging
from segbench.validation.record import Record, given, with_doubt, withdrawn

# These test the keys themselves, or pass only if the keys that they use have worked.
_OWN_KEYS, _SHOWING_KEYS = ("wiring.", "operator."), ("crosscheck.", "electrical.", "screening.")


def trusted(record: Record, target: Target) -> Record:
    """Call it once the unit has been judged, since testing a key restarts the unit."""
    failed = {each.clause.id: each for each in record.clauses if each.verdict == "fail"}
    try:
        if failed:
            target.check_equipment()
            times = {
                name: each.findings[0].t if each.findings else target.time
                for name, each in failed.items()
                if not name.startswith(_OWN_KEYS)
            }
            loose = target.test_keys(max(times.values(), default=-1))
            since = min(loose.keys.values(), default=float("inf"))
            return withdrawn(record, [name for name, t in times.items() if t >= since], loose.of_keys)
        # A key whose switch is off keeps every rule that says that it must do nothing.
        at_risk = [name for name in given("pass", record) if not name.startswith(_OWN_KEYS + _SHOWING_KEYS)]
        if (record.outcome == "pass" or record.left_out) and at_risk:
            return with_doubt(record, target.test_keys(target.time).of_keys)
    except NoVerdict as trouble:
        return with_doubt(withdrawn(record, failed, ""), str(trouble))
    return record


@contextmanager
def minding_probes(session: Session, device: Device) -> Iterator[Callable[[Record], Record]]:
    """For a spec that judges the unit meanwhile. Gives a function to put its record through afterwards."""
    events: list[Event] = []

    def without_silent_probes(record: Record) -> Record:
        unproven = session.target.unproven()
        if not (unproven.buzzer or unproven.lines):
            return record
        sure = [each for each in events if type(each) is not Line or each.line not in unproven.lines]
        judging = Judging(device, (), sure)
        for event in sure:
            judging(event)
        judging.end(record.duration)
        ledger = judging.ledger
        lost = [name for name in given("fail", record) if not ledger.violations[name]]
        record = withdrawn(record, lost, unproven.of_outputs)
        if unearned := [name for name in given("pass", record) if not ledger.checks(name)]:
            remark = f"Left unjudged: {', '.join(unearned)}. There was {unproven.of_outputs}."
            record = replace(withdrawn(record, unearned, ""), remarks=[*record.remarks, remark])
        return record

    unproven = session.target.unproven()
    if unproven.buzzer or unproven.lines:
        with session.listening(events.append):
            yield without_silent_probes
    else:
        yield lambda record: record
