"""The device under test, as tests and scenarios drive it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from segbench.cards.deck import parse_card
from segbench.device.device import Device
from segbench.device.scenario import DEFAULT_WITHIN, checked_times, load_scenario
from segbench.device.step import Step
from segbench.dut.missed import MissedPictures
from segbench.dut.sight import Fields, signals_behind, why_blind
from segbench.observe.expectation import HEARD, Expectation
from segbench.observe.field_text import describe_moment
from segbench.observe.fields import words_of
from segbench.observe.lcd.glass import UNPROBED
from segbench.support.errors import InputError, KeysInDoubt, MissingCapability, NoVerdict, UnitFailure, quoted
from segbench.support.files import write_file
from segbench.support.quantities import checked_seconds, checked_volts
from segbench.target import Target
from segbench.trace.events import End, Event, Sink
from segbench.trace.probes import Probed
from segbench.trace.trace_file import TraceWriter

if TYPE_CHECKING:
    from segbench.debugger.debugger import Debugger

_LOOK_EVERY = 1 / 64  # a picture lasts two scans at least, so none is missed
_LONGEST_WAIT = 10.0  # between deliveries, which keeps memory flat
_FLUSH_EVERY = 1.0

StrPath = str | PathLike[str]


class Dut:
    """A unit whose batteries have just been put in. Get one from `open_dut` or pytest's `dut` fixture."""

    def __init__(self, device: Device, make_target: Callable[[Sink], Target]) -> None:
        self._device = device
        self._observer = device.observer()
        self._sinks: list[Sink] = [self._observer]
        self._trace: TraceWriter | None = None
        self._flush_due = 0.0
        self._closed = False
        self._expectations_met = 0
        # Handed on in batches, so that nothing is missed by a sink that is added just after power-up.
        self._pending: list[Event] = []
        self._target = make_target(self._pending.append)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def time(self) -> float:
        """Seconds since the start, on the target's clock."""
        return self._target.time

    @property
    def fields(self) -> dict[str, Any]:
        """Every field of the device, as it reads now. One that the target cannot see is left out."""
        return Fields(self._readings(), self._require_reading)

    @cached_property
    def debugger(self) -> "Debugger":
        """The firmware debugger. Its history begins when this is first used."""
        from segbench.debugger.debugger import Debugger
        from segbench.emulation.target import EmulatorTarget

        if not isinstance(self._target, EmulatorTarget):
            raise MissingCapability(
                "there is no debugger on a bench or a recording, which has only the unit's pins"
            )
        return Debugger(self._device, self._target, self.wait)

    def press(self, key: str, times: int = 1, *, seconds: float | None = None) -> None:
        """Press and release a key, then wait the device's usual press time before going on."""
        key, gap = self._device.key(key), self._device.press_seconds
        seconds = gap if seconds is None else checked_seconds(seconds)
        for _ in range(checked_times(times)):
            self._live_target.press(key, seconds)
            self.wait(gap)

    def hold(self, key: str) -> None:
        """Put a key down and leave it there. This takes no time."""
        self._live_target.set_key(self._device.key(key), True)

    def release(self, key: str) -> None:
        self._live_target.set_key(self._device.key(key), False)

    def wait(self, seconds: float) -> None:
        """Let time pass on the target's clock."""
        whole, rest = divmod(checked_seconds(seconds), _LONGEST_WAIT)
        target = self._live_target
        try:
            for _ in range(int(whole)):
                target.wait(_LONGEST_WAIT)
                self._deliver()
            target.wait(rest)
        finally:
            self._deliver()

    def power(self, on: bool) -> None:
        """Put the batteries in or take them out. RAM is lost."""
        if on not in (True, False):  # or "off" would switch it on
            raise InputError(f"power takes True or False, not {quoted(on)}")
        self._live_target.set_power(bool(on))

    def supply(self, volts: float) -> None:
        self._live_target.set_supply(checked_volts(volts))

    def set_variable(self, name: str, value: int) -> None:
        """Replace one of the device file's `[variables]`, when the firmware next comes to its label."""
        self._live_target.stack(name, [value])

    def stack_deck(self, cards: str | Iterable[str]) -> None:
        """Choose the next cards that the unit draws, after any that are already chosen."""
        self._live_target.stack("card", [parse_card(word) for word in words_of(cards)])

    def stack_bank(self, amount: int) -> None:
        self.set_variable("bank", amount)

    def expect(self, *, within: float = DEFAULT_WITHIN, **fields: object) -> None:
        """Wait until the fields all read as given; raise `UnitFailure` if `within` seconds pass first."""
        if not fields:
            raise InputError("expect needs at least one field")
        vocabulary = self._device.vocabulary
        expected = dict(vocabulary.parse(name, value) for name, value in fields.items())
        self._live_target.catch_up()
        expectation = Expectation(vocabulary.kinds, expected, checked_seconds(within))
        for name, value in expected.items():
            self._require_sight(name, value)
        start, blindness = self._target.time, None
        while True:
            readings = self._readings()
            blind = {name: why for name, value in expected.items() if (why := self._why_blind(name, value))}
            if all(name in blind for name in expectation.unmet(readings)):
                if not blind:
                    self._note_met(expectation, start)
                    return
                blindness = next(iter(blind.values()))  # it may have been met at this moment
            left = start + expectation.within - self._target.time
            if left < 1e-6 or not self._look(min(_LOOK_EVERY, left)):
                raise self._unmet(expectation, start, readings, blindness)

    def play(self, scenario: StrPath) -> None:
        """Run a scenario file."""
        self._play(self._checked(load_scenario(Path(scenario), self._device)))

    def save_png(self, path: StrPath) -> None:
        """Draw the glass as it is now."""
        self._deliver()
        write_file(Path(path), self._device.face.png(self._observer.picture))

    def close(self) -> None:
        """Finish the trace and let go of the target. Its fields and glass can still be read."""
        if not self._closed:
            self._closed = True
            self._pending.append(End(self._target.time))
            with ExitStack() as in_any_case:
                in_any_case.callback(self._target.close)
                if self._trace:
                    in_any_case.callback(self._trace.close)
                self._deliver()

    @property
    def _live_target(self) -> Target:
        self._check_open()
        return self._target

    def _check_open(self) -> None:
        if self._closed:
            raise InputError("this Dut is closed")

    def _readings(self) -> dict[str, Any]:
        if not self._closed:
            with suppress(NoVerdict):  # which the next step raises; the glass can still be read
                self._target.catch_up()
        self._deliver()
        readings = self._observer.fields(self._target.time)
        return {name: readings.get(name) for name in self._device.vocabulary.kinds}

    def _require_sight(self, field: str, expected: object = None) -> None:
        if field not in self._device.reader.FIELDS:
            for signal in signals_behind(field, self._device.lines, expected):
                self._target.require_sight(signal)

    def _why_blind(self, field: str, expected: object = None) -> str | None:
        """Why the field cannot be trusted at this moment."""
        return why_blind(self._device, self._observer.picture, self._probed, field, expected)

    @cached_property
    def _probed(self) -> Probed:
        return self._target.probed

    def _require_reading(self, field: str) -> None:
        self._require_sight(field)
        if reason := self._why_blind(field):
            raise NoVerdict(reason)

    def _deliver(self) -> None:
        if self._pending:
            events = self._pending.copy()
            self._pending.clear()
            for sink in self._sinks:
                for event in events:
                    sink(event)
        if self._trace and self._target.time >= self._flush_due:
            self._flush_due = self._target.time + _FLUSH_EVERY
            self._trace.flush()

    def _checked(self, steps: list[Step]) -> list[Step]:
        for step in steps:
            if step.needs:
                with step.locating_errors():
                    self._target.require(step.needs)
        return steps

    def _play(self, steps: list[Step]) -> None:
        for step in steps:
            with step.locating_errors():
                getattr(self, step.method)(*step.arguments, **step.keywords)

    def _look(self, seconds: float) -> bool:
        """Lets time pass for an expectation. False if the target has no more to show."""
        self.wait(seconds)
        return True

    def _note_met(self, expectation: Expectation, start: float) -> None:
        self._expectations_met += 1

    def _doubt_of(self, expectation: Expectation, start: float, readings: Mapping[str, object]) -> str | None:
        """Why the target itself may be the cause that it is unmet."""
        return None

    def _doubt_of_the_camera(
        self, expectation: Expectation, start: float, readings: Mapping[str, object]
    ) -> str | None:
        if not (lag := self._probed.camera_lag):
            return None
        if doubt := MissedPictures(self._device, self._observer, self._probed, start).doubt(
            expectation, readings
        ):
            return doubt
        end = self._target.time + lag
        while self._target.time < end and self._look(_LOOK_EVERY):
            unmet = expectation.unmet(self._readings())
            if all(self._why_blind(name, expectation.values[name]) for name in unmet):
                return f"it may have been met in time, since the camera is up to {lag:.2g} s late"
        return None

    def _unmet(
        self, expectation: Expectation, start: float, readings: Mapping[str, object], blindness: str | None
    ) -> Exception:
        expected, unmet = expectation.values, expectation.unmet(readings)
        lines = [expectation.against(readings), describe_moment(self._target.time, self.fields)]
        self._target.check_equipment()
        for variable in self._target.not_yet_set():
            cause = f"But {variable.name} was not set, since the firmware never came to {variable.at}."
            return NoVerdict("\n".join([*lines, cause]))
        if (
            doubt := blindness
            or self._doubt_of(expectation, start, readings)
            or self._target.unproven().test_doubt
            or self._doubt_of_the_camera(expectation, start, readings)
        ):
            return NoVerdict("\n".join([*lines, f"But {doubt}."]))
        if HEARD.issuperset(unmet) and self._observer.may_have_misheard(expected.get("sound")):
            return NoVerdict("\n".join([*lines, "A noise was too unclear to name; run it again."]))
        if unreadable := [cause for cause in self._observer.unreadable if not cause.endswith(UNPROBED)]:
            return NoVerdict("\n".join([*lines, f"The glass cannot be read: {'; '.join(unreadable)}."]))
        unproven, wanted_lines = self._target.unproven(), expected.get("line")
        silent = replace(
            unproven,
            buzzer=unproven.buzzer and not HEARD.isdisjoint(unmet),
            lines=unproven.lines & wanted_lines if isinstance(wanted_lines, frozenset) else frozenset(),
        )
        lines += [f"But {unproven.key_doubt}."] * bool(unproven.keys)
        if all((name in HEARD and silent.buzzer) or (name == "line" and silent.lines) for name in unmet):
            return NoVerdict("\n".join([*lines, f"There was {silent.output_doubt}."]))
        return (KeysInDoubt if unproven.keys else UnitFailure)("\n".join(lines))
