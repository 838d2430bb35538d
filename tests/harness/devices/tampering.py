"""Makes faulty units from outside, by altering what a good one reports."""

from dataclasses import replace

from segbench.cards.deck import COVERED
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions, EmulatorTarget
from segbench.spec.event_assembler import Observation, Press, Sound
from segbench.trace.events import End, Event, Picture
from segbench.trace.picture import bits
from segbench.validation.judging import Judging


def verdicts(record):
    return {result.clause.id: result.verdict for result in record.clauses}


def with_verdict(record, verdict):
    return {name for name, given in verdicts(record).items() if given == verdict}


def departures(record):
    return with_verdict(record, "fail") | with_verdict(record, "noted")


def on_emulator(device, judge, limits, **options):
    with Session.emulated(device, EmulatorOptions(**options)) as session:
        return judge(session, limits)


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


# A lie alters facts, not events. Reading the glass is most of the cost of judging, so it is done once.


def during(facts, start, end):
    """The facts of a stretch of play, led in by the glass as it stood."""
    earlier = [fact for fact in facts if type(fact) is Observation and fact.t < start][-1:]
    lead = [replace(fact, t=start - 2) for fact in earlier]
    own = [fact for fact in facts if start <= fact.t < end]
    return [*lead, Event(start - 1), *own, End(end + 0.2)]


def judged(device, facts, *lies):
    """The scoreboard, by the default readings. Each lie gives the fact to tell in place of each, or None."""
    judging = Judging(device)
    for reading in judging.scoreboard.readings.by_id:
        judging.scoreboard.readings.pin(reading, False)
    for lie in lies:
        facts = [told for fact in facts if (told := lie(fact))]
    for fact in facts:
        judging.monitor.judge(fact)
    return judging.scoreboard


def showing(when, **lies):
    """Wherever the fields are as in `when`, each lie gives a new value, or a function of the old."""

    def alter(fact):
        if type(fact) is not Observation or any(fact.fields[name] != value for name, value in when.items()):
            return fact
        told = {name: lie(fact.fields[name]) if callable(lie) else lie for name, lie in lies.items()}
        return replace(fact, fields={**fact.fields, **told})

    return alter


def plus(amount):
    return lambda value: value + amount


def bared(row):
    return tuple("2H" if card == COVERED else card for card in row)


def pressing(old, new):
    """The unit acts on `new` as it should on `old`."""
    return lambda fact: (
        replace(fact, keys=frozenset({new})) if type(fact) is Press and old in fact.keys else fact
    )


def silent(effect):
    return lambda fact: None if type(fact) is Sound and fact.could_be == {effect} else fact


def misreading(device, when, **lies):
    """The device, with a Reader that tells these lies wherever the fields are as in `when`."""

    class Misreading(device.reader):
        def read(self):
            fields = dict(super().read())
            return fields | lies if when.items() <= fields.items() else fields

    return replace(device, reader=Misreading)
