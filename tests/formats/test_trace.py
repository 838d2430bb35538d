import json
from collections import Counter
from pathlib import Path

import pytest

from segbench.trace import events
from segbench.trace.events import End, Key, Line, Picture, Power, Stacked, Supply, Tone
from segbench.trace.picture import bits
from segbench.trace.trace_file import read_trace

pytestmark = pytest.mark.usefixtures("v1_copy")
TRACE = Path("trace.jsonl")


def test_the_sample_opens_whole():
    trace = read_trace(TRACE)
    assert trace.origin.items() >= {"device": "tally", "seed": 0, "clock_hz": 259767.8, "coms": 4}.items()
    assert (trace.duration, trace.panel.segs) == (1.781875, 32)
    counts = {Picture: 9, Tone: 19, Key: 10, Line: 2, Power: 3, Supply: 1, Stacked: 2, End: 1}
    assert Counter(map(type, trace.events)) == counts
    for event in (
        Picture(0.92, "702".ljust(32, "0")),
        Tone(0.064053, 1015.28),
        Tone(0.867818, 812.22, noise=True),
        Key(0.856875, "DRAW", down=True),
        Line(1.072592, "voice", on=False),
        Power(1.135, False),
        Supply(1.735, 2.4),
        Stacked(0.867787, "card", "AH"),
        Stacked(1.071945, "bank", "9"),
    ):
        assert event in trace.events


def test_the_samples_have_every_kind_of_event():
    kinds = {
        kind for kind in vars(events).values() if isinstance(kind, type) and issubclass(kind, events.Event)
    }
    traces = map(read_trace, Path(__file__).parent.glob("v*/trace*.jsonl"))
    assert {type(event) for trace in traces for event in trace.events} == kinds - {events.Event}


def test_the_sample_still_serves_as_a_golden_trace(cli):
    assert cli("run", "tally", "--trace", "new.jsonl").status == 0
    assert cli("diff", TRACE, "new.jsonl").status == 0


def test_the_sample_can_still_be_judged(cli):
    result = json.loads(cli("validate", "tally", "--from-trace", TRACE, "--json").out)
    assert {clause["id"]: clause["verdict"] for clause in result["clauses"]}["count.up"] == "pass"


def test_events_and_members_that_a_later_release_adds_are_passed_over():
    header, *lines = map(json.loads, TRACE.read_text().splitlines())
    later = [{**header, "humidity": 40}]
    for line in lines:
        later += [{"t": line["t"], "amps": 0.001}, {"probe": [1, 2], **line}]
    Path("later.jsonl").write_text("\n".join(map(json.dumps, later)))
    assert read_trace(Path("later.jsonl")).events == read_trace(TRACE).events


def test_a_bench_trace_keeps_the_allowance_for_its_measured_noise(cli):
    """The fixture's firmware, in simavr, missed the last note of a `deal` in this one."""
    trace = Path("measured.jsonl")
    command = ("validate", "ht113ra", "--from-trace", trace, "--clause", "sound.whole", "--json")
    verdicts = [json.loads(cli(*command).out)["clauses"][0]["verdict"]]
    trace.write_text(trace.read_text().replace(', "measured": true', ""))
    verdicts.append(json.loads(cli(*command).out)["clauses"][0]["verdict"])
    assert verdicts == ["pass", "noted"]


def test_the_members_that_a_bench_of_parts_adds():
    trace = read_trace(Path("trace_of_parts.jsonl"))
    assert (trace.coverage.stated.key_timing, trace.coverage.stated.sight_timing) == (0.04, 0.02)
    added = [Key(1, "ADD", True, late=True), Key(1.3, "ADD", False), events.Asked(4.5, "DRAW", 2.25, True)]
    assert (trace.events[1:4], trace.text) == (added, Path("trace_of_parts.jsonl").read_text("utf-8"))


def test_version_2_has_the_members_that_a_camera_adds():
    trace = read_trace(sample := Path(__file__).parent / "v2" / "trace.jsonl")
    assert (trace.coverage.stated.shortest_picture, trace.coverage.stated.off_glass) == (0.2, 0xF800)
    pictures = [(*bits(each.lcd), each.changing) for each in trace.events[1:4]]
    assert pictures == [(0x1F, 0xF20, False), (0x36, 0x9, True), (0, 0xFFFF, False)]
    assert trace.text == sample.read_text("utf-8")
