"""Cycles, counted by hand from the table of instructions."""

from random import Random

import pytest

from ht1130 import Chip
from ht1130.meter import Meter
from ht1130.profile import INTERRUPT, MAIN, Call, Profile
from ht1130.profiler import Profiler
from ht1130.reachability import decode_at, find_code
from tests.emulator.programs import build


class Profiled:
    def __init__(self, source, **options):
        self.program, self.profile = build(source), Profile()
        self.chip = Chip(self.program.rom, self.program.model.name, **options)
        self.meter = Meter(len(self.program.rom), Profiler(self.program, self.profile))
        self.meter.attach_to(self.chip)

    def rows(self, until=0):
        """For each routine: its own cycles, its passes, their cycles, the longest, and the unfinished."""
        self.chip.run_until(until)
        self.meter.flush()
        program, profile, rows = self.program, self.profile, {}
        for (routine, at), runs in profile.runs.items():
            row = rows.setdefault(routine, [0, 0, 0, profile.longest[routine], profile.unfinished[routine]])
            row[0] += runs * decode_at(program.rom, program.model, at).instruction.cycles
        for call, passes in profile.passes.items():
            rows[call.callee][1] += passes
            rows[call.callee][2] += profile.cycles[call]
        names = {MAIN: "main", INTERRUPT | 4: "timer", **program.routines.names}
        return {names[routine]: tuple(row) for routine, row in rows.items()}


def test_own_cycles_the_longest_pass_and_the_halt():
    run = Profiled("MOV A,1 | CALL f | MOV A,3 | CALL f | HALT | f: DEC A | JNZ A,f | RET")
    assert run.rows(4000) == {"main": (8, 0, 0, 0, 0), "f": (4 + 10, 2, 14, 10, 0)}
    assert run.profile.halted_clocks == 4000 - 4 * 22
    runs, jumps, _ = run.meter.counts
    assert (runs[9], jumps[9]) == (4, 2)


def test_a_nested_routine_includes_what_it_calls():
    run = Profiled("""CALL outer | HALT
        routine outer, nested | CALL inner | CALL leaf | endroutine
        routine inner, nested | NOP | CALL leaf | endroutine
        routine leaf | NOP | endroutine""")
    assert run.rows(4000) == {
        "main": (4, 0, 0, 0, 0),
        "outer": (6, 1, 15, 15, 0),  # a jump in, a CALL and a jump back
        "inner": (5, 1, 7, 7, 0),
        "leaf": (4, 2, 4, 2, 0),
    }


def test_an_interrupt_is_no_part_of_the_routine_that_it_interrupts():
    run = Profiled("""JMP start | .org 4 | NOP | NOP | RETI | .org 8 | RETI
        start: TIMER 0xFE | TIMER ON | EI | CALL slow | HALT
        routine slow, nested | MOV A,15 | @again: DEC A | JNZ A,@again | endroutine""")
    assert run.rows(4000) == {"main": (10, 0, 0, 0, 0), "slow": (48, 1, 48, 48, 0), "timer": (3, 1, 3, 3, 0)}


def test_a_call_inside_a_call_ends_the_pass_whose_return_address_it_overwrites():
    run = Profiled(".unchecked | CALL f | NOP | f: NOP | CALL g | HALT | g: RET")
    assert run.rows(4000) == {"main": (4, 0, 0, 0, 0), "f": (3, 1, 3, 3, 1), "g": (1, 1, 1, 1, 0)}
    assert run.profile.passes[Call(MAIN, 4, 8)] == 1


def test_a_restore_inside_a_call_is_not_taken_for_an_interrupt():
    run = Profiled("CALL f | HALT | f: NOP | NOP | NOP | RET")
    run.chip.run_until(4 * 3)
    snapshot = run.chip.snapshot()
    run.chip.run_until(100)
    run.chip.restore(snapshot)
    assert run.rows(100) == {"main": (6, 0, 0, 0, 0), "f": (7, 2, 7, 4, 1)}


def test_a_routine_in_another_bank_has_one_pass_for_each_call():
    filler = " | ".join(["MOV R4,1"] * 1500)
    run = Profiled(f""".model htg12n0 | .linked | reset: CALL f | CALL g | CALL f | CALL g | HALT
        routine f, nested | {filler} | endroutine | routine g, nested | {filler} | endroutine""")
    rows = run.rows(100_000)
    assert sum(map(bool, run.program.rom_banks_used)) > 1
    assert [(rows[name][1], rows[name][3] // 100, rows[name][4]) for name in "fg"] == [(2, 30, 0)] * 2


@pytest.mark.parametrize("seed", range(4))
def test_on_random_bytes_the_cycles_add_up_and_the_chip_runs_as_without(seed):
    program, random = build("NOP"), Random(seed)
    rom = random.randbytes(4096).replace(b"\x37", b"\x2c")
    object.__setattr__(program, "rom", rom)
    plain, metered, profile = Chip(rom), Chip(rom), Profile()
    meter = Meter(len(rom), Profiler(program, profile))
    meter.attach_to(metered)
    for chip in (plain, metered):
        chip.run_until(1_500_000)  # which fills the log several times
    meter.flush()
    assert metered.snapshot() == plain.snapshot()
    cycles = sum(
        n * decode_at(rom, program.model, at).instruction.cycles for (_, at), n in profile.runs.items()
    )
    assert 4 * cycles == metered.clock
    assert profile.runs.total() == meter.counts[0].sum()


def test_the_listing_gives_each_instructions_cycles():
    listing = build(".ram n | MOV [n],5 | READF R4A | HALT | .byte 1, 2").listing
    assert [row[31:38].strip() for row in listing.splitlines() if row[0] != " "] == ["1+2+1", "2", "2", ""]


def test_code_is_found_after_a_return_in_another_bank_but_not_at_vectors_that_cannot_be_taken():
    program = build(""".model htg12n0 | .unchecked | JMP start | .org 4 | RETI | .org 8 | RETI
        .org 0x10 | start: EI | CALL 0x20 | JMP start | .org 0x20 | MOV A,1 | OUT PB,A
        .bank 1 | .org 0x13 | JMP 0x1013 | .org 0x22 | RET""")
    code = find_code(program.rom, program.model)
    assert {4, 0x1013, 0x1022} <= code.keys()
    assert max(code) < 0x2000
