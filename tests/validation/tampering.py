"""Makes faulty units from outside, by altering what a good one reports."""

from dataclasses import replace

from segbench.emulation.target import EmulatorOptions, EmulatorTarget
from segbench.events import Picture
from segbench.picture import bits
from segbench.session import Session


def verdicts(record):
    return {result.clause.id: result.verdict for result in record.clauses}


def with_verdict(record, verdict):
    return {name for name, given in verdicts(record).items() if given == verdict}


def tampered_unit(device, alter, **options):
    """`alter` returns the event to report in place of each, or None."""

    def make_target(sink):
        def altering(event):
            if altered := alter(event):
                sink(altered)

        return EmulatorTarget(device.emulated(), EmulatorOptions(**options), altering)

    return Session(device, make_target)


def tampered_trace(trace, alter):
    return replace(trace, events=[altered for event in trace.events if (altered := alter(event))])


def redrawn(picture, clear=0, light=0):
    lit = bits(picture.lcd)[0] & ~clear | light
    return Picture(picture.t, f"{lit:0{len(picture.lcd)}x}"[::-1])


def lamp(device, name, lit):
    mask = 1 << device.glass.lamps[name]

    def alter(event):
        if type(event) is not Picture or device.glass.read(event.lcd).blank:
            return event
        return redrawn(event, clear=mask, light=mask * lit)

    return alter


def text(device, old, new):
    """Wherever the glass shows the card or number `old`, it shows `new`."""

    def alter(event):
        if type(event) is not Picture:
            return event
        for field, shown in device.glass.read(event.lcd).text.items():
            if shown == old:
                cells = device.glass.text[field]
                glyphs = new.rjust(len(cells)) if field == "readout" else (new[:-1], new[-1])
                for cell, glyph in zip(cells, glyphs, strict=True):
                    strokes = next(mask for mask, drawn in cell.glyphs.items() if drawn == glyph)
                    event = redrawn(event, clear=cell.mask, light=strokes)
        return event

    return alter
