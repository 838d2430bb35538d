"""Exports what the unit's pins did, as VCD or a sigrok session."""

import math
import re
from collections.abc import Iterator

from segbench.export.job import Job
from segbench.export.schedule import Schedule, schedule
from segbench.support.errors import InputError
from segbench.support.files import replacing
from segbench.support.quantities import counted
from segbench.trace.events import Key, Line, Power, Tone
from segbench.trace.picture import Panel, is_blank, plain
from segbench_fixtures.waveforms.lcd_drive import DriveSettings, LcdPins
from segbench_fixtures.waveforms.signals import Buzzer, DigitalPin, PinBundle, Source, ToneChange
from segbench_fixtures.waveforms.sigrok_file import unpacked_bytes, write_sr
from segbench_fixtures.waveforms.vcd_file import write_vcd

DEFAULT_SAMPLE_RATE = 100_000
MAX_SAMPLE_RATE = 1_000_000_000
MIN_FRAME_HZ, MAX_FRAME_HZ = 5, 2000
MAX_HOURS = 6
MAX_UNPACKED_GIB = 64
MAX_TONE_HZ = 50_000
_MIN_SAMPLES_A_SLOT = 8
_LONGEST_NAME = 64
_SCANS_OF_A_DARK_START = 3.5  # a picture's waveform begins two scans before its time


def recorded_frame_hz(job: Job) -> float:
    """The rate in the trace's header, or else that of the device's board, or else the usual one."""
    stated = job.trace.header.get("frame_hz")
    if isinstance(stated, int | float) and MIN_FRAME_HZ <= stated <= MAX_FRAME_HZ:
        return stated
    return job.device.unit.board.lcd.frame_hz if job.device and job.device.unit else DriveSettings.frame_hz


def export_pins(job: Job, drive: DriveSettings, sample_rate: int) -> None:
    waveform = _waveform(job, drive, sample_rate)
    is_sigrok = job.output.suffix.lower() == ".sr"
    if is_sigrok and (size := unpacked_bytes(waveform) / 2**30) > MAX_UNPACKED_GIB:
        raise InputError(
            f"the samples would come to {size:,.0f} GiB, over the limit of {MAX_UNPACKED_GIB}; "
            "lower --sample-rate, or choose a part with --from and --to"
        )
    with replacing(job.output) as scratch:
        (write_sr if is_sigrok else write_vcd)(scratch, waveform, job.progress)


def _waveform(job: Job, drive: DriveSettings, sample_rate: int) -> PinBundle:
    panel = job.panel
    _check_rates(drive.frame_hz, sample_rate, panel)
    segs = _probed_segs(job, panel)
    if job.trace.coverage.stated.is_filmed:
        job.warnings.append("A waveform cannot say that a camera missed pictures, so judge the trace itself.")
    plan = _scheduled(job, panel, segs, drive.frame_hz)
    end = min(job.stop, max(job.trace.duration, plan.settled))
    if end - job.start > MAX_HOURS * 3600:
        raise job.error(f"a waveform holds {MAX_HOURS} hours at most; choose a part with --from and --to")
    if end * sample_rate > 2**53:
        raise job.error("the trace's times are too large to count in samples")
    sources = [LcdPins(drive, panel.coms, segs, plan.showings), *_buzzer(job, sample_rate), *_switches(job)]
    sources += _power(job, drive.frame_hz, sample_rate)
    first = round(job.start * sample_rate)
    return PinBundle(sources, sample_rate, first, max(first + 1, round(end * sample_rate)))


def _check_rates(frame_hz: float, sample_rate: int, panel: Panel) -> None:
    if not MIN_FRAME_HZ <= frame_hz <= MAX_FRAME_HZ:
        raise InputError(f"the frame rate must be from {MIN_FRAME_HZ} to {MAX_FRAME_HZ} Hz, not {frame_hz:g}")
    lowest = math.ceil(frame_hz * panel.coms * _MIN_SAMPLES_A_SLOT)
    if not lowest <= sample_rate <= MAX_SAMPLE_RATE:
        raise InputError(
            f"for {panel.coms} COMs at {frame_hz:g} Hz, the sample rate must be from {lowest:,} Hz to 1 GHz, "
            f"not {sample_rate:,} Hz"
        )


def _probed_segs(job: Job, panel: Panel) -> list[int]:
    width = panel.digits // panel.segs
    unprobed = {
        found.start() // width for each in job.pictures() for found in re.finditer(r"\?", plain(each.lcd))
    }
    if len(unprobed) == panel.segs:
        raise job.error("no SEG is known in every picture, so there is no waveform to write")
    if unprobed:
        job.warnings.append(f"Left out {counted(len(unprobed), 'SEG')}, not probed in every picture.")
    return [seg for seg in range(panel.segs) if seg not in unprobed]


def _scheduled(job: Job, panel: Panel, segs: list[int], frame_hz: float) -> Schedule:
    width = panel.digits // panel.segs
    pictures: list[tuple[float, bytes]] = []
    for picture in job.pictures():
        lit = bytes(int(picture.lcd[seg * width : (seg + 1) * width][::-1], 16) for seg in segs)
        if not pictures or lit != pictures[-1][1]:
            pictures.append((picture.t, lit))
    cuts = [event.t for event in job.trace.events if isinstance(event, Power) and not event.power]
    plan = schedule(pictures, cuts, job.trace.duration, frame_hz)
    if plan.too_brief:
        job.warnings.append(
            f"Decoding will not give back {counted(plan.too_brief, 'picture')} "
            f"that lasted under two scans at {frame_hz:g} Hz."
        )
    return plan


def _buzzer(job: Job, sample_rate: int) -> list[Source]:
    notes = [
        ToneChange(event.t, event.tone, event.noise) for event in job.trace.events if isinstance(event, Tone)
    ]
    highest = max((note.hz for note in notes), default=0)
    if highest > MAX_TONE_HZ:
        raise job.error(f"a tone of {highest:,.0f} Hz is over the limit of {MAX_TONE_HZ:,} Hz")
    if 2 * highest > sample_rate:
        job.warnings.append(f"Left out BUZZER, which needs a sample rate of {math.ceil(2 * highest):,} Hz.")
        return []
    return [Buzzer("BUZZER", notes)]


def _power(job: Job, frame_hz: float, sample_rate: int) -> list[Source]:
    """Only where the glass does not tell. It starts low, since high would be read as a power-up."""
    changes = [(event.t, event.power) for event in job.trace.events if isinstance(event, Power)]
    if not (changes and changes[0][1] and job.start <= changes[0][0]):
        return []
    lit = next((each.t for each in job.pictures() if not is_blank(each.lcd)), math.inf)
    if all(on for _, on in changes) and lit * frame_hz > _SCANS_OF_A_DARK_START:
        return []
    return [DigitalPin("POWER", False, [(max(t, job.start + 1 / sample_rate), on) for t, on in changes])]


def _switches(job: Job) -> Iterator[Source]:
    taken: set[str] = set()
    for kind, prefix, active_level in ((Key, "KEY_", False), (Line, "LINE_", True)):
        for name, changes in job.switches(kind).items():
            # Spaces, brackets and the like mean something in both formats.
            channel = prefix + re.sub(r"[^A-Za-z0-9_/+-]", "_", name)[:_LONGEST_NAME]
            while channel in taken:
                channel += "_"
            taken.add(channel)
            if channel != prefix + name:
                job.warnings.append(
                    f"The {kind.__name__.lower()} {name[:_LONGEST_NAME]!r} is channel {channel}."
                )
            yield DigitalPin(
                channel, not active_level, [(t, active == active_level) for t, active in changes]
            )
