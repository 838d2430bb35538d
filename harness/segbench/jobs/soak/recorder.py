"""Plays a failed unit again up to its failure, and notes its keys and cards as steps."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from segbench.device.device import Device
from segbench.device.step import Step
from segbench.dut.session import Session
from segbench.jobs.soak.plan import PlannedUnit
from segbench.jobs.soak.playing import Subject, random_play
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.support.errors import MissingCapability
from segbench.target import Target
from segbench.trace.events import Sink
from segbench.variables import Value

_UNREADABLE = "a glass that can be read"


@dataclass
class Move:
    step: Step | None
    pause: int = 0  # in nanoseconds, from its end to the next move


@dataclass
class Stretch:
    """A hand, or the keys before one, which choose its game and stake."""

    is_hand: bool
    bank: Value | None  # at its start
    moves: list[Move] = field(default_factory=list)
    cards: list[Value | None] = field(default_factory=list)


def finding_in(scoreboard: Scoreboard, clause: str | None) -> Finding | None:
    """The first violation of the clause; or for None, why the unit could not be judged."""
    if clause is None:
        return Finding(0, _UNREADABLE, scoreboard.doubt, "") if scoreboard.doubt else None
    return next(iter(scoreboard.findings.get(clause, ())), None)


def cards_drawn_by(session: Session) -> list[Value | None]:
    """A list that gains each card that the unit draws; it stays empty if the unit cannot be stacked."""
    try:
        return session.emulator.log_cards()
    except MissingCapability:
        return []


def record_failure(subject: Subject, unit: PlannedUnit, clause: str | None) -> list[Stretch]:
    with subject.power_up(unit, _RecordingSession) as session:
        run = random_play(session, unit)
        session.count_hands = lambda: run.controls.hands_begun

        def play_until_found() -> None:
            while not finding_in(run.scoreboard, clause):
                run.play_a_hand()
                session.begin_stretch(is_hand=False)

        run.to_record(play_until_found)
        session.begin_stretch(is_hand=False)
    return [stretch for stretch in session.stretches if stretch.moves]


class _RecordingSession(Session):
    def __init__(self, device: Device, make_target: Callable[[Sink], Target]) -> None:
        super().__init__(device, make_target)
        self._board = self.emulator.board
        self._cards = cards_drawn_by(self)
        self.count_hands: Callable[[], int] = lambda: 0
        self._hands = self._last_ended = 0
        self._last = Move(None)  # which holds the wait before the first key
        self.stretches = [Stretch(False, None, [self._last])]

    def begin_stretch(self, *, is_hand: bool) -> None:
        self._last.pause = self._board.nanoseconds - self._last_ended
        self.stretches[-1].cards = self._cards.copy()
        self._cards.clear()
        self.stretches.append(Stretch(is_hand, self._bank()))

    def _bank(self) -> Value | None:
        with suppress(MissingCapability):
            if bank := self.device.emulated().variables.get("bank"):
                return self.emulator.stacker.read(bank)
        return None

    def _note(self, step: Step) -> None:
        if self.count_hands() != self._hands:
            self._hands = self.count_hands()
            self.begin_stretch(is_hand=True)
        self._last.pause = self._board.nanoseconds - self._last_ended
        getattr(super(), step.method)(*step.arguments, **step.keywords)
        self._last, self._last_ended = Move(step), self._board.nanoseconds
        self.stretches[-1].moves.append(self._last)

    def press(self, key: str, times: int = 1, *, seconds: float | None = None) -> None:
        for _ in range(times):
            self._note(Step.press(key, 1, seconds))

    def hold(self, key: str) -> None:
        self._note(Step("hold", (key,)))

    def release(self, key: str) -> None:
        self._note(Step("release", (key,)))

    def power(self, on: bool) -> None:
        self._note(Step("power", (on,)))
