"""One unit being played, from the moment that its batteries go in. It knows nothing of the wall clock."""

from collections.abc import Callable

from segbench.bench.target import BenchTarget
from segbench.device.check_steps import place_and_nibbles
from segbench.device.step import NANOSECONDS, Step
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorTarget
from segbench.observe.fields import written
from segbench.observe.lcd.grid import Grid
from segbench.player.clauses import LiveClauses
from segbench.player.debug_panel import DebugPanel
from segbench.player.inputs import GRID, InputQueue, on_grid
from segbench.player.recording import PlayRecording
from segbench.player.scripts import PlayOptions
from segbench.trace.events import Event, Power, Tone

_SHOWN_OTHERWISE = ("lcd", "sounding")


def _text_of(value: object) -> str:
    return str(value) if isinstance(value, Grid) else written(value)


class PlayedUnit:
    """A session with its input queue, its recording, its live clauses and its debugger."""

    def __init__(self, setup: PlayOptions, hear: Callable[[Tone], None]) -> None:
        device = setup.device
        self.inputs = InputQueue(device)
        self.recording = PlayRecording(device, exact=setup.bench is None)
        self.session = session = Session.opened(device, setup.options, setup.bench)
        target = session.target
        self.clauses = LiveClauses(session.device, target.probed)
        emulator = target if isinstance(target, EmulatorTarget) else None
        self._board = emulator.board if emulator else None
        self.debugger = DebugPanel(device, emulator, session.wait) if emulator else None
        wired = target.bench.keys if isinstance(target, BenchTarget) else device.keys
        self.is_simulated = not isinstance(target, BenchTarget) or target.bench.virtual is not None
        self.keys = [key for key in device.keys if key in wired]
        self.powered, self.tone, self._hear = True, Tone(0, 0), hear
        session.listen(self.clauses)
        session.listen(self._notice)

    @property
    def now(self) -> int:
        return self._board.nanoseconds if self._board else round(self.session.time * NANOSECONDS)

    def advance(self, length: int) -> bool:
        """Lets about that much of the unit's time pass. False if the debugger stopped it."""
        if self.debugger and self.debugger.is_in_the_past:
            return self.debugger.run(length / NANOSECONDS)
        end = on_grid(self.now + length)
        while self.now < end:
            due = self._give_inputs()
            # Every stop is on the grid, wherever the debugger left off, so a recording has round times.
            stop = min(end, end if due is None else on_grid(max(due, self.now + 1)))
            seconds = (stop - self.now) / NANOSECONDS
            if not self.debugger:
                self.session.wait(max(seconds, GRID / NANOSECONDS / 10))
            elif not self.debugger.run(seconds):
                return False
            self.recording.pass_time(self.now, self.session.fields)
        return True

    def write_ram(self, debugger: DebugPanel, text: str) -> None:
        """At once, which may be at a breakpoint and so off the grid."""
        place, nibbles = place_and_nibbles(text)
        debugger.write_ram(place, nibbles)
        self.recording.add_at(self.now, Step("write_ram", (place, nibbles)))

    def fields(self) -> list[tuple[str, str]]:
        fields, glass = self.session.fields, self.session.device.glass
        hidden = _SHOWN_OTHERWISE if glass else ()
        grids = glass.grids if glass else {}
        names = sorted(fields, key=grids.__contains__)  # last, since a grid is tall
        texts = ((name, _text_of(fields[name])) for name in names if name not in hidden)
        return [(name, "" if text == "none" else text) for name, text in texts]

    def _give_inputs(self) -> int | None:
        """Returns when the next is due."""
        session, inputs = self.session, self.inputs
        while (due := inputs.due()) is not None and due <= self.now and not (self._board and self.now % GRID):
            self.recording.pass_time(self.now, session.fields)
            done = inputs.take(self.now)
            self.recording.add(done)
            session.play_steps([done])
        return due

    def _notice(self, event: Event) -> None:
        if type(event) is Tone:
            self.tone = event
            self._hear(event)
        elif type(event) is Power:
            self.powered = event.power
