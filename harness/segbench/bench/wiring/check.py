"""The wiring check, and its verdicts on the parts that a loose probe can make look dead."""

from dataclasses import replace

from segbench.bench import known_good
from segbench.bench.target import bench_target
from segbench.bench.wiring.by_play import ByPlay
from segbench.bench.wiring.by_rom import ByRom
from segbench.bench.wiring.clauses import BRIDGED, BUZZER, CLAUSES, CONTACT, KEYS, STEADY, STUCK
from segbench.bench.wiring.contact import StillPins, check_contact
from segbench.bench.wiring.method import Method
from segbench.errors import NoVerdict
from segbench.session import Session
from segbench.validation.ledger import Ledger
from segbench.validation.record import Finding, Record
from segbench.validation.stage import stage_record

EXERCISE_SECONDS = 600.0
MAX_FAULTS_NAMED = 64
_TRY_A_GOOD_UNIT = "try a unit that you know to be good"


def method_for(session: Session, seed: int = 0) -> Method:
    """A Reader can tell what a key did in any ROM of the design, so it is preferred."""
    device = session.device
    by_rom = device.runs_its_firmware and "ready" not in device.reader.FIELDS
    return ByRom(session, seed) if by_rom else ByPlay(session, seed)


def check_wiring(session: Session, seconds: float = EXERCISE_SECONDS, seed: int = 0) -> Record:
    ledger, method = Ledger(CLAUSES, ()), method_for(session, seed)
    ledger.findings_kept = MAX_FAULTS_NAMED  # each is another part, and a waiver covers only those named
    good = bench_target(session).bench.known_good
    remarks, doubts = [], []
    try:
        check_contact(session)
        ledger.passed(CONTACT.id)
        method.exercise(seconds)
        remarks = method.judge_glass(ledger)
        doubts = [*_judge_buzzer(method, ledger), *_judge_keys(method, ledger)]
    except StillPins as still:
        if all(map(good.blames_pin, still.pins)):
            seen = f"{still.seen}, at two seatings, by a probe that worked on the unit before"
            ledger.violated(CONTACT.id, Finding(session.time, "every pin to alternate", seen, ""))
        else:
            doubts = [str(still)]
    except NoVerdict as trouble:
        doubts = [str(trouble)]
    good.add(map(known_good.key_switch, method.proven))
    is_required = {
        STEADY: False,
        STUCK: method.finds_stuck_segments,
        KEYS: bool(method.wired),
        BUZZER: method.expects_sound,
    }
    optional = [clause.id for clause, required in is_required.items() if not required]
    record = stage_record(ledger, session.device.name, session.target.origin, session.time, optional)
    doubt = "; ".join(filter(None, (*doubts, ledger.doubt))) or None
    return replace(record, remarks=remarks, inconclusive=doubt, worked=sorted(good.on_this_unit))


def _judge_buzzer(method: Method, ledger: Ledger) -> list[str]:
    """Returns any doubt."""
    session = method.session
    good = bench_target(session).bench.known_good
    if known_good.BUZZER in good.on_this_unit:
        ledger.passed(BUZZER.id)
    elif method.expects_sound and known_good.BUZZER in good:
        seen = "no sound at all, by a probe that worked on the unit before"
        ledger.violated(BUZZER.id, Finding(session.time, "a tune", seen, session.observer.picture))
    elif method.expects_sound:
        return [f"no sound at all: either the buzzer's pin is dead, or its probe is off; {_TRY_A_GOOD_UNIT}"]
    return []


def _judge_keys(method: Method, ledger: Ledger) -> list[str]:
    """Returns any doubts."""
    session, doubts = method.session, []
    good = bench_target(session).bench.known_good
    silent = method.expects_sound and known_good.BUZZER not in good.on_this_unit
    if method.unproven and (silent or any(ledger.violations[clause.id] for clause in (STUCK, BRIDGED))):
        return [f"with such a glass or buzzer, it could not be shown that {_listed(method.unproven)}"]
    for key, effort in method.no_effect.items():
        seen = f"{key} with no effect {effort}"
        if known_good.key_switch(key) in good.on_last_unit:
            seen += ", by a switch that worked on the unit before"
            ledger.violated(KEYS.id, Finding(session.time, "an effect", seen, session.observer.picture))
        else:
            unreached = "" if session.device.runs_its_firmware else ", or the play never reached its job"
            doubts.append(f"{seen}: either the key is dead, or its switch is not wired to it{unreached}")
    doubts += [_TRY_A_GOOD_UNIT] * bool(doubts)
    if untried := [key for key in method.unproven if key not in method.no_effect]:
        doubts.append(f"nothing that was tried could show that {_listed(untried)}")
    if not doubts:
        ledger.passes[KEYS.id] = len(method.wired) - len(method.unproven)
    return doubts


def _listed(keys: list[str]) -> str:
    return f"{', '.join(keys)} {'works' if len(keys) == 1 else 'work'}"
