"""Cross-checks a recording or a live unit, and draws up the record."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from segbench.crosscheck.exact import compare_exactly
from segbench.crosscheck.follower import Follower
from segbench.crosscheck.reference import Reference, firmware_for
from segbench.crosscheck.script import FinishedScript, Script
from segbench.crosscheck.state import RESTED_SECONDS, State
from segbench.crosscheck.steps import Step, steps_of
from segbench.device import Device, load_device_beside
from segbench.emulation.firmware import Firmware
from segbench.errors import InputError, NoVerdict, UnitFailure, unknown
from segbench.events import End, Event, Key, Power, Tone
from segbench.fields import shown
from segbench.progress import Progress, no_progress
from segbench.scenario import Step as ScenarioStep
from segbench.session import Session
from segbench.sounds import clock_of
from segbench.trace import Trace
from segbench.validation.ledger import Ledger
from segbench.validation.record import Clause, Finding, InferredReading, Measurement, Record
from segbench.validation.runner import Limits, soak_unit, validate_trace
from segbench.validation.stage import stage_record

STATE = Clause(
    "crosscheck.state",
    "Cross-check",
    "Given the same keys and cards, the unit settles in the same state of the game as the emulator.",
)
EXACT = Clause(
    "crosscheck.exact",
    "Cross-check",
    "The unit, declared to run the same ROM, shows the same segments and plays the same notes on time.",
)


class Crosscheck:
    """Making one refuses a device that cannot be cross-checked, before any unit is touched."""

    def __init__(self, device: Device, same_rom: bool = False) -> None:
        settings = device.crosscheck
        self._device, self._same_rom = device, same_rom
        self._model = load_device_beside(device.path, settings.reference) if settings.reference else device
        self._names = settings.fields or self._model.crosscheck.fields or ()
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

    def of_unit(
        self,
        session: Session,
        play: Limits | Sequence[ScenarioStep],
        readings: Sequence[InferredReading] = (),
        progress: Progress = no_progress,
    ) -> Record:
        """Plays hands at random, or a scenario, on a unit that has just been switched on."""
        events: list[Event] = []
        with session.listening(events.append):
            trouble = _played(session, play, progress)
        events.append(End(session.time))
        record = self.of_trace(Trace(Path("unit"), dict(session.target.origin), events), readings, progress)
        return replace(record, inconclusive=trouble or record.inconclusive)

    def of_trace(
        self, trace: Trace, readings: Sequence[InferredReading] = (), progress: Progress = no_progress
    ) -> Record:
        device, hands = self._device, 0
        self._check(trace)
        if device.spec:
            judged = validate_trace(device, trace, Limits())
            known = {reading.id: reading for reading in readings if reading.chosen}
            readings, hands = [known.get(reading.id, reading) for reading in judged.readings], judged.hands
        firmware = firmware_for(self._model, readings)
        tones = [event for event in trace.events if type(event) is Tone]
        clock = clock_of(tones, self._model.sounds)
        ledger = Ledger([STATE] * bool(self._names) + [EXACT] * self._same_rom, ())
        script, remarks = Script(), []
        if self._names:
            reference = Reference(self._model, firmware, clock or 1.0, script, self._names)
            remarks = _follow(
                list(steps_of(trace.events, device, self._names)), reference, script, ledger, progress
            )
        if self._same_rom and not ledger.first_failure and not ledger.doubt:
            clock = self._compare_exactly(trace, firmware, clock, script, ledger)
        if clock:
            ledger.measured(
                Measurement("Clock ratio, unit to emulator", clock, "", None, None, min(ledger.clauses))
            )
        else:
            remarks.append(
                "The clock ratio is not known, since the unit played none of the emulator's tunes."
            )
        origin = {name: value for name, value in trace.header.items() if name not in ("format", "version")}
        record = stage_record(ledger, device.name, origin, trace.duration)
        return replace(record, readings=readings, hands=hands, remarks=remarks)

    def _check(self, trace: Trace) -> None:
        if trace.panel and trace.panel.digits != self._device.face.panel.digits:
            raise InputError(f"its pictures do not fit the glass of {self._device.name}", trace.path)
        keys = self._model.emulated().board.keys
        for key in {event.key for event in trace.events if type(event) is Key}.difference(keys):
            raise InputError(unknown("key", key, keys), trace.path)

    def _compare_exactly(
        self, trace: Trace, firmware: Firmware, clock: float | None, script: Script, ledger: Ledger
    ) -> float | None:
        if not trace.panel or not any(type(event) is Power and event.power for event in trace.events):
            ledger.cannot_tell("the recording must show the unit being switched on, and its glass")
            return clock
        dictation = FinishedScript(script) if self._names else None
        comparison, clock = compare_exactly(trace, self._model, firmware, clock, dictation)
        if difference := comparison.difference:
            late = f", but {difference.late_by:+.3f} s later" if difference.late_by else ""
            ours, theirs = difference.pictures
            expected, seen = (f"{difference.channel} {value}" for value in (difference.a, difference.b))
            ledger.violated(EXACT.id, Finding(difference.t_b, expected, seen + late, theirs, ours))
        else:
            ledger.passes[EXACT.id] = comparison.pictures
        return clock


def _played(session: Session, play: Limits | Sequence[ScenarioStep], progress: Progress) -> str | None:
    """Returns why play could not be finished, if the bench is to blame."""
    try:
        if isinstance(play, Limits):
            soak_unit(session, play, lambda now: progress(now.text, now.hands / (play.hands or 1)))
        else:
            session.play_steps(list(play))
        session.wait(RESTED_SECONDS + 1)
    except UnitFailure as failure:
        return f"the scenario stopped early: {str(failure).splitlines()[0]}"
    except NoVerdict as trouble:
        return str(trouble)
    return None


def _follow(
    steps: Sequence[Step], reference: Reference, script: Script, ledger: Ledger, progress: Progress
) -> list[str]:
    """Stops at the first divergence. Returns remarks."""
    follower, in_step, followed = Follower(reference, script), False, 0
    for number, step in enumerate(steps):
        progress("following with the emulator", number / len(steps))
        last = step.inputs[-1]
        if not step.state.readable:
            ledger.cannot_tell(f"the glass could not be read at {step.t:.2f} s; try `segbench bench check`")
            return []
        if not in_step and not (last.power if isinstance(last, Power) else last.key in reference.reset_keys):
            continue
        try:
            nearest = follower.follow(step)
        except NoVerdict as trouble:
            ledger.cannot_tell(str(trouble))
            return []
        if nearest and step.sure and (in_step or not followed):
            ledger.violated(STATE.id, _finding(step, nearest))
            return [f"The unit and the emulator agreed at {followed:,} settled states before they parted."]
        in_step = nearest is None
        if nearest:
            follower.start_over()
        else:
            followed += 1
            ledger.passes[STATE.id] += isinstance(last, Key)
    remarks = [f"The unit and the emulator agreed at {followed:,} settled states."]
    if followed < len(steps):
        lost = (
            f"{len(steps) - followed:,} of {len(steps):,} states were not compared: the emulator can join "
            "in only at a restart, and may lose step after keys pressed together or while the unit is busy"
        )
        remarks.append(f"{lost}.")
        if followed < len(steps) / 2:
            ledger.cannot_tell(lost)
    return remarks


def _finding(step: Step, ours: State) -> Finding:
    names = step.state.differences(ours)
    expected, seen = (
        ", ".join(f"{name} {shown(state.fields[name])}" for name in names) for state in (ours, step.state)
    )
    cause = f"after {step.key or 'switching on'}, as on the emulator, "
    return Finding(step.t, cause + expected, seen, step.state.picture, ours.picture)
