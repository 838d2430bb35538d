"""A Hypothesis state machine that presses any key at any moment, with a device's monitor as the oracle."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from segbench import strategies
from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.jobs.soak.ddmin import fewest
from segbench.spec.record import ClauseResult
from segbench.strategies import Gesture
from segbench.support import formats
from segbench.support.errors import UnitFailure
from segbench.support.files import write_file
from segbench.validation.judging import Judging, spec_of

_LOOK_MS, _MAX_LOOKS = 250, 80
_LAST_WAIT = Gesture([("wait", 1500)])


@dataclass(frozen=True)
class _Oracle:
    device: Device
    options: EmulatorOptions
    pinned: Mapping[str, bool]
    assumptions_too: bool

    def start(self) -> tuple[Session, Judging]:
        session, judging = Session.emulated(self.device, self.options), Judging(self.device)
        for reading, other in self.pinned.items():
            judging.scoreboard.readings.pin(reading, other)
        session.listen(judging)
        return session, judging

    def finish(self, session: Session, judging: Judging) -> ClauseResult | None:
        """The clause that was broken first, if any was."""
        _LAST_WAIT.play(session)
        session.close()
        record = judging.record({}, session.time, frozenset())
        verdicts = ("fail", "noted") if self.assumptions_too else ("fail",)
        broken = [result for result in record.clauses if result.verdict in verdicts]
        return min(broken, key=lambda result: result.findings[0].t, default=None)

    def broken_by(self, gestures: Sequence[Gesture]) -> ClauseResult | None:
        session, judging = self.start()
        for gesture in gestures:
            gesture.play(session)
        return self.finish(session, judging)

    def shortened(self, gestures: list[Gesture], broken: ClauseResult) -> tuple[list[Gesture], ClauseResult]:
        """Cuts out runs of gestures. Hypothesis shrinks by small steps, and each changes the cards."""

        def breaks_the_same(shorter):
            found = self.broken_by(shorter)
            return found is not None and found.clause == broken.clause

        gestures = fewest(gestures, breaks_the_same)
        return gestures, self.broken_by(gestures) or broken


def machine_for(
    device: Device,
    options: EmulatorOptions,
    failure_file: Path,
    *,
    pinned: Mapping[str, bool] | None = None,
    assumptions_too: bool = False,
    on_pass: Callable[[Judging], None] | None = None,
) -> type[RuleBasedStateMachine]:
    """`failure_file` is left with the shortest scenario found for the clause that Hypothesis reports.

    `pinned` holds the unit to readings: False for the default, True for the other.
    """
    oracle = _Oracle(device, options, pinned or {}, assumptions_too)
    play_keys = spec_of(device).PLAY_KEYS
    keys = st.sampled_from(play_keys) | strategies.keys(device) if play_keys else strategies.keys(device)

    shortest: dict[str, tuple[list[Gesture], ClauseResult]] = {}  # by clause

    class AnyKeyAtAnyMoment(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self._session, self._judging = oracle.start()
            self._played: list[Gesture] = []
            self._finished = False

        def _play(self, gesture: Gesture) -> None:
            self._played.append(gesture)
            gesture.play(self._session)

        @rule(keys=st.lists(keys, min_size=1, max_size=8))
        def play_on(self, keys: list[str]) -> None:
            """Keys that come when the unit wants them, without which few games would get far."""
            for key in keys:
                for _ in range(_MAX_LOOKS):
                    observation = self._judging.monitor.assembler.observation
                    if observation and (observation.screen.blank or observation.fields.get("ready", True)):
                        break
                    self._play(Gesture([("wait", _LOOK_MS)]))
                self._play(Gesture([("press", key)]))

        @rule(first=keys, pause=st.sampled_from(range(0, 3000, 7)), second=strategies.presses(device))
        def press_in_mid_animation(self, first: str, pause: int, second: Gesture) -> None:
            self.play_on([first])
            self._play(Gesture([("wait", pause)]))
            self._play(second)

        @rule(gesture=strategies.gestures(device))
        def misuse(self, gesture: Gesture) -> None:
            self._play(gesture)

        @invariant()
        def nothing_has_failed(self) -> None:
            if self._judging.scoreboard.first_failure:
                self._finish()

        def teardown(self) -> None:
            if not self._finished:
                self._finish()

        def _finish(self) -> None:
            self._finished = True
            if broken := oracle.finish(self._session, self._judging):
                clause = broken.clause.id
                if clause not in shortest or len(self._played) < len(shortest[clause][0]):
                    shortest[clause] = oracle.shortened(self._played, broken)
                gestures, broken = shortest[clause]
                finding = broken.findings[0]
                message = f"{broken.clause.id} at {finding.t:.2f} s: "
                message += f"expected {finding.expected}, saw {finding.seen}"
                _write_scenario(failure_file, [*gestures, _LAST_WAIT], message, device, options)
                raise UnitFailure(f"{message}\nThe scenario is in {failure_file}")
            if on_pass:
                on_pass(self._judging)

    return AnyKeyAtAnyMoment


def _write_scenario(
    file: Path, gestures: Sequence[Gesture], message: str, device: Device, options: EmulatorOptions
) -> None:
    actions: list[strategies.Action] = []
    for action in (action for gesture in gestures for action in gesture.actions):
        if action[0] == "wait" and actions and (last := actions[-1])[0] == "wait":
            actions[-1] = ("wait", int(last[1]) + action[1])
        elif action != ("wait", 0):
            actions.append(action)
    command = ["segbench", "validate", str(device.path), "--scenario", str(file), f"--seed={options.seed}"]
    if options.rom:
        command.append(f"--rom={options.rom}")
    if options.clock_error is not None:
        command.append(f"--clock-error={options.clock_error:g}")
    comments = [f"# {line}" for text in (message, shlex.join(command)) for line in text.splitlines()]
    lines = [*comments, f"version {formats.SCENARIO.version}", *Gesture(actions).lines()]
    write_file(file, "\n".join(lines) + "\n")
