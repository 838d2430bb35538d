"""Good traces, and what is left of them when less was probed."""

from dataclasses import dataclass, replace

from hypothesis import strategies as st

from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.trace.events import Key, Line, Picture, Power, Supply, Tone
from segbench.trace.probes import Probed
from segbench.trace.trace_file import Trace, read_trace

# A capture that says what it probed, one that does not, one whose probes were loose,
# and the emulator's trace with lines taken out by hand, with and without what tells of that.
STYLES = ("stated", "unstated", "loose", "edited", "old and edited")


@dataclass(frozen=True)
class Loss:
    segs: frozenset = frozenset()
    keys: frozenset = frozenset()
    lines: frozenset = frozenset()
    tones: bool = False
    power: bool = False
    style: str = "stated"
    segs_during: tuple = (0.0, 1.0)  # as shares of the trace: one of several passes may be the shorter
    blank_is_whole: bool = False  # an analyzer knows that a glass with no drive is blank all over

    def takes(self, event):
        return (
            (type(event) is Key and event.key in self.keys)
            or (type(event) is Line and event.line in self.lines)
            or (type(event) is Tone and self.tones)
            or (type(event) in (Power, Supply) and self.power)
        )


def losses(device):
    def some(things):
        if not things:
            return st.just(frozenset())
        few = st.frozensets(st.sampled_from(things), max_size=3)
        return st.one_of(few, few.map(frozenset(things).difference), st.frozensets(st.sampled_from(things)))

    return st.builds(
        Loss,
        st.booleans().flatmap(lambda any: some(range(device.face.panel.segs) if any else ())),
        some(device.keys),
        some(device.lines),
        st.booleans(),
        st.booleans(),
        st.sampled_from(STYLES),
        st.sampled_from([(0.0, 1.0), (0.0, 1.0), (0.0, 0.3), (0.4, 0.6), (0.7, 1.0)]),
        st.booleans(),
    )


def thinned(trace, device, loss):
    start, end = (share * trace.duration for share in loss.segs_during)
    width, events, shown = device.face.panel.digits // device.face.panel.segs, [], None
    for event in trace.events:
        if type(event) is Picture:
            lcd = event.lcd
            if start <= event.t <= end and (lcd.strip("0") or not loss.blank_is_whole):
                lcd = "".join("?" if n // width in loss.segs else digit for n, digit in enumerate(lcd))
            if lcd != shown:
                events.append(Picture(event.t, shown := lcd))
        elif not loss.takes(event):
            events.append(event)
    if loss.style == "edited":
        return replace(trace, events=events)
    header = {name: value for name, value in trace.header.items() if name != "probed"}
    if loss.style != "old and edited":
        header = {name: header[name] for name in ("format", "version", "device", "segs", "coms")}
        header["target"] = "capture"
    if loss.style in ("stated", "loose"):
        gone = loss if loss.style == "stated" else Loss()
        keys, lines = frozenset(device.keys) - gone.keys, frozenset(device.lines) - gone.lines
        header["probed"] = Probed(keys, lines, not gone.tones, not gone.power).statement
    return Trace(trace.path, header, events)


def recorded(device, path, play, **options):
    """`play` is the steps of a scenario, separated by semicolons, or a function of the session."""
    with Session.emulated(device, EmulatorOptions(**options)) as session:
        session.record_to(path)
        if callable(play):
            play(session)
        else:
            path.with_suffix(".scenario").write_text(play.replace(";", "\n"))
            session.play(path.with_suffix(".scenario"))
    return read_trace(path)


def saved(trace, path):
    path.write_text(trace.text)
    return path
