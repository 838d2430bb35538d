"""Plays a failed unit again up to its failure, and notes its keys and cards as lines of a scenario."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.emulation.stacking import Variables
from segbench.emulation.target import EmulatorTarget
from segbench.jobs.soak.plan import PlannedUnit
from segbench.jobs.soak.playing import Subject, random_play
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.support.errors import MissingCapability
from segbench.target import Target
from segbench.trace.events import Sink

NANOSECONDS = 1_000_000_000
_UNREADABLE = "a glass that can be read"


@dataclass
class Move:
    line: str
    pause: int = 0  # in nanoseconds, from its end to the next move


@dataclass
class Stretch:
    """A hand, or the keys before one, which choose its game and stake."""

    is_hand: bool
    bank: int | None  # at its start
    moves: list[Move] = field(default_factory=list)
    cards: list[str] = field(default_factory=list)


def finding_in(scoreboard: Scoreboard, clause: str | None) -> Finding | None:
    """The first violation of the clause; or for None, why the unit could not be judged."""
    if clause is None:
        return Finding(0, _UNREADABLE, scoreboard.doubt, "") if scoreboard.doubt else None
    return next(iter(scoreboard.findings.get(clause, ())), None)


def cards_drawn_by(session: Session) -> list[str]:
    """A list that gains each card that the unit draws; it stays empty if the unit cannot be stacked."""
    assert isinstance(session.target, EmulatorTarget)
    try:
        return session.target.log_cards()
    except MissingCapability:
        return []


def retell(subject: Subject, unit: PlannedUnit, clause: str | None) -> list[Stretch]:
    with subject.power_up(unit, _NotingSession) as session:
        run = random_play(session, unit)
        session.count_hands = lambda: run.controls.hands_begun

        def play_until_found() -> None:
            while not finding_in(run.scoreboard, clause):
                run.play_a_hand()
                session.begin_stretch(is_hand=False)

        run.to_record(play_until_found)
        session.begin_stretch(is_hand=False)
    return [stretch for stretch in session.stretches if stretch.moves]


class _NotingSession(Session):
    def __init__(self, device: Device, make_target: Callable[[Sink], Target]) -> None:
        super().__init__(device, make_target)
        assert isinstance(self.target, EmulatorTarget)
        self._board = self.target.board
        self._cards = cards_drawn_by(self)
        self._variables: Variables | None = None
        with suppress(MissingCapability):
            self._variables = self.target.variables()
        self.count_hands: Callable[[], int] = lambda: 0
        self._hands = self._last_ended = 0
        self._last = Move("")  # which holds the wait before the first key
        self.stretches = [Stretch(False, None, [self._last])]

    def begin_stretch(self, *, is_hand: bool) -> None:
        self._last.pause = self._board.nanoseconds - self._last_ended
        self.stretches[-1].cards = self._cards.copy()
        self._cards.clear()
        self.stretches.append(Stretch(is_hand, self._bank()))

    def _bank(self) -> int | None:
        if self._variables is None:
            return None
        settings = self._variables.settings
        digits = self._board.chip.ram[self._variables.symbols[settings.bank[0]] :][: settings.bank_digits]
        amount = sum(digit * 10**place for place, digit in enumerate(digits))
        return amount if amount and max(digits) <= 9 else None

    def _note(self, line: str, act: Callable[[], None]) -> None:
        if self.count_hands() != self._hands:
            self._hands = self.count_hands()
            self.begin_stretch(is_hand=True)
        self._last.pause = self._board.nanoseconds - self._last_ended
        act()
        self._last, self._last_ended = Move(line), self._board.nanoseconds
        self.stretches[-1].moves.append(self._last)

    def press(self, key: str, times: int = 1, *, seconds: float | None = None) -> None:
        length, press = "" if seconds is None else f" for {seconds:.9f}s", super().press
        for _ in range(times):
            self._note(f"press {key}{length}", lambda: press(key, seconds=seconds))

    def hold(self, key: str) -> None:
        self._note(f"hold {key}", lambda: Session.hold(self, key))

    def release(self, key: str) -> None:
        self._note(f"release {key}", lambda: Session.release(self, key))

    def power(self, on: bool) -> None:
        self._note(f"power {'on' if on else 'off'}", lambda: Session.power(self, on))
