"""Cross-checks a recording or a live unit, and draws up the record."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from segbench.bench.tunes import healthy_clock
from segbench.checks.crosscheck.episodes import PlayAgain, judge_episodes
from segbench.checks.crosscheck.exact import judge_exactly
from segbench.checks.crosscheck.judging import EXACT, STATE, follow_steps
from segbench.checks.crosscheck.own_play import sure_trials
from segbench.checks.crosscheck.recorded import earned
from segbench.checks.crosscheck.reference import Reference, firmware_for
from segbench.checks.crosscheck.replay import Replay
from segbench.checks.crosscheck.state import RESTED_SECONDS
from segbench.checks.crosscheck.transitions import steps_of
from segbench.checks.wiring.check import check_wiring
from segbench.checks.wiring.trials import Trials
from segbench.device.device import Device, load_device_beside
from segbench.device.step import Step
from segbench.device.trace_device import check_trace_of
from segbench.dut.session import Session
from segbench.emulation.variants import Variants
from segbench.spec.record import InferredReading, Measurement, Record, joined
from segbench.spec.scoreboard import Scoreboard
from segbench.spec.stage import stage_record
from segbench.support.errors import InputError, NoVerdict, UnitFailure, unknown
from segbench.support.progress import Progress, no_progress
from segbench.trace.events import End, Event, Key, Stacked, Tone
from segbench.trace.trace_file import Trace
from segbench.validation.hidden_glass import why_unseen
from segbench.validation.limits import Limits
from segbench.validation.loose_switches import despite_loose_switches
from segbench.validation.recorded import validate_trace
from segbench.validation.runner import soak_unit

_ROUGH = "the bench's timing is too uncertain for the emulator to replay its keys exactly; use the fixture"
_RAM_WRITTEN = "a test wrote to RAM in this trace, so its keys alone do not say what the unit should do"
_NO_KEYS = (
    "a cross-check replays the unit's keys, and a film does not show them; judge the film with "
    "`segbench validate --from-trace`, or cross-check on a bench with a camera and relays"
)


class Crosscheck:
    """Compares a unit, or its recording, with the emulator.

    Making one refuses a device that cannot be cross-checked, before any unit is touched.
    """

    def __init__(self, device: Device, same_rom: bool = False) -> None:
        settings = device.crosscheck
        self._device, self._same_rom = device, same_rom
        self._model = load_device_beside(device.path, settings.reference) if settings.reference else device
        self._names = settings.fields or self._model.crosscheck.fields or ()
        self._clauses = [clause for clause, wanted in ((STATE, self._names), (EXACT, same_rom)) if wanted]
        self._model.emulated()
        if not self._names and not same_rom:
            raise InputError(
                "this device has no `fields` under [crosscheck], so it can be compared only segment for "
                "segment; give --same-rom if the unit runs that very ROM",
                device.path,
            )
        for reader in (device.reader, self._model.reader):
            for name in (*self._names, "ready") if self._names else ():
                if name not in reader.FIELDS:
                    raise InputError(f"crosscheck: {unknown('field', name, reader.FIELDS)}", device.path)

    @property
    def has_own_play(self) -> bool:
        return not self._names and self._model is self._device

    def of_unit(
        self,
        session: Session,
        play: Limits | Sequence[Step],
        readings: Sequence[InferredReading] = (),
        progress: Progress = no_progress,
    ) -> Record:
        """Plays hands at random, or a scenario, on a unit that has just been switched on."""
        if refusal := self._refused(session):
            return refusal
        events: list[Event] = []
        with session.listening(events.append):
            judged, trouble = _played(session, play, RESTED_SECONDS + 1 if self._names else 1, progress)
        again = None if self._names or trouble else Trials(session, 0).on_unit
        record = self._compared(_recording(session, events), judged, readings, progress, again)
        return replace(record, inconclusive=trouble or record.inconclusive)

    def by_own_play(self, session: Session, seed: int, progress: Progress) -> Record:
        """For a game with no Reader. The wiring check comes first, since it can judge chancy play too."""
        if refusal := self._refused(session):
            return refusal
        progress("wiring", 0)
        wiring = check_wiring(session, seed=seed)
        if wiring.outcome != "pass":
            return replace(wiring, stopped="it did not go on to: crosscheck")
        trials, events = Trials(session, seed), list[Event]()
        keys = session.bench_target.bench.keys
        trials.match_clock(keys)
        progress("playing", 0)
        with session.listening(events.append):
            for trial in sure_trials(trials, keys):
                trials.on_unit(trial)
        trace = _recording(session, events)
        return joined([wiring, self._compared(trace, None, (), progress, trials.on_unit)])

    def _refused(self, session: Session) -> Record | None:
        probed = session.target.probed
        if (
            probed.only_these_keys
            and probed.power
            and not probed.is_too_rough
            and (self._names or probed.is_exact)
        ):
            return None
        scoreboard = Scoreboard(self._clauses, ())
        needs = "relays or the fixture for its keys, and a power switch" if self._names else "the fixture"
        scoreboard.cannot_tell(f"a cross-check replays the unit's keys from a power-up, so it needs {needs}")
        return stage_record(scoreboard, self._device.name, session.target.origin, session.time)

    def of_trace(self, trace: Trace, progress: Progress = no_progress) -> Record:
        check_trace_of(self._device, trace)
        lacks_keys = trace.coverage.stated.is_filmed and not any(type(event) is Key for event in trace.events)
        if lacks_keys or any(type(event) is Stacked and event.is_in_ram for event in trace.events):
            scoreboard = Scoreboard(self._clauses, ())
            scoreboard.cannot_tell(_NO_KEYS if lacks_keys else _RAM_WRITTEN)
            return stage_record(scoreboard, self._device.name, trace.origin, trace.duration)

        def judge(recording: Trace) -> Record:
            return earned(self._compared(recording, None, (), progress), self._device, recording, self._names)

        return despite_loose_switches(self._device, trace, judge)

    def _compared(
        self,
        trace: Trace,
        judged: Record | None,
        readings: Sequence[InferredReading],
        progress: Progress,
        again: PlayAgain | None = None,
    ) -> Record:
        """`judged` is what the spec made of this play, if it was watching. It tells the unit's readings."""
        device = self._device
        logging.getLogger(__name__).info("crosscheck: replaying the keys on the emulator")
        self._check_keys(trace)
        if judged is None and device.spec:
            judged = validate_trace(device, trace, Limits())
        if judged:
            known = {reading.id: reading for reading in readings if reading.chosen}
            readings = [known.get(reading.id, reading) for reading in judged.readings]
        firmware = firmware_for(self._model, readings)
        tones = [event for event in trace.events if type(event) is Tone]
        clock = healthy_clock(tones, self._model.sounds)
        clauses, stated = self._clauses, trace.coverage.stated
        scoreboard, remarks = Scoreboard(clauses, ()), []
        if stated.is_too_rough or not (stated.is_exact or self._names):
            scoreboard.cannot_tell(_ROUGH)
        elif cause := why_unseen(trace, device):
            scoreboard.cannot_tell(cause)
        elif self._names:
            steps = list(steps_of(trace.events, device, self._names, stated))
            reference = Reference(self._model, firmware, clock or 1.0, self._names)
            remarks = follow_steps(
                steps, reference, scoreboard, progress, device if stated.is_filmed else None
            )
            if self._same_rom and not stated.is_exact:
                scoreboard.cannot_tell(_ROUGH)
            if self._same_rom and not scoreboard.first_failure and not scoreboard.doubt:
                reference.deal.is_finished = True
                replay = Replay(self._model, firmware, reference.deal, steps)
                clock, left_out = judge_exactly(trace, replay, clock, scoreboard)
                remarks += left_out
        else:
            variants = Variants(self._model.emulated())
            remarks = judge_episodes(trace, variants, scoreboard, again, progress)
            clock = variants.clock
        if clock:
            scoreboard.measured(
                Measurement("clock ratio, unit to emulator", clock, "", None, None, clauses[-1].id)
            )
        else:
            remarks.append(
                "The clock ratio is not known, since the unit played none of the emulator's tunes."
            )
        record = stage_record(scoreboard, device.name, trace.origin, trace.duration)
        return replace(record, readings=readings, hands=judged.hands if judged else 0, remarks=remarks)

    def _check_keys(self, trace: Trace) -> None:
        keys = self._model.emulated().board.keys
        if strangers := {event.key for event in trace.events if type(event) is Key}.difference(keys):
            raise InputError(unknown("key", min(strangers), keys), trace.path)


def _recording(session: Session, events: list[Event]) -> Trace:
    return Trace(Path("the recording"), dict(session.target.origin), [*events, End(session.time)])


def _played(
    session: Session, play: Limits | Sequence[Step], rest: float, progress: Progress
) -> tuple[Record | None, str | None]:
    """The spec's record if it did the playing, and why play could not be finished if it could not."""
    judged = None
    try:
        if isinstance(play, Limits):
            judged = soak_unit(session, play, lambda now: progress(now.text, now.hands / (play.hands or 1)))
        else:
            session.play_steps(list(play))
        session.wait(rest)
    except UnitFailure as failure:
        return judged, f"the scenario stopped early: {str(failure).splitlines()[0]}"
    except NoVerdict as trouble:
        return judged, str(trouble)
    return judged, None
