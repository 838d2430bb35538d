from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ht1130.board.board import Board
from ht1130.board.config import BoardConfig
from tests.emulator.programs import build

MATRIX = {
    "A": {"row": "PA0", "pin": "PM0"},
    "B": {"row": "PA0", "pin": "PM1"},
    "C": {"row": "PA1", "pin": "PM0"},
    "D": {"row": "PA1", "pin": "PM1"},
    "E": {"pin": "PS0"},
    "RESET": {"pin": "RES"},
}
SHOW_BOTH_ROWS = """
    loop
        MOV A,0b10 | OUT PA,A | IN A,PM | XOR A,15 | MOV [0xE0],A
        MOV A,0b01 | OUT PA,A | IN A,PM | XOR A,15 | MOV [0xE1],A
    endloop
"""
IDLE = "loop | endloop"


class Log(list):
    def __getattr__(self, kind):
        return lambda *values: self.append((kind, *values))

    def of(self, kind):
        return [event[1:] for event in self if event[0] == kind]


def board_with(source, settings=None, **options):
    program, log = build(source), Log()
    base = {"model": program.model.name, "firmware": "-", "clock": {"hz": 256_000}, "keys": MATRIX}
    config = BoardConfig.model_validate(base | (settings or {}))
    return Board(config, program.rom, config.sound.options(), log, **options), log


@pytest.mark.parametrize(
    ("keys", "diodes", "rows"),
    [("", False, "00"), ("B", False, "20"), ("AD", False, "12"), ("ABC", False, "33"), ("ABC", True, "31")],
)
def test_the_matrix_ghosts_only_without_diodes(keys, diodes, rows):
    board, log = board_with(SHOW_BOTH_ROWS, {"contacts": {"diodes": diodes}})
    for key in keys:
        board.set_key(key, True)
    board.wait(0.1)
    assert log.of("picture")[-1][1][:2] == rows


def test_a_key_can_drive_a_pin_that_has_no_pull_up_high():
    board, _ = board_with(
        IDLE, {"keys": {"UP": {"pin": "PS1", "level": 1}}, "mask": {"pull_ups": {"PS": 0b1100}}}
    )
    board.set_key("UP", True)
    assert board.chip.get_port("PS") == 0b1110


@pytest.mark.parametrize("seed", range(5))
def test_contacts_bounce_and_then_settle(seed):
    board, log = board_with(IDLE, {"contacts": {"bounce_ms": 4}}, seed=seed)
    board.set_key("E", True)
    levels = [0]
    for _ in range(1000):
        board.wait(0.00001)
        levels.append(board.chip.get_port("PS") & 1)
    assert sum(a != b for a, b in pairwise(levels)) >= 2
    assert not any(levels[401:])
    assert log.of("key") == [(0, "E", True)]


def test_res_holds_the_chip_and_blanks_the_glass_but_keeps_ram():
    board, log = board_with(f"INC [0] | MOV [0xE0],[0] | {IDLE}")
    for down in (False, True, False):
        board.set_key("RESET", down)
        board.wait(0.1)
    assert [picture[0] for _, picture in log.of("picture")] == ["1", "0", "2"]


def test_losing_power_loses_ram():
    board, log = board_with(f"INC [0] | MOV [0xE0],[0] | {IDLE}")
    for change in (lambda: board.set_power(False), lambda: board.set_power(True)):
        board.wait(0.1)
        change()
    for volts in (1.9, 2.0, 2.0):
        board.wait(0.1)
        board.set_supply(volts)
    assert [picture[0] for _, picture in log.of("picture")] == ["1", "0", "1", "0", "1"]
    assert [on for _, on in log.of("power")] == [True, False, True, False, True]


def test_random_ram_follows_the_seed():
    rams = [bytes(board_with(IDLE, seed=seed, random_ram=True)[0].chip.ram) for seed in (1, 1, 2)]
    assert rams[0] == rams[1] != rams[2]
    assert set(rams[0]) == set(range(16))


def clocks_in_each_second(clock, seconds=1, volts=3.0, **options):
    board, _ = board_with("HALT", {"clock": {"hz": 100_000} | clock}, **options)
    board.set_supply(volts)
    clocks = [0]
    for _ in range(seconds):
        board.wait(1)
        clocks.append(board.chip.clock)
    return [after - before for before, after in pairwise(clocks)]


def test_the_rc_clock():
    units = [clocks_in_each_second({"tolerance_percent": 5}, seed=seed)[0] for seed in range(40)]
    assert 95_000 <= min(units) < 97_000 < 103_000 < max(units) <= 105_000
    assert clocks_in_each_second({"tolerance_percent": 5}, clock_error_percent=-20) == [80_000]
    assert clocks_in_each_second({"percent_per_volt": 10}, volts=4) == pytest.approx([110_000], abs=1)
    wander = clocks_in_each_second({"jitter_percent": 1}, seconds=20)
    assert 98_999 <= min(wander) < 99_700 < 100_300 < max(wander) <= 101_001


def test_short_waits_drop_no_fraction_of_a_clock():
    board, _ = board_with("HALT")
    for _ in range(10_000):
        board.wait(0.00001)
    assert board.chip.clock == 25_600


@pytest.mark.parametrize("error", [-20, 20])
def test_the_lcd_has_a_clock_of_its_own(error):
    board, log = board_with(IDLE, every_scan=True, clock_error_percent=error)
    board.wait(2)
    assert [t for t, _ in log.of("picture")] == [scan / 64 for scan in range(1, 129)]


@pytest.mark.parametrize(("divider", "expected"), [(16, "0"), (64, "0f0")], ids=["16 ms", "64 ms"])
def test_only_a_picture_that_holds_for_two_scans_is_reported(divider, expected):
    tick = "loop | until TMR"
    source = f"TIMER ON | {tick} | {tick} | {tick} | MOV [0xE0],15 | {tick} | MOV [0xE0],0 | {IDLE}"
    board, log = board_with(source, {"mask": {"timer_divider": divider}})
    board.wait(1)
    assert "".join(picture[0] for _, picture in log.of("picture")) == expected


@pytest.mark.parametrize(
    ("model", "setup", "expected"),
    [
        ("ht1130", "MOV [0xE1],6", "06".ljust(32, "0")),
        ("ht1190", "MOV [0xFC],1 | MOV [0xFD],8", "0018".ljust(80, "0")),
        ("htg12n0", "MOV [0x82],1 | MOV [0x83],8 | MOV A,2 | OUT PC,A | HALT", "0018".ljust(128, "0")),
        ("htg12n0", "MOV [0x82],1", "0" * 128),
        ("ht1130", "MOV [0xE1],6 | HALT", "0" * 32),
    ],
)
def test_pictures_are_in_pin_order(model, setup, expected):
    board, log = board_with(f".model {model} | {setup} | {IDLE}")
    board.wait(0.1)
    assert [picture for _, picture in log.of("picture")] == [expected]


def test_tones_follow_the_rc_clock():
    sound = {"divider": 32, "channels": [{"speed": 50, "notes": [16, 16, 0, 32], "noise": True}]}
    board, log = board_with(f"SOUND 0 | {IDLE}", {"sound": sound}, clock_error_percent=25)
    board.wait(1)
    tones = [(round(t, 3), hz, noise) for t, hz, noise in log.of("tone")]
    assert tones == [(0, 1250, True), (0.16, 0, False), (0.24, 625, True), (0.32, 0, False)]


def test_lines_report_only_their_own_changes():
    lines = {"strobe": {"mask": 0b1001, "equals": 0b1000}}
    outputs = " | ".join(f"MOV A,{value} | OUT PA,A" for value in (1, 8, 10, 9))
    board, log = board_with(f"{outputs} | {IDLE}", {"lines": lines})
    board.wait(0.1)
    assert [(round(t * 256_000), on) for t, _, on in log.of("line")] == [(16, True), (32, False)]


def test_a_hook_runs_before_its_instruction_each_time():
    board, _ = board_with("MOV R4,3 | loop | DEC R4 | until not R4 | HALT")
    seen = []
    board.set_hooks({2: lambda: seen.append(board.chip.r[4])})
    board.wait(0.1)
    assert seen == [3, 2, 1]


def test_coverage_tells_which_way_each_jump_went():
    board, _ = board_with("MOV R4,2 | x: DEC R4 | JNZ R4,x | JC x | JNC y | NOP | y: HALT")
    board.chip.start_coverage()
    board.set_hooks({3: lambda: None})
    board.wait(0.1)
    assert board.chip.coverage() == ({0, 2, 3, 5, 7, 10}, {3, 5}, {3, 7})


@pytest.mark.parametrize(
    ("body", "facts"),
    [
        ("MOV A,R4 | INC A", 0),
        ("MOV A,5 | SUB A,3", 1),
        ("MOV A,R4 | XOR A,3", 4),
        ("MOV A,R4 | ADD A,[R1R0]", 4 + 1),  # always above
        ("MOV A,2 | MOV [R1R0],A | MOV A,R4 | SUB A,[R1R0]", 4 + 3),
        ("MOV A,R4 | JA0 y | NOP | y: NOP", 4),
        ("MOV A,R4 | RR A | MOV A,0 | JC y | NOP | y: NOP", 2),
    ],
)
def test_discoveries_count_the_values_compared_at_each_address(body, facts):
    board, _ = board_with(f"MOV R4,4 | x: {body} | MOV A,0 | DEC R4 | JNZ R4,x | HALT")
    board.chip.start_coverage()
    board.wait(0.1)
    assert board.chip.discoveries == facts + 2  # the loop's own jump goes both ways


def test_going_back_neither_ends_coverage_nor_undoes_discoveries():
    board, _ = board_with("x: IN A,PS | JA0 x | y: JMP y")
    start = board.snapshot()
    board.chip.start_coverage()
    counts = []
    for down in (False, False, True, False):
        board.set_key("E", down)
        board.wait(0.1)
        board.restore(start)
        counts.append(board.chip.discoveries)
    assert counts == [1, 1, 2, 2]


def test_a_wait_can_end_at_the_next_picture():
    board, log = board_with(IDLE)
    board.wait(5, or_until_picture=True)
    assert len(log.of("picture")) == 1
    assert board.time == pytest.approx(2 / 64, abs=1e-4)


LIVELY = {
    "clock": {"hz": 256_000, "tolerance_percent": 5, "jitter_percent": 2},
    "contacts": {"bounce_ms": 30},
    "sound": {"divider": 32, "channels": [{"speed": 9, "notes": list(range(1, 33))}]},
}
LIVELY_SOURCE = f"SOUND LOOP | SOUND 0 | {SHOW_BOTH_ROWS}"
actions = st.lists(st.tuples(st.sampled_from(list(MATRIX)), st.booleans(), st.integers(0, 400)), max_size=8)


def act(board, steps):
    for key, down, ms in steps:
        board.set_key(key, down)
        board.wait(ms / 1000)


@given(actions, actions, actions)
def test_restoring_and_running_on_equals_never_having_stopped(before, detour, after):
    (straight, expected), (restored, log) = (board_with(LIVELY_SOURCE, LIVELY, seed=5) for _ in range(2))
    act(straight, before + after)
    act(restored, before)
    snapshot, count = restored.snapshot(), len(log)
    act(restored, detour)
    restored.restore(snapshot)
    del log[count:]
    act(restored, after)
    assert log == expected
    assert restored.snapshot() == straight.snapshot()


COUNTS_WHAT_IT_SEES = """
    loop
        IN A,PS | ADD A,[R1R0] | MOV [R1R0],A | IN A,PM | RL A | ADD A,[R1R0] | MOV [R1R0],A | INC R0
        if not R0 | HALT | endif
    endloop
"""


@given(st.lists(st.tuples(st.sampled_from(list(MATRIX)), st.booleans(), st.integers(0, 70)), max_size=12))
def test_bounces_are_the_same_whether_or_not_the_run_stops_for_each(steps):
    settings = LIVELY | {"mask": {"wake": {"PS": 0b0001, "PM": 0b0001}}}
    (running, expected), (stopping, log) = (board_with(COUNTS_WHAT_IT_SEES, settings) for _ in range(2))
    stopping.set_hooks({0xFFF: lambda: None})
    for board in (running, stopping):
        act(board, steps)
    assert log == expected
    assert running.chip.snapshot() == stopping.chip.snapshot()


@given(st.integers(0, 1000))
def test_how_a_wait_is_divided_changes_nothing(seed):
    (whole, expected), (divided, log) = (board_with(LIVELY_SOURCE, LIVELY, seed=seed) for _ in range(2))
    whole.set_key("A", True)
    divided.set_key("A", True)
    whole.wait(2.5)
    for before, after in pairwise([0, *sorted(Random(seed).sample(range(2500), 30)), 2500]):
        divided.wait((after - before) / 1000)
    assert [event[::2] for event in log] == [event[::2] for event in expected]
    assert [event[1] for event in log] == pytest.approx([event[1] for event in expected], abs=5e-5)
    assert divided.chip.clock == whole.chip.clock
