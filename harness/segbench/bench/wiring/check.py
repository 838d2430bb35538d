"""The wiring check: its clauses, and their verdicts."""

from dataclasses import replace

from segbench.bench.wiring.contact import check_contact
from segbench.bench.wiring.exercise import Exercise
from segbench.bench.wiring.segments import SegmentWatch
from segbench.errors import NoVerdict
from segbench.scenario import device_steps
from segbench.session import Session
from segbench.validation.ledger import Ledger
from segbench.validation.record import Clause, Finding, Record
from segbench.validation.stage import stage_record

CONTACT, KEYS, BUZZER, STUCK, BRIDGED, STEADY = CLAUSES = (
    Clause("wiring.contact", "Wiring", "The fixture touches every COM and SEG pin."),
    Clause("wiring.keys", "Wiring", "Every key has an effect."),
    Clause("wiring.buzzer", "Wiring", "The buzzer's pin is driven."),
    Clause("wiring.stuck-segments", "Wiring", "No segment is stuck on or off."),
    Clause("wiring.bridged-segments", "Wiring", "No two SEGs are joined."),
    Clause("wiring.steady-lamps", "Wiring", "Every lamp is dark at some time.", assumption=True),
)
EXERCISE_SECONDS = 600.0
MAX_FAULTS_NAMED = 64
_PRESSES_TO_BE_SURE = 8


def check_wiring(session: Session, seconds: float = EXERCISE_SECONDS, seed: int = 0) -> Record:
    ledger, exercise = Ledger(CLAUSES, ()), Exercise(session, seed)
    ledger.findings_kept = MAX_FAULTS_NAMED  # each is another part, and a waiver covers only those named
    remarks = []
    try:
        with session.listening(exercise.segments), session.listening(exercise.keys):
            check_contact(session)
            ledger.passed(CONTACT.id)
            exercise.run(session.time + seconds)
        if not exercise.segments.fits_map():
            raise NoVerdict(
                f"the glass does not fit the map of {session.device.name}; if this is another product, "
                "check it with `bench check --unmapped`, and then map it with `segbench learn`"
            )
        _judge_segments(exercise.segments, ledger)
        _judge_buzzer(exercise, ledger, session)
        remarks = _judge_keys(exercise, ledger, session)
        if not ledger.first_failure:
            remarks += _not_shown(exercise.segments)
    except NoVerdict as trouble:
        ledger.cannot_tell(str(trouble))
    is_required = {
        STEADY: False,
        STUCK: exercise.segments.has_map,
        KEYS: bool(exercise.wired),
        BUZZER: bool(exercise.wired) and "tune" in session.device.steps,
    }
    optional = [clause.id for clause, required in is_required.items() if not required]
    record = stage_record(ledger, session.device.name, session.target.origin, session.time, optional)
    return replace(record, remarks=remarks)


def _judge_segments(segments: SegmentWatch, ledger: Ledger) -> None:
    for first, second in segments.bridged():
        seen = f"SEG{first} and SEG{second} bridged: they always show the same"
        picture = (segments.garbled or [segments.fullest])[-1]
        ledger.violated(BRIDGED.id, segments.finding("each SEG to go its own way", seen, picture))
    for segment in segments.never_lit():
        if spoilt := segments.fullest if segments.lit_nearly_all else segments.spoilt_by(segment):
            ledger.violated(
                STUCK.id, segments.finding("it to light", f"{segments.name(segment)} stuck off", spoilt)
            )
    for segment in segments.never_dark():
        name = segments.name(segment)
        if spoilt := segments.spoilt_by(segment):
            ledger.violated(STUCK.id, segments.finding("it to go dark", f"{name} stuck on", spoilt))
        elif segments.is_lamp(segment):
            seen = f"{name} lit throughout the check"
            ledger.violated(STEADY.id, segments.finding("it to go dark", seen, segments.fullest))
    if segments.garbled and not ledger.first_failure:
        ledger.cannot_tell(
            f"{len(segments.garbled)} pictures could not be read, such as {segments.garbled[0]}"
        )
    if segments.fullest:
        ledger.passed(BRIDGED.id, *((STUCK.id, STEADY.id) if segments.has_map else ()))


def _not_shown(segments: SegmentWatch) -> list[str]:
    pairs = ", ".join(f"SEG{seg} and SEG{seg + 1}" for seg in segments.untold_neighbours())
    strokes = ", ".join(segments.name(each) for each in segments.never_dark() if not segments.is_lamp(each))
    gaps = {
        "No picture told these apart, so a bridge would not have shown": pairs,
        "Nothing that was shown needed these to be dark": strokes,
    }
    return [f"{gap}: {names}." for gap, names in gaps.items() if names]


def _judge_buzzer(exercise: Exercise, ledger: Ledger, session: Session) -> None:
    if exercise.keys.last_sound >= 0:
        ledger.passed(BUZZER.id)
    elif "tune" in session.device.steps and set(_tune_keys(session)) <= exercise.keys.proven:
        seen = "no sound at all: the buzzer's pin is dead, or its probe is off"
        ledger.violated(BUZZER.id, Finding(session.time, "a tune", seen, session.observer.picture))


def _tune_keys(session: Session) -> list[object]:
    steps = device_steps(session.device, "tune") if "tune" in session.device.steps else []
    return [step.arguments[0] for step in steps if step.method in ("press", "hold")]


def _judge_keys(exercise: Exercise, ledger: Ledger, session: Session) -> list[str]:
    ledger.passes[KEYS.id] = len(exercise.wired) - len(exercise.unproven)
    if exercise.unproven and any(ledger.violations[clause.id] for clause in (STUCK, BRIDGED, BUZZER)):
        return ["Not every key was shown to work, since the glass or the buzzer is faulty."]
    # While the key that starts a game is dead, the others have no chance to show what they do.
    starters = [key for key in exercise.unproven if key in _tune_keys(session)]
    for key in starters or exercise.unproven:
        presses = exercise.keys.presses[key]
        seen = f"{key} with no effect in {presses} presses: it is dead, or its switch is not wired to it"
        if presses < _PRESSES_TO_BE_SURE:
            ledger.cannot_tell(f"there was no time to show that {key} works")
        else:
            ledger.violated(KEYS.id, Finding(session.time, "an effect", seen, session.observer.picture))
    return []
