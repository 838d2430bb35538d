from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ht1130 import Chip, Snapshot, SoundOptions, StrictError
from ht1130.sound import STATE_OF_COUNT
from tests.emulator.programs import chip_with, run_to_halt

FOREVER = "loop | endloop"
COUNTING_INTERRUPTS = """
    JMP main
    .org 4
    INC R0 | STC | RETI
    .org 8
    INC R1 | RETI
main:
"""


@pytest.mark.parametrize("divider", [1, 4, 16, 512])
def test_the_timer_counts_prescaler_ticks(divider):
    chip = chip_with(f"TIMER ON | {FOREVER}", timer_divider=divider)
    for until in (4, 100, 5000, 77777):
        chip.run_until(until)
        assert chip.timer == (chip.clock // divider + 1) % 256


def test_a_stopped_timer_keeps_its_count():
    chip = chip_with(f"TIMER ON | NOP | TIMER OFF | {FOREVER}", timer_divider=4)
    chip.run_until(10_000)
    assert chip.timer == 3


def test_jtmr_jumps_once_for_each_wrap():
    chip = chip_with("TIMER ON | loop | INC R0 if TMR | endloop")
    chip.run_until(256 * 16 * 5 + 100)
    assert chip.r[0] == 5


def test_a_timer_interrupt_restores_the_carry():
    chip = chip_with(f"{COUNTING_INTERRUPTS} TIMER ON | EI | {FOREVER}")
    chip.run_until(256 * 16 * 3 + 100)
    assert (chip.r[:2], chip.carry) == ([3, 0], 0)


@pytest.mark.parametrize("program", [f"EI | DI | {FOREVER}", f"EI | CALL wait | wait: {FOREVER}"])
def test_di_or_an_open_call_holds_interrupts_off(program):
    chip = chip_with(f"{COUNTING_INTERRUPTS} TIMER ON | {program}")
    chip.run_until(50_000)
    assert chip.r[0] == 0


def test_a_held_interrupt_runs_right_after_the_return():
    chip = chip_with(
        f"{COUNTING_INTERRUPTS} EI | CALL slow | MOV A,R0 | HALT | "
        "slow: TIMER 0xFF | TIMER ON | NOP | NOP | NOP | NOP | RET"
    )
    chip.run_until(1000)
    assert chip.a == 1


def test_only_a_falling_edge_on_a_wake_pin_ends_a_halt():
    chip = chip_with(f"{COUNTING_INTERRUPTS} TIMER ON | EI | loop | HALT | endloop", wake={"PS": 0b0001})
    chip.set_port("PS", 0b1110)  # on a running chip an edge sets nothing
    chip.run_until(1001)
    timer = chip.timer
    for port, levels in (("PS", 0b1110), ("PS", 0b1111), ("PS", 0b1101), ("PM", 0)):
        chip.set_port(port, levels)
        assert chip.halted
    chip.run_until(99_999)
    assert (chip.clock, chip.timer, chip.r[1]) == (99_999, timer, 0)

    chip.set_port("PS", 0b1100)
    chip.step()
    assert (chip.halted, chip.r[1]) == (False, 1)


def test_reset_keeps_ram_and_clears_the_rest():
    chip = run_to_halt("MOV [0x12],7 | OUT PA,A | STC | TIMER 9 | HALT")
    chip.reset()
    assert (chip.pc, chip.a, chip.carry, chip.r, chip.timer, chip.halted) == (0, 0, 0, [0] * 5, 0, False)
    assert (chip.ram[0x12], chip.get_port("PA")) == (7, 0)


@pytest.mark.parametrize(("model", "start"), [("ht1130", 0xE0), ("ht1190", 0xB0), ("htg12n0", 0x80)])
def test_display_is_in_address_order(model, start):
    chip = run_to_halt(f".model {model} | MOV [{start}],3 | MOV [0xFF],5 | HALT")
    assert list(chip.display) == [3, *[0] * (0xFE - start), 5]


def test_htg12n0_switches_rom_and_ram_banks():
    chip = run_to_halt("""
        .model htg12n0
        MOV [5],1 | MOV A,1 | OUT PC,A | MOV [5],2 | MOV A,2 | OUT PB,A
    onward:
        .bank 2 | .org 12
        CALL fetch | HALT
    fetch:
        MOV [0],0 | READ R4A,data | RET
        .table data | .byte 0x9C | .endtable
        .assert onward == 12
    """)
    assert (chip.ram[5], chip.ram[0x85], chip.pc >> 12, chip.r[4], chip.a) == (1, 2, 2, 9, 0xC)
    assert not any(chip.display)


def test_htg12n0_wakes_on_its_crystal_with_an_interrupt_but_on_a_pin_without():
    source = f".model htg12n0 | {COUNTING_INTERRUPTS} EI | loop | HALT | INC R2 | endloop"
    chip = chip_with(source, rtc_period=1000, wake={"PS": 1})
    chip.run_until(999)
    assert chip.halted
    chip.run_until(3500)
    assert chip.r[1:3] == [3, 3]
    chip.set_port("PS", 0)
    chip.run_until(3900)
    assert chip.r[1:3] == [3, 4]


def sound_options():
    rom = bytearray(640)
    rom[32:35] = STATE_OF_COUNT[5], 0, STATE_OF_COUNT[127]
    rom[640 - 1] = STATE_OF_COUNT[2]
    return SoundOptions(bytes(rom), 8, (STATE_OF_COUNT[3],) * 16)


def periods_by_note(source, notes):
    chip = chip_with(source, sound=sound_options())
    periods = []
    for note in range(notes):
        chip.run_until(200 + note * 16 * 8 * 3)
        periods.append(chip.tone_period)
    return periods


def test_shift_register_states_count_from_one():
    assert STATE_OF_COUNT[:6] == (0, 64, 1, 3, 7, 15)
    assert sorted(STATE_OF_COUNT) == list(range(128))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("SOUND 1", [20, 0, 508, *[0] * 62]),
        ("SOUND LOOP | MOV A,1 | SOUND A", [20, 0, 508, *[0] * 29] * 2 + [20]),
        ("SOUND LOOP | SOUND ONE | SOUND 15", [*[0] * 63, 8, 0]),
        ("SOUND 1 | SOUND OFF", [0] * 65),
        ("SOUND 1 | HALT", [0] * 65),
    ],
)
def test_the_tone_generator(source, expected):
    assert periods_by_note(f"{source} | {FOREVER}", 65) == expected


@pytest.mark.parametrize(
    ("source", "cause", "pc"),
    [
        ("MOV A,[0x80]", "unmapped", 2),
        ("MOV R3R2,0xDF | INC [R3R2]", "unmapped", 2),
        ("MOV R1R0,0x90 | READF R4A", "unmapped", 2),
        ("CALL 2 | CALL 4", "call inside a call", 2),
        ("NOP | RET", "no call outstanding", 1),
        (".byte 0x35", "undefined opcode", 0),
    ],
)
def test_strict_mode_stops_before_the_instruction(source, cause, pc):
    source = f".unchecked | {source} | {FOREVER}"
    chip_with(source).run_until(100)
    chip = chip_with(source, strict=True)
    with pytest.raises(StrictError, match=cause) as caught:
        chip.run_until(100)
    assert caught.value.pc == chip.pc == pc


def test_strict_mode_allows_what_the_model_maps():
    assert run_to_halt(".model ht1190 | MOV [0xA0],1 | MOV [0x9F],6 | MOV A,[0x9F] | HALT").a == 6


def test_a_stray_return_reuses_the_stale_address():
    chip = chip_with(".unchecked | CALL back | INC R0 | back: RET")
    chip.run_until(8 + 4 + 3 * 8)
    assert chip.r[0] == 3


def visible(chip):
    return (
        chip.clock,
        chip.pc,
        chip.a,
        chip.carry,
        chip.r,
        chip.timer,
        chip.halted,
        bytes(chip.ram),
        chip.tone_period,
    )


@given(st.integers(0, 10**6), st.sampled_from(["ht1130", "ht1190", "htg12n0"]), st.integers(0, 20_000))
def test_neither_stepping_nor_a_snapshot_changes_the_outcome(seed, model, pause):
    rom = Random(seed).randbytes(16384 if model == "htg12n0" else 4096)
    options = {"model": model, "timer_divider": 2, "sound": sound_options()}
    if model == "htg12n0":
        options["rtc_period"] = 777
    straight, stopped, restored = (Chip(rom, **options) for _ in range(3))
    straight.run_until(30_000)
    stopped.run_until(pause)
    for _ in range(200):
        stopped.step()
    restored.run_until(seed % 30_000)  # so that it has a past to forget
    restored.restore(Snapshot.from_json(stopped.snapshot().to_json()))
    assert visible(restored) == visible(stopped)
    restored.run_until(30_000)
    assert visible(restored) == visible(straight)
    assert restored.snapshot() == straight.snapshot()


def test_a_snapshot_keeps_a_halt_and_the_levels_of_the_wake_pins():
    asleep, restored = (chip_with("HALT | INC R0 | HALT", wake={"PS": 1}) for _ in range(2))
    asleep.set_port("PS", 0)
    asleep.run_until(1000)
    restored.restore(asleep.snapshot())
    for levels, wakings in ((0, 0), (1, 0), (0, 1)):
        restored.set_port("PS", levels)
        restored.run_until(restored.clock + 100)
        assert restored.r[0] == wakings


def test_a_strict_chip_can_go_through_a_snapshot_again_and_again():
    source = f".unchecked | NOP | RET | {FOREVER}"
    start, chip = chip_with(source).snapshot(), chip_with(source, strict=True)
    for _ in range(2):
        chip.restore(start)
        with pytest.raises(StrictError):
            chip.run_until(8)


def test_ports_are_named_in_any_letter_case():
    chip = chip_with("IN A,PS | OUT PA,A | HALT", wake={"ps": 1})
    chip.set_port("ps", 9)
    chip.run_until(100)
    assert (chip.get_port("pa"), chip.get_port("Ps")) == (9, 9)


def test_strict_mode_takes_only_the_dividers_that_the_chip_is_known_to_have():
    for divider in (64, 16384):
        with pytest.raises(ValueError, match=f"no ht1190 is known to have a timer_divider of {divider}"):
            Chip(bytes(4096), "ht1190", divider, strict=True)
    taken = [
        *(Chip(bytes(4096), timer_divider=divider, strict=True) for divider in (1, 32, 128, 8192)),
        Chip(bytes(4096), timer_divider=64),
        Chip(bytes(16384), "htg12n0", 64, strict=True),
    ]
    assert all(chip.step() for chip in taken)


def test_a_register_can_be_written_through_the_list():
    chip = chip_with("MOV A,R3")
    chip.r[3] = 9
    chip.step()
    assert chip.a == 9


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Chip(bytes(4095)), "4,095 bytes, but an ht1130 takes 4,096"),
        (lambda: Chip(bytes(4096), "z80"), "unknown model"),
        (lambda: Chip(bytes(4096), timer_divider=12), "power of two"),
        (lambda: Chip(bytes(4096), rtc_period=5), "no crystal"),
        (lambda: Chip(bytes(16384), "htg12n0", wake={"PP": 1}), "no input port 'PP'"),
        (lambda: Chip(bytes(4096)).set_port("PS", 16), "from 0 to 15"),
        (lambda: setattr(Chip(bytes(4096)), "pc", 4096), "from 0 to 4095"),
        (lambda: SoundOptions(bytes(3)), "must be 640"),
    ],
)
def test_bad_arguments_are_named(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()
