"""All that there is to a run on the emulator at one moment, from which other runs can go on."""

from collections.abc import Sequence

from segbench.device.device import Device
from segbench.emulation.target import EmulatorTarget
from segbench.observe.observer import Observer
from segbench.support.errors import InputError
from segbench.trace.events import Event

MAX_EVENTS = 100_000  # kept in memory for a state, so that the trace of a restored run starts at power-up
_OPTIONS = ("seed", "clock_error", "strict", "random_ram", "every_scan")


class State:
    """A unit as `Dut.save_state` found it. It never changes, so any number of tests can start from it."""

    def __init__(
        self, device: Device, target: EmulatorTarget, observer: Observer, events: Sequence[Event]
    ) -> None:
        self._name, self._path, self._unit = device.name, device.path.resolve(), device.emulated()
        self._rom, self._options = target.firmware.sha256, target.options
        self._checkpoint, self._events, self._time = target.checkpoint(), tuple(events), target.time
        try:
            self._observer = observer.fork()
        except TypeError as error:
            raise InputError(
                f"the state cannot be saved, since the Reader cannot be copied: {error}"
            ) from None

    def __repr__(self) -> str:
        return f"<State of {self._name} at {self._time:.3f} s>"

    def __reduce__(self) -> str:
        raise TypeError("a State is only for the process that saved it")

    def _restore(self, device: Device, target: EmulatorTarget) -> tuple[Observer, list[Event]]:
        """Winds the target to this moment, and gives what was known and had happened by then."""
        unit = device.emulated()
        if (device.path.resolve(), unit.board, unit.sound) != (
            self._path,
            self._unit.board,
            self._unit.sound,
        ):
            raise InputError(f"the state was saved from another device or board: {self._path}")
        if target.firmware.sha256 != self._rom:
            raise InputError("the state was saved from another ROM")
        for name in _OPTIONS:
            if (saved := getattr(self._options, name)) != (now := getattr(target.options, name)):
                raise InputError(f"the state was saved with {name}={saved}, but this unit has {name}={now}")
        target.restore(self._checkpoint)
        return self._observer.fork(), list(self._events)
