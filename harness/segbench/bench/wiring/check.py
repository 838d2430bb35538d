"""Exercises a unit until every key and segment has shown that it works, or the time is up."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from segbench.bench.settings import NOT_WIRED
from segbench.bench.target import BenchTarget
from segbench.bench.wiring.contact import check_contact
from segbench.bench.wiring.keys import RESPONSE_SECONDS, KeyWatch
from segbench.bench.wiring.segments import SegmentWatch
from segbench.errors import MissingCapability, NoVerdict
from segbench.session import Session
from segbench.validation.ledger import Ledger
from segbench.validation.record import Clause, Finding, Record
from segbench.validation.stage import stage_record

CONTACT, KEYS, STUCK, BRIDGED, STEADY = CLAUSES = (
    Clause("wiring.contact", "Wiring", "The fixture touches every COM and SEG pin."),
    Clause("wiring.keys", "Wiring", "Every key has an effect."),
    Clause("wiring.stuck-segments", "Wiring", "No segment is stuck on or off."),
    Clause("wiring.bridged-segments", "Wiring", "No two SEGs are joined."),
    Clause("wiring.steady-segments", "Wiring", "Every segment is dark at some time.", assumption=True),
)
EXERCISE_SECONDS = 600.0
_LONGEST_WAIT_FOR_CALM = 6.0
_PRESSES_BEFORE_DOUBT = 3
_PRESSES_TO_BE_SURE = 8
_TUNE_SECONDS = 1.0


def check_wiring(session: Session, seconds: float = EXERCISE_SECONDS, seed: int = 0) -> Record:
    ledger, exercise = Ledger(CLAUSES, ()), _Exercise(session, seed)
    remarks = []
    try:
        with session.listening(exercise.segments), session.listening(exercise.keys):
            check_contact(session)
            ledger.passed(CONTACT.id)
            exercise.run(session.time + seconds)
        _judge_segments(exercise.segments, ledger, session.time)
        remarks = _judge_keys(exercise, ledger, session)
    except NoVerdict as trouble:
        ledger.cannot_tell(str(trouble))
    optional = {STEADY.id} if exercise.segments.has_map else {STEADY.id, STUCK.id}
    optional |= set() if exercise.wired else {KEYS.id}
    record = stage_record(ledger, session.device.name, session.target.origin, session.time, optional)
    return replace(record, remarks=remarks)


class _Exercise:
    def __init__(self, session: Session, seed: int) -> None:
        assert isinstance(session.target, BenchTarget)
        self._session, self._random = session, Random(seed)
        self.wired = [key for key in session.target.bench.keys if key != NOT_WIRED]
        self.segments, self.keys = SegmentWatch(session.device), KeyWatch(session.device)
        self._tried_as_mute: set[str] = set()

    @property
    def unproven(self) -> list[str]:
        return [key for key in self.wired if key not in self.keys.proven]

    def run(self, deadline: float) -> None:
        session = self._session
        if "all_segments" in session.device.steps:
            with suppress(MissingCapability):  # it may need a key that is not wired
                session.perform("all_segments")
            session.restart()
        while self.wired and session.time < deadline and (self.unproven or self.segments.never_dark()):
            doubted = [key for key in self.unproven if self.keys.presses[key] >= _PRESSES_BEFORE_DOUBT]
            if doubted == self.unproven and (untried := set(doubted) - self._tried_as_mute):
                self._try_as_mute(min(untried))
                continue
            harmless = [key for key in self.wired if key not in self.keys.blanking] or self.wired
            key = self._random.choice(
                self.unproven if self.unproven and self._random.random() < 0.4 else harmless
            )
            self._press(key)
            if self.keys.blank:
                self._press(key)
            if self.keys.blank:
                session.restart()

    def _press(self, key: str) -> None:
        session = self._session
        deadline = session.time + _LONGEST_WAIT_FOR_CALM * (not self.keys.blank)
        while not self.keys.is_calm(session.time) and session.time < deadline:
            session.wait(0.1)
        session.press(key)
        session.wait(RESPONSE_SECONDS)

    def _try_as_mute(self, key: str) -> None:
        """A key that only turns the sound off shows nothing when it is pressed."""
        self._tried_as_mute.add(key)
        if "tune" in self._session.device.steps and self._plays_tune(None) and not self._plays_tune(key):
            self.keys.proven.add(key)
            self._session.restart()

    def _plays_tune(self, after: str | None) -> bool:
        session = self._session
        session.restart()
        if after:
            session.wait(_TUNE_SECONDS)
            self._press(after)
        start = session.time
        with suppress(MissingCapability):
            session.perform("tune", restart=False)
        session.wait(_TUNE_SECONDS)
        return self.keys.last_sound > start


def _judge_segments(segments: SegmentWatch, ledger: Ledger, t: float) -> None:
    for first, second in segments.bridged():
        seen = f"SEG{first} and SEG{second} bridged: they always show the same"
        picture = (segments.garbled or [segments.fullest])[-1]
        ledger.violated(BRIDGED.id, Finding(t, "each SEG to go its own way", seen, picture))
    for segment in segments.never_lit():
        if picture := segments.fullest if segments.lit_nearly_all else segments.spoilt_by(segment):
            ledger.violated(
                STUCK.id, Finding(t, "it to light", f"{segments.name(segment)} stuck off", picture)
            )
    for segment in segments.never_dark():
        spoilt = segments.spoilt_by(segment)
        seen = f"{segments.name(segment)} {'stuck on' if spoilt else 'lit all the time'}"
        ledger.violated(
            (STUCK if spoilt else STEADY).id, Finding(t, "it to go dark", seen, spoilt or segments.fullest)
        )
    if segments.fullest:
        ledger.passed(BRIDGED.id, *((STUCK.id, STEADY.id) if segments.has_map else ()))


def _judge_keys(exercise: _Exercise, ledger: Ledger, session: Session) -> list[str]:
    ledger.passes[KEYS.id] = len(exercise.wired) - len(exercise.unproven)
    for key in exercise.unproven:
        presses = exercise.keys.presses[key]
        seen = f"{key} with no effect in {presses} presses: it is dead, or its switch is not wired to it"
        if ledger.violations[STUCK.id] or ledger.violations[BRIDGED.id]:
            return ["Not every key was shown to work, since the glass is faulty."]
        if presses < _PRESSES_TO_BE_SURE:
            ledger.cannot_tell(f"there was no time to show that {key} works")
        else:
            ledger.violated(KEYS.id, Finding(session.time, "an effect", seen, session.observer.picture))
    return []
