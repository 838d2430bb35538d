"""Withdraws the verdicts that the bench, and not the unit, may have caused."""

import logging

from segbench.bench.known_good import key_switch
from segbench.dut.session import Session
from segbench.spec.record import Record, given, with_doubt, withdrawn
from segbench.support.errors import KeysInDoubt, NoVerdict
from segbench.target import Unproven

# These test the keys themselves, or pass only if the keys that they use have worked.
_OWN_KEYS, _SHOWING_KEYS = ("wiring.", "operator."), ("crosscheck.", "electrical.", "screening.")


def trusted(record: Record, session: Session) -> Record:
    """Call it once the unit has been judged, since testing a key restarts the unit."""
    target = session.target
    failed = {each.clause.id: each for each in record.clauses if each.verdict == "fail"}
    try:
        if failed:
            target.check_equipment()
            times = {
                name: each.findings[0].t if each.findings else target.time
                for name, each in failed.items()
                if not name.startswith(_OWN_KEYS)
            }
            loose = _test_keys(session, max(times.values(), default=-1))
            since = min(loose.keys.values(), default=float("inf"))
            return withdrawn(record, [name for name, t in times.items() if t >= since], loose.key_doubt)
        # A key whose switch is off keeps every rule that says that it must do nothing.
        at_risk = [name for name in given("pass", record) if not name.startswith(_OWN_KEYS + _SHOWING_KEYS)]
        if (record.outcome == "pass" or record.left_out) and at_risk:
            return with_doubt(record, _test_keys(session, target.time).key_doubt)
    except NoVerdict as trouble:
        return with_doubt(withdrawn(record, failed, ""), str(trouble))
    return record


def with_keys_tested(error: Exception, session: Session) -> Exception:
    """What a test's failure comes to once the keys that led to it have been tested. That ends the play."""
    if not isinstance(error, AssertionError | KeysInDoubt):
        return error
    failure = error.failure if isinstance(error, KeysInDoubt) else error
    try:
        doubt = _test_keys(session, session.time).key_doubt
    except NoVerdict as trouble:
        doubt = str(trouble)
    return NoVerdict(f"{failure}\nBut {doubt}.") if doubt else failure


def _test_keys(session: Session, until: float) -> Unproven:
    """Tests the unproven keys that had been pressed by then, and gives those that stay so.

    If there is any to test, the unit is restarted and left switched off.
    """
    if keys := [key for key, t in session.target.unproven().keys.items() if t <= until]:
        from segbench.checks.wiring.check import method_for

        bench = session.bench_target.bench
        logging.getLogger(__name__).info("testing the keys that have shown no effect: %s", " ".join(keys))
        with Session.on_bench(bench) as aside:  # so that this one's trace and glass stay as they are
            method = method_for(aside)
            method.prove_keys(keys)
        bench.known_good.add(map(key_switch, method.proven))
    return Unproven({key: t for key, t in session.target.unproven().keys.items() if key in keys})
