"""Connects a device to a target."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from segbench.device.device import Device, load_device
from segbench.device.scenario import device_steps
from segbench.device.step import Step
from segbench.dut.dut import Dut, StrPath
from segbench.emulation.firmware import Firmware
from segbench.emulation.target import EmulatorOptions, EmulatorTarget
from segbench.observe.observer import Observer
from segbench.support.errors import InputError
from segbench.support.files import check_outputs, make_folder, write_file
from segbench.support.inputs import watching_inputs
from segbench.target import DISCHARGE_SECONDS, Target
from segbench.trace.events import End, Event, Key, Picture, Power, Sink, Tone
from segbench.trace.trace_file import Trace, read_trace

if TYPE_CHECKING:
    from segbench.bench.bench import Bench
    from segbench.bench.target import BenchTarget


def options_given(options: EmulatorOptions) -> list[str]:
    return [each.name for each in fields(options) if getattr(options, each.name) != each.default]


class Session(Dut):
    """A `Dut` with the handles that segbench's own commands need, which are not promised to users."""

    @classmethod
    def emulated(cls, device: Device, options: EmulatorOptions, firmware: Firmware | None = None) -> Self:
        return cls(device, lambda sink: EmulatorTarget(device.emulated(), options, sink, firmware))

    @classmethod
    def on_bench(cls, bench: "Bench", owns_bench: bool = False) -> "Session":
        from segbench.bench.target import BenchTarget

        return cls(bench.device, lambda sink: BenchTarget(bench, sink, owns_bench))

    @classmethod
    def opened(
        cls,
        device: Device,
        options: EmulatorOptions,
        bench: StrPath | None,
        from_trace: StrPath | None = None,
    ) -> "Session":
        """On that recording; on that bench, which closes with the session; or else on the emulator."""
        if from_trace is not None:
            from segbench.dut.recorded import RecordedSession

            if not str(from_trace):  # as from an unset variable, which must not get the emulator tested
                raise InputError("from_trace is empty; give it a trace or a capture")
            if live := ["bench"] * (bench is not None) + options_given(options):
                flag = f"--{live[0].replace('_', '-')}"
                raise InputError(f"{flag} is for a live unit, so it does not go with --from-trace")
            return RecordedSession(device, Path(from_trace))
        if bench is None:
            return cls.emulated(device, options)
        from segbench.bench.bench import Bench

        return cls.on_bench(Bench.named(str(bench), device, options), owns_bench=True)

    @property
    def device(self) -> Device:
        return self._device

    @property
    def target(self) -> Target:
        return self._target

    @property
    def bench_target(self) -> "BenchTarget":
        from segbench.bench.target import BenchTarget

        assert isinstance(self._target, BenchTarget)
        return self._target

    @property
    def emulator(self) -> EmulatorTarget:
        assert isinstance(self._target, EmulatorTarget)
        return self._target

    @property
    def observer(self) -> Observer:
        return self._observer

    @property
    def expectations_met(self) -> int:
        return self._expectations_met

    @property
    def recording_path(self) -> Path | None:
        """The file that it moves along, if it is no live unit."""
        return None

    def doubt_of_assertion(self) -> str | None:
        """Why a check other than `expect`, which has just failed, may not be the unit's fault."""
        return None

    def listen(self, sink: Sink) -> None:
        self._sinks.append(sink)

    def unlisten(self, sink: Sink) -> None:
        self._sinks.remove(sink)

    @contextmanager
    def listening(self, sink: Sink) -> Iterator[None]:
        self.listen(sink)
        try:
            yield
        finally:
            self.unlisten(sink)

    def listen_alone(self, sink: Sink) -> None:
        """In place of all others, and of the observer behind `fields`."""
        self._sinks[:], self._history = [sink], None

    def splice(self, events: Sequence[Event]) -> float:
        """Switches off, and gives out the events of another run from its power-up to its `End`.

        Returns the time at which they begin. The unit is left off.
        """
        self.power(False)
        self.wait(DISCHARGE_SECONDS)
        start, (*run, end) = self.time, events
        digits = len(next((event.lcd for event in run if type(event) is Picture), ""))
        down = {event.key: event.down for event in run if type(event) is Key}
        run += [Key(end.t, key, False) for key in down if down[key]]
        run += [Power(end.t, False), Tone(end.t, 0.0), Picture(end.t, "0" * digits)][: 2 + bool(digits)]
        self._pending += [replace(event, t=start + event.t) for event in run]
        self.wait(end.t + DISCHARGE_SECONDS)
        return start

    def restart(self) -> None:
        """A sink that is added next hears the unit being switched on."""
        self.power(False)
        self.wait(DISCHARGE_SECONDS)
        self.power(True)

    def perform(self, purpose: str, restart: bool = True) -> None:
        """Plays one of the device's `[steps]`."""
        steps = device_steps(self._device, purpose)
        if restart:
            self.restart()
        self._play(steps)

    @contextmanager
    def unobserved(self) -> Iterator[None]:
        """Saves reading everything twice while a monitor listens. `fields` then restarts from the glass."""
        last_picture: list[Event] = []

        def keep_last_picture(event: Event) -> None:
            if type(event) is Picture:
                last_picture[:] = [event]

        place = self._sinks.index(self._observer)
        self._sinks[place], self._history = keep_last_picture, None
        try:
            yield
        finally:
            self._sinks[place] = self._observer = self._device.observer()
            for picture in last_picture:
                self._observer(picture)

    def record_to(self, path: Path) -> None:
        self._record_to(path)

    def trace_so_far(self) -> Trace:
        trace = read_trace(self._flushed_recording())
        trace.events.append(End(self.time))
        return trace

    def save_trace(self, path: Path) -> None:
        """Copies the recording so far."""
        make_folder(path.parent)
        write_file(path, self.trace_so_far().text)

    def _flushed_recording(self) -> Path:
        assert self._trace
        self._deliver()
        self._trace.flush()
        return self._trace.path

    def wait_for_picture(self, at_most: float) -> None:
        """Returns at the next picture, which is far cheaper than looking again and again."""
        try:
            self._target.wait_for_picture(at_most)
        finally:
            self._deliver()

    def check_steps(self, steps: list[Step]) -> None:
        self._checked(steps)

    def play_steps(self, steps: list[Step]) -> None:
        self._play(steps)


def open_dut(
    device: StrPath = "ht113ra",
    *,
    bench: StrPath | None = None,
    from_trace: StrPath | None = None,
    trace: StrPath | None = None,
    rom: StrPath | None = None,
    seed: int = 0,
    clock_error: float | None = None,
    strict: bool = False,
    random_ram: bool = False,
    every_scan: bool = False,
    no_symbols: bool = False,
) -> Dut:
    """Power up a unit, or open a recording. The options are those of `run`; `clock_error` is in percent."""
    image = Path(rom) if rom else None
    options = EmulatorOptions(image, seed, clock_error, strict, random_ram, every_scan, no_symbols)
    with watching_inputs() if trace else nullcontext():
        session = Session.opened(load_device(device), options, bench, from_trace)
        try:
            if trace:
                check_outputs([Path(trace)])
                session.record_to(Path(trace))
        except BaseException:
            session.close()
            raise
    return session
