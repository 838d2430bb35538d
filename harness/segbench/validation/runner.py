"""Validates a live unit against its device's spec."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import get_args

from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.spec.controls import Controls, RunOver, Stuck
from segbench.spec.record import Clause, Record
from segbench.spec.seat import Seat
from segbench.spec.spec import is_under
from segbench.spec.stimulus import Procedure
from segbench.support.errors import InputError, MissingCapability, NoVerdict
from segbench.support.user_code import user_errors
from segbench.target import Capability
from segbench.turns.clauses import WAITS
from segbench.validation.judging import Judging, spec_of
from segbench.validation.silent_probes import watching_probes
from segbench.validation.symbols import requiring_symbols

_log = logging.getLogger(__name__)
MAX_STEERED_HANDS = 10_000
MAX_STEERED_HANDS_WITHOUT_HOPE = 200  # once the unit can no longer pass
MAX_TIMES_STUCK_IN_A_ROW = 8
MAX_PLAYS_WITHOUT_A_HAND = 200


@dataclass(frozen=True)
class Limits:
    """`hands` and `seconds` (of target time) are ceilings: a run ends sooner if nothing is left to do."""

    hands: int | None = None
    seconds: float | None = None
    clauses: Sequence[str] = ()
    require_all: bool = False
    seed: int = 0
    stacking: bool = True
    fail_on_noted: bool = False
    stop_at: str | None = None  # a clause whose violation ends the run, or ANY_FAILURE

    def __post_init__(self) -> None:
        if self.hands is not None and self.hands < 1:
            raise InputError(f"the limit on hands must be at least 1, not {self.hands}")
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise InputError(f"the limit on time must be above 0 seconds, not {self.seconds}")


@dataclass(frozen=True)
class RunSoFar:
    exercised: int
    clauses: int
    hands: int
    seconds: float
    doing: str

    @property
    def text(self) -> str:
        return f"{self.doing}, {self.hands} hands"


Watcher = Callable[[RunSoFar], None]


def clauses_of(device: Device) -> Sequence[Clause]:
    return spec_of(device).CLAUSES


def validate_unit(session: Session, limits: Limits, progress: Watcher | None = None) -> Record:
    """Runs the directed procedures, then steers play towards whatever is still unexercised."""
    run = SpecRun(session, limits, progress)
    record = run.to_record(run.directed, run.steered)
    return requiring_symbols(record, session) if limits.stacking else record


def soak_unit(
    session: Session, limits: Limits, progress: Watcher | None = None, device: Device | None = None
) -> Record:
    """Plays at random, with no stacking, until a limit is reached. `device` stands in for the session's."""
    if limits.hands is None and limits.seconds is None:
        raise InputError("random play needs a limit on hands or on time")
    run = SpecRun(session, replace(limits, stacking=False), progress, device)
    return run.to_record(run.at_random)


def with_left_out(record: Record, judging: Judging) -> Record:
    scoreboard = judging.scoreboard
    remarks = list(record.remarks)
    if scoreboard.failed_unchosen:
        remarks.append(
            f"These were left out, but would not have passed: {', '.join(scoreboard.failed_unchosen)}."
        )
    return replace(
        record,
        left_out=[name for name in scoreboard.clauses if name not in scoreboard.chosen],
        remarks=remarks,
    )


def capabilities_of(session: Session, limits: Limits) -> frozenset[str]:
    found = set()
    for capability in get_args(Capability):
        try:
            session.target.require(capability)
        except MissingCapability:
            continue
        found.add(capability)
    return frozenset(found if limits.stacking else found - {"stacking"})


class SpecRun:
    """A spec's driver at a live unit, with its monitor listening."""

    def __init__(
        self, session: Session, limits: Limits, progress: Watcher | None = None, device: Device | None = None
    ) -> None:
        self._session, self._limits, self._progress = session, limits, progress
        self._device = device or session.device
        self._judging = judging = Judging(self._device, limits.clauses, fail_on_noted=limits.fail_on_noted)
        self.scoreboard = judging.scoreboard
        self._capabilities = capabilities_of(session, limits)
        self.controls = Controls(
            session,
            self.scoreboard,
            keys=self._device.keys,
            can_stack="stacking" in self._capabilities,
            hands=limits.hands,
            seconds=limits.seconds,
            stop_at=limits.stop_at,
        )
        self._spec, self._seat = judging.spec, Seat(self.controls, judging.monitor, Random(limits.seed))
        self._times_stuck = self._plays_without_a_hand = 0

    def to_record(self, *stages: Callable[[], None]) -> Record:
        session, stopped = self._session, None
        with watching_probes(session, self._device) as without_silent_probes:
            try:
                with session.unobserved(), session.listening(self._judging):
                    for stage in stages:
                        stage()
            except RunOver as reason:
                stopped = str(reason)
            except NoVerdict as reason:
                stopped = str(reason)
                self.scoreboard.cannot_tell(stopped)
        _log.info("spec at %.1f s: %s", session.time, stopped or "done")
        origin = {"device": session.device.name, **session.target.origin}
        record = self._judging.record(origin, session.time, self._capabilities, self._limits.require_all)
        self._report("finished")
        return replace(without_silent_probes(with_left_out(record, self._judging)), stopped=stopped)

    def directed(self) -> None:
        """All of them, whichever clauses were chosen: a fault may show only in play that aims elsewhere."""
        with user_errors(self._spec):
            limits, procedures = self._limits, self._spec.all_procedures(self._seat)
        if limits.clauses and (limits.hands or limits.seconds):  # which may leave no time for the rest
            procedures.sort(key=lambda each: not self._aims_at_chosen(each))
        for procedure in procedures:
            if procedure.needs is None or procedure.needs in self._capabilities:
                self._attempt(procedure.name, procedure.run)

    def steered(self) -> None:
        scoreboard, judging = self.scoreboard, self._judging
        required = [each.id for each in judging.spec.CLAUSES if judging.is_required(each, self._capabilities)]
        by_id = scoreboard.readings.by_id
        readings = [name for name, each in by_id.items() if each.needs in (None, *self._capabilities)]
        for played in range(MAX_STEERED_HANDS):
            wanted = {name for name in required if not scoreboard.checks(name)} - judging.not_applicable
            wanted.update(name for name in readings if name not in scoreboard.readings.settled)
            # A whole run would end here too, if a clause that was left out has failed.
            others_failed = wanted.isdisjoint(scoreboard.chosen) and scoreboard.failed_unchosen
            hopeless = scoreboard.first_failure or scoreboard.doubt or others_failed
            if not wanted or (hopeless and played >= MAX_STEERED_HANDS_WITHOUT_HOPE):
                return
            self._attempt("steering towards the rest", partial(self._play_towards, frozenset(wanted)))
        raise RunOver(f"{MAX_STEERED_HANDS:,} steered hands did not reach everything")

    def at_random(self) -> None:
        while True:
            self.play_a_hand()

    def play_a_hand(self) -> None:
        begun = self.controls.hands_begun
        self._attempt("playing at random", partial(self._play_towards, frozenset()))
        self._plays_without_a_hand = (
            0 if self.controls.hands_begun > begun else self._plays_without_a_hand + 1
        )
        if self._plays_without_a_hand >= MAX_PLAYS_WITHOUT_A_HAND:
            raise RunOver(
                "the spec's player does not begin a hand; it must call `seat.begin_hand()` before each"
            )

    def _play_towards(self, wanted: frozenset[str]) -> None:
        self._spec.play(self._seat, wanted)
        if WAITS in wanted:
            self._seat.look()

    def _aims_at_chosen(self, procedure: Procedure) -> bool:
        return any(is_under(name, aim) for name in self.scoreboard.chosen for aim in procedure.aims)

    def _attempt(self, doing: str, action: Callable[[], None]) -> None:
        _log.info("spec at %.1f s: %s", self._session.time, doing)
        self._report(doing)
        try:
            with user_errors(self._spec, Stuck, RunOver):
                action()
            self._times_stuck = 0
        except Stuck as stuck:
            _log.info("retry: the spec's driver is stuck, and will recover: %s", stuck)
            self._times_stuck += 1
            if self._times_stuck >= MAX_TIMES_STUCK_IN_A_ROW:
                self.scoreboard.cannot_tell(reason := f"the unit cannot be played: {stuck}")
                raise RunOver(reason) from None
            try:
                with user_errors(self._spec, Stuck, RunOver):
                    self._spec.recover(self._seat)
            except Stuck as again:
                _log.info("the spec's driver could not recover: %s", again)
                self._times_stuck += MAX_TIMES_STUCK_IN_A_ROW // 3

    def _report(self, doing: str) -> None:
        if self._progress:
            scoreboard = self.scoreboard
            exercised = sum(bool(scoreboard.checks(name)) for name in scoreboard.chosen)
            self._progress(
                RunSoFar(exercised, len(scoreboard.chosen), scoreboard.hands, self._session.time, doing)
            )
