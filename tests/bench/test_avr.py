"""What only the real firmware has: waveforms to read, pins, a stack and a watchdog."""

import re

import numpy as np
import pytest

from segbench.device import load_device
from segbench.listener import Listener
from segbench_fixtures.errors import BenchError
from segbench_fixtures.virtual.faults import UnitFaults
from segbench_fixtures.virtual.simavr import SimulatedAvr, pinout
from segbench_fixtures.virtual.simavr.mega import Group
from segbench_fixtures.virtual.unit import UnitDesign, VirtualUnit
from segbench_fixtures.waveforms.signals import Note
from tests.bench.avr_rig import BareFixture, Rig, lcd_wave, levels_of, needs_simavr, show, tones
from tests.bench.fixture_host import BLANK, Host
from tests.bench.instrument_rig import design
from tests.outside import ROOT

pytestmark = needs_simavr

PICTURES = ["".join(row) for row in np.random.default_rng(1).choice(list("0123456789abcdef"), (6, 32))]
LOCKING = [PICTURES[0]] * 10
ALL_OUTPUTS = pinout.ALL_KEYS | pinout.POWER


@pytest.fixture
def rig():
    rig = Rig()
    yield rig
    assert rig.mega.spare_stack > 80  # twice what the deepest interrupt takes
    rig.mega.close()


def twice(pictures):
    return [picture for picture in pictures for _ in range(2)]


def square_wave(hz, seconds, duty=0.5):
    starts = np.arange(round(seconds * hz)) / hz
    return [(t, 0) for t in [*starts, *(starts + duty / hz)]]


@pytest.mark.parametrize("kind", "AB")
class TestGlass:
    @pytest.mark.parametrize("frame_hz", [25, 64, 150, 400])
    @pytest.mark.parametrize(
        "flaws",
        [{}, {"slowness": 0.4}, {"spikes": 0.5}, {"slowness": 0.2, "spikes": 0.3, "pause": 2, "chatter": 2}],
        ids=["clean", "slow", "spiky", "all"],
    )
    def test_every_picture_that_holds_for_two_scans_is_read(self, rig, kind, frame_hz, flaws):
        show(rig, lcd_wave(LOCKING + twice(PICTURES[1:]), frame_hz, kind, **flaws))
        assert rig.pictures() == [*PICTURES, BLANK]
        assert {event.kind for event in rig.events} == {"lcd"}

    def test_a_picture_that_lasts_one_scan_is_not(self, rig, kind):
        show(rig, lcd_wave(LOCKING + PICTURES[1:4] + twice(PICTURES[4:5]), kind=kind))
        assert rig.pictures() == [PICTURES[0], PICTURES[4], BLANK]

    def test_spikes_at_any_time_make_no_false_picture(self, rig, kind):
        rng = np.random.default_rng(2)
        edges = lcd_wave([picture for picture in PICTURES for _ in range(8)], kind=kind)
        for t in rng.uniform(0, 48 / 64, 300):
            width, pins = rng.uniform(2e-6, 60e-6), np.flatnonzero(rng.random(36) < 0.3)
            edges += [(t + after, pin) for pin in pins for after in (0, width)]
        show(rig, edges)
        assert rig.pictures() == [*PICTURES, BLANK]
        assert rig.pins()[2] >= 40

    def test_a_seg_that_is_stuck_is_unknown(self, rig, kind):
        edges = lcd_wave(LOCKING + twice(PICTURES[1:]), kind=kind)
        show(rig, [(0, 4 + 31), *(edge for edge in edges if edge[1] not in (4, 4 + 31))])
        assert rig.pictures() == [*(f"?{picture[1:31]}?" for picture in PICTURES), BLANK]

    @pytest.mark.parametrize("wiring", [(0, 2, 1, 3), (3, 2, 1, 0), (0, 1, 2, 2)])
    def test_coms_that_are_out_of_order_or_not_single_are_garbled(self, rig, kind, wiring):
        edges = lcd_wave(LOCKING * 4, kind=kind)
        coms = [(t, com) for t, pin in edges for com, source in enumerate(wiring) if source == pin]
        show(rig, coms + [edge for edge in edges if edge[1] >= 4])
        assert [event.kind for event in rig.events] == ["garbled"]
        assert rig.pins()[2] == 0

    def test_a_scan_that_is_not_on_time_is_refused(self, rig, kind):
        edges, counts = lcd_wave(LOCKING * 2, kind=kind), []
        for delay in (0, 0, 0.004):  # the first is to lock
            show(rig, [(t + delay * (t > 15.3 / 64), pin) for t, pin in edges])
            counts.append(rig.pins()[2:])
        assert counts[1] == [20, 0]
        assert counts[2] == ([19, 1] if kind == "A" else [18, 2])  # type B needs the other polarity before it

    def test_garbled_is_sent_again_after_a_good_scan(self, rig, kind):
        edges = lcd_wave(LOCKING * 7, kind=kind)
        show(rig, [(t, pin) for t, pin in edges if pin != 2 or 29.99 / 64 < t < 39.99 / 64])
        assert [event.kind for event in rig.events] == ["garbled", "lcd", "garbled", "lcd"]

    def test_a_unit_gives_the_same_pictures_as_its_own_record(self, kind):
        unit = VirtualUnit(design(), UnitFaults(open_segs=frozenset({5})), drive_type=kind, every_scan=True)
        host = Host(SimulatedAvr(unit), unit)
        host.hello()
        host.command("power", 1)
        for _ in range(5):
            host.run(0.5 if host.pictures() else 0.3)
            assert host.pictures()[-1] == f"{unit.shown[:5]}?{unit.shown[6:]}"
        assert len(host.pictures()) == 5


class TestBuzzer:
    @pytest.mark.parametrize("clock", [0.8, 0.87, 0.94, 1.0, 1.06, 1.13, 1.2])
    def test_every_effect_is_named(self, rig, clock):
        effects, notes, t = load_device("ht113ra").sounds, [], 0.01
        for effect in effects.values():
            for hz, seconds in effect.notes:
                notes.append(Note(t, hz * clock, effect.noise))
                t += seconds / clock
            notes.append(Note(t, 0))
            t += 0.15
        start = rig.play(notes)
        rig.wait(t)
        heard = []
        listener = Listener(effects, heard.append)
        for tone, note in zip(tones(rig), notes, strict=True):
            assert tone.t - start == pytest.approx(note.t, abs=0.005)
            assert tone.tone == pytest.approx(note.hz, rel=0.0005)
            listener.hear(tone)
        assert [(each.name, each.whole) for each in heard] == [(name, True) for name in effects]

    @pytest.mark.parametrize(("hz", "duty"), [(60, 0.5), (440, 0.25), (1000, 1 / 3), (8000, 0.5)])
    def test_a_tone_need_not_be_square(self, rig, hz, duty):
        rig.drive(Group.BUZZER, *levels_of(square_wave(hz, 0.3, duty)))
        rig.run(0.5)
        assert [(tone.tone, tone.noise) for tone in tones(rig)] == [
            (pytest.approx(hz, rel=0.001), False),
            (0, False),
        ]

    def test_spikes_are_not_heard(self, rig):
        spikes = [(t + after, 0) for t in np.arange(0.0002, 0.4, 0.0035) for after in (0, 1e-6 + t * 5e-5)]
        rig.drive(Group.BUZZER, *levels_of(square_wave(1000, 0.2) + spikes))
        rig.run(0.5)
        assert [tone.tone for tone in tones(rig)] == [pytest.approx(1000, rel=0.001), 0]

    def test_a_tone_on_the_clock_of_noise_is_told_from_it(self, rig):
        notes = [
            Note(0.01, 800, True),
            Note(0.11, 800),
            Note(0.21, 400),
            Note(0.31, 400, True),
            Note(0.41, 0),
        ]
        start = rig.play(notes)
        while rig.run(0.007).t < start + 0.5:
            pass
        assert [(tone.t - start, round(tone.tone), tone.noise) for tone in tones(rig)] == [
            (pytest.approx(t, abs=0.005), hz, noise) for t, hz, noise in notes
        ]

    def test_a_sound_with_no_pitch_holds_nothing_up(self, rig):
        times = np.cumsum(np.random.default_rng(3).uniform(50e-6, 0.019, 200))
        rig.drive(Group.BUZZER, *levels_of([(t, 0) for t in times]))
        for _ in range(15):
            start = rig.mega.time
            rig.run(0.001)
            assert rig.mega.time - start < 0.1 + 0.005
        rig.wait(2)
        assert [tone.tone for tone in tones(rig)][-1:] in ([], [0])

    def test_a_flood_of_edges_is_an_overrun_and_not_a_reset(self, rig):
        times = np.cumsum(np.random.default_rng(3).uniform(40e-6, 120e-6, 5000))
        rig.drive(Group.BUZZER, *levels_of([(t, 0) for t in times]))
        rig.run(0.5)
        assert rig.events[-1].kind == "overrun"


class TestPins:
    def test_each_line_has_its_bit_and_a_short_pulse_is_seen(self, rig):
        edges = [(0.01 * line + after, line) for line in range(6) for after in (0.001, 0.0011)]
        start = rig.drive(Group.LINES, *levels_of(edges))
        rig.run(0.1)
        assert [(event.t - start, int(event.values[0], 16)) for event in rig.events] == [
            (pytest.approx(t, abs=30e-6), mask) for t, mask in zip(*levels_of(edges), strict=True)
        ]

    def test_a_line_that_is_high_at_hello_is_reported(self, rig):
        rig.drive(Group.LINES, [0], [0b100001])
        rig.run(0.01)
        rig.hello(8)
        assert [(event.kind, event.values) for event in rig.events] == [("lines", ["21"])]

    def test_lines_that_change_too_fast_are_an_overrun(self, rig):
        rig.drive(Group.LINES, *levels_of(square_wave(20_000, 0.005)))
        rig.run(0.1)
        assert rig.events[-1].kind == "overrun"

    def test_no_output_is_raised_by_starting(self):
        mega = BareFixture()
        mega.advance(1)
        mega.advance(1)
        assert mega.driven == [(0, 0)]

    def test_a_reset_drops_every_output_at_once_and_for_good(self, rig):
        rig.command("power", 1)
        rig.command("run", pinout.ALL_KEYS, 1_000_000, pinout.ALL_KEYS, 0, seconds=0.1)
        assert rig.mega.driven[-1][1] == ALL_OUTPUTS
        rig.mega.reset()
        assert rig.mega.outputs == 0
        count = len(rig.mega.driven)
        assert rig.listen(2) == ["boot"]
        assert [outputs for _, outputs in rig.mega.driven[count:]] == [0]

    def test_the_watchdog_resets_a_firmware_that_has_stopped(self, rig):
        rig.command("power", 1)
        rig.run(0.01, pinout.ALL_KEYS, pinout.ALL_KEYS)
        start, timer_0_interrupts = rig.mega.time, 0x6E
        rig.mega.memory[timer_0_interrupts] = 0  # the main loop is never woken to serve it
        assert rig.listen(2) == ["boot"]
        assert rig.mega.driven[-1] == (pytest.approx(start + 0.25, abs=0.02), 0)
        assert rig.hello().status == "done"

    def test_a_press_is_exact_however_busy_the_firmware_is(self, rig):
        rig.drive(Group.LCD, *levels_of(lcd_wave(twice(PICTURES) * 20, 250, spikes=0.3)))
        rig.play(
            [Note(step * 0.02, 1500 + step % 5 * 400, step % 3 == 0) for step in range(45)] + [Note(0.9, 0)]
        )
        for _ in range(20):
            rig.run(0.03, 1)
        times = np.array([t for t, _ in rig.mega.driven[3:]])
        assert times[1::2] - times[::2] == pytest.approx([0.03] * 20, abs=100e-6)
        assert len(rig.pictures()) > 50
        assert not rig.of("overrun")

    def test_the_store_holds_over_200_pictures(self, rig):
        rig.drive(Group.LCD, *levels_of(lcd_wave(twice(PICTURES) * 38, 250)))
        rig.run(2)
        assert rig.events[-1].kind == "overrun"
        assert len(rig.pictures()) > 200
        assert rig.pictures()[-6:] in [(PICTURES * 2)[first : first + 6] for first in range(6)]

    def test_time_runs_on_past_32_bits(self, rig):
        rig.listen(2**32 / 1e6 - 0.5)
        start = rig.play([Note(0.1, 200), Note(0.9, 0)])
        rig.run(1, 1)
        assert [event.t - start for event in rig.events] == pytest.approx([0, 0.1, 0.9, 1], abs=0.003)

    def test_a_unit_with_too_many_pins_is_refused(self):
        many = UnitDesign(**{**vars(design()), "keys": [*design().keys, ""]})
        with pytest.raises(BenchError, match=r"11 keys.*use the modelled fixture"):
            SimulatedAvr(VirtualUnit(many))


def test_the_pin_table_is_the_bridges():
    """The other tests hold the firmware to the bridge, pin by pin."""
    header = {"PE4": "D2", "PE5": "D3", "PB7": "D13", "PG1": "D40", "PG0": "D41"}
    for port, bits, prefix, first, step in [
        ("A", range(8), "D", 22, 1),
        ("B", range(4), "D", 53, -1),
        ("C", range(8), "D", 37, -1),
        ("D", range(4), "D", 21, -1),
        ("F", range(8), "A", 0, 1),
        ("H", range(3, 7), "D", 3, 1),
        ("K", range(8), "A", 8, 1),
        ("L", range(8), "D", 49, -1),
    ]:
        header |= {f"P{port}{bit}": f"{prefix}{first + step * bit}" for bit in bits}

    def expanded(cell):
        name, first, last = re.fullmatch(r"(\D+)(\d*)(?: to \1(\d+))?", cell).groups()
        step = -1 if last and int(last) < int(first) else 1
        return [f"{name}{number}" for number in range(int(first), int(last) + step, step)] if last else [cell]

    page = (ROOT / "docs" / "fixture.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| ([^|]+) \| ([^|]+) \| (P[A-L]\d[^|]*) \|", page)
    listed = [pin for row in rows for pin in zip(*map(expanded, row), strict=True)]
    assert listed == [(name, header[pin], pin) for name, pin in (pinout.INPUTS | pinout.OUTPUTS).items()]
