"""A unit on a bench as a target."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress

from segbench.bench.bench import Bench, bench_errors
from segbench.bench.probe_watch import ProbeWatch
from segbench.bench.translation import Translator
from segbench.support.errors import MissingCapability, NoVerdict
from segbench.target import DISCHARGE_SECONDS, Capability, Target, Unproven
from segbench.trace.events import Event, Sink, Supply
from segbench_fixtures.errors import BenchError
from segbench_fixtures.serial_fixture.driver import PinActivity

_LONGEST_RUN = 1.0  # each command acknowledges events, which the fixture has little room for
_LONGEST_RUN_UNMAPPED = 0.25  # since an unknown tune may have hundreds of notes a second
_INSTANT = 1e-6


class BenchTarget(Target):
    """Drives a unit through the fixture, and reports what the fixture saw.

    Its time starts as the unit is switched on.
    """

    def __init__(self, bench: Bench, sink: Sink, owns_bench: bool) -> None:
        self.bench, self._fixture, self._sink, self._owns_bench = bench, bench.fixture, sink, owns_bench
        # Keys change along with the next command, so that those held together go down together.
        self._keys = self._keys_sent = 0
        self._time = 0.0
        self._longest_run = _LONGEST_RUN if bench.device.sounds else _LONGEST_RUN_UNMAPPED
        self._failure: str | None = None
        self._probes = ProbeWatch(bench)
        try:
            with bench_errors():
                self._fixture.reset()
                if supply := bench.instruments.supply:
                    supply.set_volts(supply.nominal_volts)
                self._fixture.run(0, DISCHARGE_SECONDS, 0)
            self._fixture.take_events()
            self.translator = Translator(bench, self._report, self._fixture.now)
            self.set_power(True)
        except BaseException:
            self.close()
            raise

    @property
    def origin(self) -> Mapping[str, object]:
        return self.bench.origin

    @property
    def time(self) -> float:
        return self._time

    def wait(self, seconds: float, or_until_picture: bool = False) -> None:
        fixture, pictures = self._fixture, self.translator.pictures
        end = fixture.now + seconds
        while True:
            self._run(min(seconds, self._longest_run), self._keys, or_until_picture)
            if end - fixture.time < _INSTANT or (or_until_picture and self.translator.pictures > pictures):
                return
            # Once the fixture's clock has got there, an analyzer's pictures may still be behind.
            seconds = end - (fixture.now if end - fixture.now > _INSTANT else fixture.time)

    def press(self, key: str, seconds: float) -> None:
        if seconds > self._longest_run:
            super().press(key, seconds)
            return
        self._send_keys()
        self.set_key(key, True)
        self._run(seconds, self._keys & ~self._bit(key))

    def set_key(self, key: str, down: bool) -> None:
        bit = self._bit(key)
        if (self._keys ^ self._keys_sent) & bit and bool(self._keys & bit) != down:
            self._send_keys()
        self._keys = self._keys | bit if down else self._keys & ~bit

    def set_power(self, on: bool) -> None:
        self._send_keys()
        self._do(lambda: self._fixture.power(on))

    def set_supply(self, volts: float) -> None:
        self.require("supply")
        supply = self.bench.instruments.supply
        assert supply
        self._send_keys()
        self._do(lambda: supply.set_volts(volts))
        self._sink(Supply(self._time, supply.nearest(volts)))

    def require(self, capability: Capability) -> None:
        if capability == "stacking":
            raise MissingCapability("stacking is not possible: a bench cannot reach into a unit")
        if not self.bench.instruments.supply:
            raise MissingCapability("the supply cannot be set: the bench file has no [supply]")

    def check_equipment(self) -> None:
        if supply := self.bench.instruments.supply:
            with bench_errors():
                supply.check()

    def unproven(self) -> Unproven:
        return self._probes.unproven()

    def pin_activity(self) -> PinActivity:
        with bench_errors():
            return self._fixture.pins()

    def close(self) -> None:
        try:
            if self._failure is None:  # else it may never answer, and will open the keys by itself
                with suppress(BenchError):
                    self._fixture.reset()
        finally:
            if self._owns_bench:
                self.bench.close()

    def _report(self, event: Event) -> None:
        self._probes(event)
        self._sink(event)

    def _bit(self, key: str) -> int:
        if key not in self.bench.keys:
            raise MissingCapability(f"{key} is not among the keys that are wired to the fixture")
        return 1 << self.bench.keys.index(key)

    def _send_keys(self) -> None:
        if self._keys != self._keys_sent:
            self._run(0, self._keys)

    def _run(self, seconds: float, after: int, or_until_picture: bool = False) -> None:
        keys, self._keys, self._keys_sent = self._keys, after, after
        self._do(lambda: self._fixture.run(keys, seconds, after, or_until_picture))

    def _do(self, command: Callable[[], None]) -> None:
        """Once the bench has failed, nothing that follows can be trusted."""
        if self._failure is None:
            try:
                command()
                for event in self._fixture.take_events():
                    self.translator.report(event)
                self._time = self.translator.since_start(self._fixture.time)
                return
            except BenchError as error:
                self._time = self.translator.since_start(0)
                self._failure = f"the bench failed after {self._time:.1f} s: {error}"
                logging.getLogger(__name__).info("%s", self._failure)
        raise NoVerdict(self._failure)
