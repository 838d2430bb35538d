"""What every kind of export starts from."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from segbench.device.device import Device
from segbench.support.errors import InputError
from segbench.trace.events import Event, Key, Line, Picture
from segbench.trace.picture import Panel
from segbench.trace.trace_file import Trace

MAX_SWITCHES = 256


@dataclass(frozen=True)
class Job:
    """A trace, its device and the stretch of time to export."""

    trace: Trace
    output: Path
    device: Device | None = None
    start: float = 0.0
    stop: float = math.inf
    progress: Callable[[float], None] = lambda fraction: None
    warnings: list[str] = field(default_factory=list)  # what the output could not carry

    def __post_init__(self) -> None:
        if self.stop <= self.start:
            raise InputError(f"--to ({self.stop:g} s) must be later than --from ({self.start:g} s)")
        if self.start and self.start >= self.trace.duration:
            raise self.error(f"the trace ends at {self.trace.duration:g} s, so nothing follows --from")

    @property
    def end(self) -> float:
        return min(self.stop, self.trace.duration)

    @property
    def panel(self) -> Panel:
        panel = self.trace.panel
        if panel is None:
            raise self.error("the trace has no picture to export")
        if panel.digits != len(next(self.pictures()).lcd):
            raise self.error(f"with {panel.coms} COMs a picture must have two digits for each SEG")
        return panel

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.trace.path)

    def pictures(self) -> Iterator[Picture]:
        return (event for event in self.trace.events if isinstance(event, Picture))

    def shown(self) -> Iterator[tuple[float, float, str]]:
        """Each picture in the window, with the times at which it comes and goes there."""
        pictures = self.pictures()
        picture = next(pictures, None)
        while picture and picture.t <= self.end:
            following = next(pictures, None)
            if following is None or following.t > self.start:
                gone = min(following.t, self.end) if following else self.end
                yield max(picture.t, self.start), gone, picture.lcd
            picture = following

    def switches(self, kind: type[Event]) -> dict[str, list[tuple[float, bool]]]:
        """For each key or output line, by name, when it became active or stopped being so."""
        changes: dict[str, list[tuple[float, bool]]] = {}
        for event in self.trace.events:
            if type(event) is kind and isinstance(event, Key | Line):
                name, active = (event.key, event.down) if isinstance(event, Key) else (event.line, event.on)
                changes.setdefault(name, []).append((event.t, active))
        if len(changes) > MAX_SWITCHES:
            raise self.error(f"the trace names over {MAX_SWITCHES} {kind.__name__.lower()}s")
        return dict(sorted(changes.items()))
