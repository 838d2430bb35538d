"""A copy of an emulated unit, with a monitor of its own, whose play can branch from a snapshot."""

from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from segbench.device.device_ref import DeviceRef
from segbench.dut.session import Session
from segbench.emulation.firmware import Firmware
from segbench.emulation.target import Checkpoint, EmulatorOptions
from segbench.spec.controls import Controls, Stuck
from segbench.spec.monitor import Monitor
from segbench.spec.pace import SLOWEST_RESPONSE
from segbench.spec.seat import Seat, drive
from segbench.spec.tally import Tally
from segbench.support.user_code import user_errors
from segbench.trace.events import End, Event
from segbench.validation.generated.agenda import Agenda, Item
from segbench.validation.judging import Judging
from segbench.validation.limits import Limits


@dataclass(frozen=True)
class Original:
    """What it takes to make a twin in another process."""

    device: DeviceRef
    firmware: Firmware
    options: EmulatorOptions
    limits: Limits
    capabilities: frozenset[str]
    readings: Mapping[str, bool]
    idle_keys: frozenset[tuple[str, str]]
    has_slow_keys: bool


class Evidence(NamedTuple):
    """All that a twin did, from its batteries going in until something went wrong."""

    departures: frozenset[tuple[str, bool]]  # each clause, and whether it was violated or only noted
    doubt: str | None
    doing: str
    events: list[Event]


@dataclass
class Outcome:
    done: set[Item] = field(default_factory=set)
    passes: Counter[str] = field(default_factory=Counter)
    evidence: list[Evidence] = field(default_factory=list)
    hands: int = 0
    tally: Tally | None = None  # of fair deals, if its play never branched
    trials: int = 0
    finds: int = 0  # trials in which the ROM came to something new


class Snapshot(NamedTuple):
    checkpoint: Checkpoint
    monitor: Monitor
    earlier: "Snapshot | None"
    events: list[Event]  # since that one


class TwinDone(Exception):
    """It has failed, or cannot be judged, so more play would add nothing."""


class Twin:
    def __init__(self, original: Original, seed: int) -> None:
        device, limits = original.device.open(), original.limits
        self._original, self.random = original, Random(seed)
        self.session = Session.emulated(device, replace(original.options, seed=seed), original.firmware)
        judging = Judging(device, limits.clauses, fail_on_noted=limits.fail_on_noted)
        self.spec, self.scoreboard, self._monitor = judging.spec, judging.scoreboard, judging.monitor
        self.scoreboard.readings.settled.update(original.readings)
        self.scoreboard.has_slow_keys, self.scoreboard.is_pooled = original.has_slow_keys, True
        can_stack = "stacking" in original.capabilities
        self._controls = Controls(self.session, self.scoreboard, keys=device.keys, can_stack=can_stack)
        self._controls.idle_keys.update(original.idle_keys)
        self.seat = Seat(self._controls, self._monitor, self.random)
        self.agenda = Agenda(self.spec, self.seat, device.keys, original.capabilities)
        self.outcome = Outcome(passes=self.scoreboard.passes)
        self._from: Snapshot | None = None
        self._events: list[Event] = []
        self._reported: set[tuple[str, bool]] = set()
        setup = self._monitor.setup
        shared = (self.spec, *self.spec.PARTS, self.scoreboard, setup, setup.glass, setup.sounds)
        self._shared = {
            id(each): each for each in (*shared, *(effect.notes for effect in setup.sounds.values()))
        }
        self.session.listen_alone(self._hear)

    def _hear(self, event: Event) -> None:
        self._events.append(event)
        self._monitor.assembler(event)

    @property
    def is_muted(self) -> bool | None:
        return self._monitor.mute.muted

    def attempt(self, doing: str, action: Callable[[], object]) -> bool:
        """False if the unit got stuck."""
        try:
            with user_errors(self.spec, Stuck):
                drive(self.seat, action)
        except Stuck:
            self.conclude(doing)
            return False
        self._look_for_departures(doing)
        return True

    def drop_stacked(self) -> None:
        """Forgets what a case stacked and the unit did not draw."""
        if self._controls.can_stack:
            self.session.emulator.stacker.restore(())
        self.seat = Seat(self._controls, self._monitor, self.random)

    def conclude(self, doing: str) -> None:
        """Has the last round judged. Play can go on only from a snapshot."""
        self.session.wait(SLOWEST_RESPONSE)
        self._monitor.assembler(End(self.session.time))
        self._look_for_departures(doing)

    def snapshot(self) -> Snapshot:
        self.session.wait(0)
        monitor = deepcopy(self._monitor, dict(self._shared))
        self._from = Snapshot(self.session.emulator.checkpoint(), monitor, self._from, self._events)
        self._events = []
        return self._from

    def restore(self, snapshot: Snapshot) -> None:
        self.session.emulator.restore(snapshot.checkpoint)
        self._monitor = deepcopy(snapshot.monitor, dict(self._shared))
        self._from, self._events = snapshot, []
        self.seat = Seat(self._controls, self._monitor, self.random)

    def _look_for_departures(self, doing: str) -> None:
        scoreboard = self.scoreboard
        self.outcome.hands = self._controls.hands_begun
        found = {(name, name in scoreboard.violations) for name in scoreboard.findings}
        if found <= self._reported and not scoreboard.doubt:
            return
        stretches, snapshot = [[*self._events, End(self.session.time)]], self._from
        while snapshot:
            stretches.append(snapshot.events)
            snapshot = snapshot.earlier
        events = [event for stretch in reversed(stretches) for event in stretch]
        self.outcome.evidence.append(
            Evidence(frozenset(found - self._reported), scoreboard.doubt, doing, events)
        )
        self._reported |= found
        if scoreboard.doubt or self._original.limits.is_decided(scoreboard):
            raise TwinDone
