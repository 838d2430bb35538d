"""The board: runs its chip through time and reports what the pins do."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ht1130.board.config import BoardConfig
from ht1130.board.keypad import Keypad
from ht1130.board.rc_clock import SECOND, Rate, RcOscillator, random_from
from ht1130.board.wired_chip import WiredChip
from ht1130.models import MODELS
from ht1130.sound import SoundOptions

CRYSTAL_HZ = 32768
_LONGEST_RUN = 10 * SECOND  # compiled code cannot be interrupted by Ctrl-C
_MAX_BOUNCES = 3  # each is two of `kernel.MAX_SWAPS`


class Probe(Protocol):
    """Receives what happens at the pins, in order of time `t`, in seconds."""

    def picture(self, t: float, picture: str) -> None: ...
    def tone(self, t: float, hz: float, noise: bool) -> None: ...
    def line(self, t: float, name: str, on: bool) -> None: ...
    def key(self, t: float, name: str, down: bool) -> None: ...
    def power(self, t: float, on: bool) -> None: ...


@dataclass(slots=True)
class _State:
    """Everything outside the chip that changes. Its values are immutable, so a shallow copy is a snapshot."""

    rate: Rate
    volts: float
    time: int = 0
    last_report: float = 0.0
    switched_on: bool = True
    powered: bool = False
    in_reset: bool = False
    held: frozenset[str] = frozenset()
    closed: frozenset[str] = frozenset()
    bounces: tuple[
        tuple[str, Sequence[int]], ...
    ] = ()  # a key, and the times left at which its contact flips
    lines: int = 0


@dataclass(frozen=True)
class BoardSnapshot:
    chip: bytes
    state: _State


class Board:
    """A whole unit to run in seconds. Its batteries go in at time 0, and all chance follows from `seed`."""

    def __init__(
        self,
        config: BoardConfig,
        rom: bytes,
        sound: SoundOptions,
        probe: Probe,
        *,
        seed: int = 0,
        clock_error_percent: float | None = None,
        strict: bool = False,
        random_ram: bool = False,
        every_scan: bool = False,
    ) -> None:
        self._config, self._probe, self._seed, self._random_ram = config, probe, seed, random_ram
        model = MODELS[config.model]
        self._slot_hz = config.lcd.frame_hz * model.coms
        self._keypad = Keypad(config)
        self._line_names = {1 << bit: name for bit, name in enumerate(config.lines)}
        self._hooks: dict[object, Mapping[int, Callable[[], None]]] = {}
        self.oscillator = RcOscillator(config.clock, seed, clock_error_percent)
        self._state = _State(Rate(self.oscillator.hz(0, 0)), config.supply.volts)
        wake = {str(port): mask for port, mask in config.mask.wake.items()}
        self.chip = WiredChip(
            rom, model.name, config.mask.timer_divider, wake, self._rtc_period(), sound=sound, strict=strict
        )
        self.chip.connect(config.lines.values(), every_scan)
        self._retune()
        self._apply_supply()

    @property
    def time(self) -> float:
        state = self._state
        t = state.time / SECOND
        return t if t > state.last_report else state.last_report

    @property
    def nanoseconds(self) -> int:
        """The sum of the waits so far. `time` can be a little ahead, to keep reports in order."""
        return self._state.time

    def chip_time(self) -> float:
        """How far the chip has got; in a hook, this is ahead of `time`."""
        return self._in_order(self._state.rate.seconds_at(self.chip.clock))

    def seconds_towards(self, clock: int) -> float:
        """A wait that brings the chip to this clock, or as near as it gets at its present rate."""
        state = self._state
        time = round(state.rate.seconds_at(clock - 0.5) * SECOND)
        return max(1, min(time, self.oscillator.next_wander(state.time) or time) - state.time) / SECOND

    def wait(self, seconds: float, or_until_picture: bool = False) -> None:
        state, chip = self._state, self.chip
        end = state.time + round(seconds * SECOND)
        while state.time < end:
            wander = self.oscillator.next_wander(state.time)
            stop = wander or state.time + _LONGEST_RUN
            if end < stop:
                stop = end
            if state.bounces and (or_until_picture or not self._leave_bounces_to_chip(stop)):
                stop = min(stop, *[times[0] for _, times in state.bounces])
            finished = False
            try:
                finished = chip.run_reporting(state.rate.clock_at(stop), self, or_until_picture)
            finally:
                state.time = stop if finished else min(stop, math.ceil(self.chip_time() * SECOND))
            if not finished:
                # As far as a plain wait to this nanosecond goes, so that a scenario can repeat it.
                chip.run_reporting(state.rate.clock_at(state.time), self, False)
            if state.time == wander:
                self._retune()
            if state.bounces:
                self._bounce()
            if not finished:
                return

    def set_key(self, name: str, down: bool) -> None:
        state = self._state
        if name not in self._config.keys:
            raise KeyError(name)
        if down == (name in state.held):
            return
        state.held ^= {name}
        self._probe.key(self.time, name, down)
        self._set_contact(name, down)
        if self._config.contacts.bounce_ms:
            self._plan_bounces(name)

    def set_power(self, on: bool) -> None:
        self._state.switched_on = on
        self._apply_supply()

    def set_supply(self, volts: float) -> None:
        self._state.volts = volts
        self._retune()
        self._apply_supply()

    def set_hooks(self, hooks: Mapping[int, Callable[[], None]], owner: object = None) -> None:
        """Call each function just before the instruction at its address runs. Each owner has one set."""
        self._hooks[owner] = hooks
        self.chip.set_breakpoints(address for each in self._hooks.values() for address in each)

    def snapshot(self) -> BoardSnapshot:
        return BoardSnapshot(self.chip.dump(), replace(self._state))

    def restore(self, snapshot: BoardSnapshot) -> None:
        self.chip.load(snapshot.chip)
        self._state = replace(snapshot.state)

    def _rtc_period(self) -> int | None:
        divider = self._config.mask.rtc_divider
        return max(1, round(self._state.rate.hz / CRYSTAL_HZ * divider)) if divider else None

    def _retune(self) -> None:
        state = self._state
        hz = self.oscillator.hz(state.time, state.volts - self._config.supply.volts)
        state.rate = state.rate.changed(state.time, hz)
        self.chip.time_peripherals(state.rate.exact_clock_at(0), hz / self._slot_hz, self._rtc_period())

    def _apply_supply(self) -> None:
        state = self._state
        powered = state.switched_on and state.volts >= self._config.supply.minimum_volts
        if powered != state.powered:
            state.powered = powered
            self._probe.power(self.time, powered)
            random = random_from(self._seed, state.time, "ram")
            self.chip.fill_ram(lambda: int(random() * 16) if self._random_ram else 0)
        self._apply_contacts()

    def _plan_bounces(self, name: str) -> None:
        """The contact goes back and forth a few times, and ends as it is now."""
        state = self._state
        window = self._config.contacts.bounce_ms * SECOND / 1000
        random = random_from(self._seed, state.time, name)
        count = 2 * (1 + int(random() * _MAX_BOUNCES))
        times = sorted([state.time + 1 + int(random() * window) for _ in range(count)])
        others = state.bounces and tuple(each for each in state.bounces if each[0] != name)
        state.bounces = (*others, (name, times))

    def _bounce(self) -> None:
        state, left = self._state, []
        for name, times in state.bounces:
            while times and times[0] <= state.time:
                self._set_contact(name, name not in state.closed)
                times = times[1:]
            if times:
                left.append((name, times))
        state.bounces = tuple(left)

    def _leave_bounces_to_chip(self, stop: int) -> bool:
        """The same as stopping for each, but quicker. It takes one key's, if a run will see them all."""
        state = self._state
        name, times = state.bounces[0]
        if times[-1] > stop or len(times) % 2 or len(state.bounces) > 1 or self.chip.may_break:
            return False
        levels, res_is_low = self._keypad.pins(state.closed ^ {name})
        if res_is_low or state.in_reset:
            return False
        self.chip.swap_inputs_at([*map(state.rate.clock_at, times)], levels)
        state.bounces = ()
        return True

    def _set_contact(self, name: str, closed: bool) -> None:
        state = self._state
        state.closed = state.closed | {name} if closed else state.closed - {name}
        self._apply_contacts()

    def _apply_contacts(self) -> None:
        state = self._state
        levels, res_is_low = self._keypad.pins(state.closed)
        self.chip.drive_inputs(levels)
        in_reset = res_is_low or not state.powered
        if in_reset != state.in_reset:
            state.in_reset = in_reset
            self.chip.hold_in_reset(in_reset)

    def _in_order(self, t: float) -> float:
        """An instruction can end a few clocks past the moment asked for; no report may go back in time."""
        state = self._state
        if t < state.last_report:
            t = state.last_report
        if t < state.time / SECOND:
            t = state.time / SECOND
        state.last_report = t
        return t

    # The rest is `ChipEvents`.

    def picture(self, slot: int, picture: str) -> None:
        self._probe.picture(self._in_order(slot / self._slot_hz), picture)

    def tone(self, clock: int, period: float, noise: bool) -> None:
        rate = self._state.rate
        self._probe.tone(self._in_order(rate.seconds_at(clock)), period and rate.hz / period, noise)

    def lines(self, clock: int, active: int) -> None:
        state = self._state
        changed, state.lines = active ^ state.lines, active
        t = self._in_order(state.rate.seconds_at(clock))
        while changed:
            lowest = changed & -changed
            self._probe.line(t, self._line_names[lowest], bool(active & lowest))
            changed ^= lowest

    def breakpoint(self, pc: int) -> None:
        for hook in [each[pc] for each in self._hooks.values() if pc in each]:
            hook()
