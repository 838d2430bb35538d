"""The compiled loop round the CPU: timer, interrupts, tone generator and LCD scan.

Numba's cache watches only this file, so it imports nothing from the project: its tables and the CPU's code
arrive as arguments.

Instructions run in bursts. A burst ends at the next thing that falls due (timer wrap, note, COM slot,
crystal tick, bounce), or at an instruction that changes what is due, so the CPU tests one deadline only.
"""

import math
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

# Told apart by ranges: first those that read RAM, then those that write it; from OUT, those for `_control`.
Action = IntEnum(
    "Action",
    "LOAD ADC ADD SBC SUB AND XOR OR INC_RAM DEC_RAM AND_RAM XOR_RAM OR_RAM READ_R4A "
    "STORE READ_MR0A RR RL RRC RLC INC_R DEC_R TO_R FROM_R INC_A DEC_A DAA SET_CARRY "
    "ADD_X SUB_X AND_X XOR_X OR_X SET_A SET_R4 SET_POINTER "
    "JUMP JUMP_BIT JUMP_R JUMP_ZERO JUMP_NONZERO JUMP_CARRY JUMP_TIMER CALL RET IN NOP UNDEFINED "
    "FROM_TIMER OUT TO_TIMER SET_TIMER SET_TIMER_ON SET_INTERRUPTS SOUND SOUND_OFF SET_SOUND_LOOP HALT TRAP",
)
RISKY_FLOW = Action.CALL, Action.RET, Action.UNDEFINED  # what strict mode checks, besides reads of RAM

# Why `run` returned early.
RUNNING, BREAKPOINT, NEW_PICTURE, UNMAPPED_READ, NESTED_CALL, STRAY_RETURN, UNDEFINED_OPCODE = range(7)
# Kinds of event.
PICTURE, TONE, LINES = range(3)

# Bits of the mark that each ROM address has.
BREAK_HERE, EXECUTED = 1, 2  # any fact also says that it was executed
# Where its facts start: a bit for each value of A, the same at a jump that was taken, and three for how A
# stood to an operand in RAM.
WITH_A, JUMPED_WITH_A, BELOW_OPERAND = 8, 24, 40

# By then the run has taken about as long as translating its busiest addresses will.
BURSTS_PER_REVIEW = 1 << 18
NEVER = 1 << 62
NOISE = 0x80  # added to a note's count
EVENT_CAPACITY = 64
MAX_SWAPS = 6
_EVENTS_PER_BURST = 8
_LARGEST_DISPLAY = 128

DECODED = np.dtype(
    [
        ("action", "u1"),
        ("select", "u1"),
        ("clocks", "u1"),
        ("byte", "u1"),
        ("operand", "u2"),
        ("after", "u2"),
    ]
)
EVENT = np.dtype([("kind", "i8"), ("when", "i8"), ("value", "i8"), ("picture", "u1", 128)])

_NUMBERS = (
    # CPU
    "clock pc a carry stack saved_carry in_call interrupts_on external_flag halted in_reset "
    # Timer and crystal
    "timer timer_on timer_flag timer_shift ticks stopped_clocks rtc_period rtc_due "
    # Tone generator
    "channel note note_due sound_loop tone "
    # LCD scan
    "slot slot_due coms display_offset display_size every_scan "
    # A bouncing contact
    "swaps_left "
    # Memory map
    "banked low_ram_offset high_ram_offset unmapped_start unmapped_end "
    # Dealings with Python
    "strict stop broke_at reported_at recording event_count lines stop_at_picture discoveries"
)
MACHINE = np.dtype(
    [(name, "i8") for name in _NUMBERS.split()]
    + [
        ("slot_origin", "f8"),
        ("slot_clocks", "f8"),
        ("note_clocks", "i8", 16),
        ("swap_due", "i8", MAX_SWAPS + 1),  # by `swaps_left`, so the first is NEVER
        ("lines_of_output", "i8", (3, 16)),
        ("r", "u1", 8),
        ("outputs", "u1", 8),
        ("ram", "u1", 384),
        ("inputs", "u1", (3, 16)),  # by port, then by the value of PA, which drives the key matrix
        ("other_inputs", "u1", (3, 16)),  # what a swap changes them for
        ("wake", "u1", 3),
        ("notes", "u1", (16, 64)),
        ("channel_length", "u1", 16),
        ("pin_order", "u1", 128),
        ("com_masks", "u1", (8, 128)),
        ("scan", "u1", 128),
        ("last_scan", "u1", 128),
        ("shown", "u1", 128),
    ],
    align=True,
)

Function = TypeVar("Function", bound=Callable[..., Any])
_njit: Any = partial(numba.njit, no_cfunc_wrapper=True)  # each wrapper takes time to compile


def _compiled(function: Function) -> Function:
    return cast(Function, _njit(function, no_cpython_wrapper=True))


def _entry_point(run: Callable[..., bool]) -> Callable[..., bool]:
    """The result does not check its arguments' types, which would take as long as a short run."""
    try:
        dispatcher = _njit(run, cache=True)
    except RuntimeError:  # no folder to cache in, as in a read-only container
        dispatcher = _njit(run)
    arrays = [numba.from_dtype(np.dtype(each))[::1] for each in (MACHINE, DECODED, "u2", "i8", "i8", EVENT)]
    return cast(Callable[..., bool], dispatcher.compile((*arrays, numba.int64, numba.int64)))


def _written_in_llvm(function: Callable[..., Any]) -> Callable[..., int]:
    return cast(Callable[..., int], intrinsic(function))


@_written_in_llvm
def _compute(
    typing: Any, code: Any, machine: Any, program: Any, handlers: Any, marks: Any, deadline: Any, handler: Any
) -> Any:
    """Call the code from `cpu.py`, which starts with that handler and runs on to the deadline.

    It returns early before a TRAP; after a return that lets an interrupt in; and with the address of an
    instruction that is for `_control` to finish. Otherwise it gives -1.
    """

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = zip(signature.args[1:5], arguments[1:5], strict=True)
        values = [context.make_array(kind)(context, builder, array).data for kind, array in arrays]
        values += arguments[5:]
        function = ir.FunctionType(ir.IntType(64), [value.type for value in values])
        return builder.call(builder.inttoptr(arguments[0], function.as_pointer()), values)

    return numba.int64(numba.int64, machine, program, handlers, marks, numba.int64, numba.int64), call


@_compiled
def _apply_ticks(m: Any, clock: int) -> None:
    running = clock - m.stopped_clocks
    ticks = (running >> m.timer_shift) + 1 if running > 0 else 0
    if m.timer_on:
        count = m.timer + ticks - m.ticks
        if count > 0xFF:
            m.timer_flag = 1
        m.timer = count & 0xFF
    m.ticks = ticks


@_compiled
def _violation(m: Any, action: int, select: int) -> int:
    if action <= Action.READ_R4A:
        pair = 0 if action == Action.READ_R4A else select
        if m.unmapped_start <= np.int64(m.r[pair + 1] << 4 | m.r[pair]) < m.unmapped_end:
            return UNMAPPED_READ
    elif action == Action.CALL and m.in_call:
        return NESTED_CALL
    elif action == Action.RET and not m.in_call:
        return STRAY_RETURN
    elif action == Action.UNDEFINED:
        return UNDEFINED_OPCODE
    return RUNNING


@_compiled
def _must_stop(m: Any, decoded: Any, mark: int, clock: int) -> bool:
    """Whether to stop before this instruction. Each reason stops it once, so that it can be resumed."""
    if mark & BREAK_HERE and m.broke_at != clock:
        m.stop, m.broke_at = BREAKPOINT, clock
    elif m.strict and m.reported_at != clock:
        m.stop = _violation(m, decoded.action, decoded.select)
        if m.stop:
            m.reported_at = clock
    return bool(m.stop)


@_compiled
def _output_lines(m: Any) -> Any:
    table = m.lines_of_output
    return table[0, m.outputs[0]] | table[1, m.outputs[1]] | table[2, m.outputs[2]]


@_compiled
def _control(m: Any, decoded: Any) -> bool:
    """Carry out an instruction that deals with more than the CPU. True if it changed what falls due."""
    action, select, x = decoded.action, decoded.select, decoded.operand
    _apply_ticks(m, m.clock - decoded.clocks)
    if action == Action.OUT:
        m.outputs[select] = m.a
        if select == 1:
            m.pc = (m.a & 3) << 12 | m.pc & 0xFFF
        elif select == 2:
            m.low_ram_offset = (m.a & 1) << 7
        return bool(_output_lines(m) != m.lines)
    if action == Action.TO_TIMER:
        m.timer = m.timer & (0xF0 >> select) | m.a << select
    elif action == Action.SET_TIMER:
        m.timer = x
    elif action == Action.SET_TIMER_ON:
        m.timer_on = select
    elif action == Action.SET_INTERRUPTS:
        m.interrupts_on = select
    elif action == Action.SET_SOUND_LOOP:
        m.sound_loop = select
    elif action == Action.SOUND:
        m.channel, m.note, m.note_due = m.a if select else x, 0, m.clock
    elif action == Action.SOUND_OFF:
        m.note, m.note_due = -1, m.clock
    elif action == Action.HALT:
        m.note, m.note_due, m.halted, m.external_flag = -1, m.clock, 1, 0
    return True


@_compiled
def _enter_interrupt(m: Any) -> None:
    if m.external_flag:
        m.external_flag, vector = 0, 8
    elif m.timer_flag:
        m.timer_flag, vector = 0, 4
    else:
        return
    m.stack, m.saved_carry, m.in_call = m.pc & 0xFFF, m.carry, 1
    m.pc = m.pc & 0x3000 | vector


@_compiled
def _swap_inputs(m: Any) -> None:
    """A bounce. It wakes the chip as `Chip._drive` does."""
    m.swaps_left -= 1
    pa = m.outputs[0]
    for port in range(3):
        if m.halted and m.inputs[port, pa] & ~m.other_inputs[port, pa] & m.wake[port]:
            m.halted = 0
            m.external_flag |= not m.banked
        for i in range(16):
            m.inputs[port, i], m.other_inputs[port, i] = m.other_inputs[port, i], m.inputs[port, i]


@_compiled
def _record(m: Any, events: Any, kind: Any, when: int, value: Any) -> None:
    """Callers make constants `np.int64`, or Numba would compile this again for each."""
    if m.recording:
        event = events[m.event_count]
        event.kind, event.when, event.value = kind, when, value
        m.event_count += 1


@_compiled
def _next_note(m: Any, events: Any) -> None:
    when = m.note_due
    if m.note == m.channel_length[m.channel]:
        m.note = 0 if m.sound_loop else -1
    if m.note < 0:
        tone, m.note_due = 0, NEVER
    else:
        tone = m.notes[m.channel, m.note] & 0xFF
        m.note += 1
        m.note_due += m.note_clocks[m.channel]
    if tone != m.tone:
        m.tone = tone
        _record(m, events, np.int64(TONE), when, tone)


@_compiled
def _scan_slot(m: Any, events: Any) -> None:
    """Latch one COM's row of the display; after the last COM, report a picture that has settled."""
    com = m.slot & (m.coms - 1)
    lit = not m.in_reset and (m.outputs[2] & 2 != 0 if m.banked else not m.halted)
    visible = np.uint8(0xF if lit else 0)
    offset = np.uint64(m.display_offset)
    for i in range(_LARGEST_DISPLAY):  # a fixed count is far quicker, and the masks leave out the excess
        mask = m.com_masks[com, i]
        m.scan[i] = m.scan[i] & ~mask | m.ram[offset + np.uint64(i)] & mask & visible
    m.slot += 1
    m.slot_due = math.ceil(m.slot_origin + (m.slot + 1) * m.slot_clocks)
    if com != m.coms - 1:
        return
    unsettled = news = np.uint8(0)
    for i in range(_LARGEST_DISPLAY):
        unsettled = np.uint8(unsettled | m.scan[i] ^ m.last_scan[i])
        news = np.uint8(news | m.scan[i] ^ m.shown[i])
        m.last_scan[i] = m.scan[i]
    if m.every_scan or (news and not unsettled):
        picture = events[m.event_count].picture
        for i in range(m.display_size):
            m.shown[i] = m.scan[i]
            digit = m.scan[m.pin_order[i]]
            picture[i] = digit + (48 if digit < 10 else 87)  # lower-case hex
        _record(m, events, np.int64(PICTURE), m.slot, np.int64(0))
        if m.stop_at_picture and not m.stop:
            m.stop = NEW_PICTURE


@_entry_point
def run(
    machine: Any, program: Any, handlers: Any, marks: Any, samples: Any, events: Any, code: int, until: int
) -> bool:
    """Run towards the clock `until`. False if it stopped short.

    Then `m.stop` says why; or else `events` is full, or `samples` is due for review.
    """
    m = machine[0]
    m.stop, m.event_count = RUNNING, 0
    while True:
        lines = 0 if m.in_reset else _output_lines(m)
        if lines != m.lines:
            m.lines = lines
            _record(m, events, np.int64(LINES), m.clock, lines)
        while m.note_due <= m.clock:
            _next_note(m, events)
        while m.slot_due <= m.clock and m.event_count < EVENT_CAPACITY - _EVENTS_PER_BURST:
            _scan_slot(m, events)
        while m.rtc_due <= m.clock:
            m.rtc_due += m.rtc_period
            if not m.in_reset:
                m.external_flag, m.halted = 1, 0
        if m.stop or m.event_count >= EVENT_CAPACITY - _EVENTS_PER_BURST:
            return False
        while m.swap_due[m.swaps_left] <= m.clock:
            _swap_inputs(m)
        if m.clock >= until:
            return True
        if samples[-1] >= BURSTS_PER_REVIEW:
            return False

        deadline = min(until, m.note_due, m.slot_due, m.rtc_due, m.swap_due[m.swaps_left])
        if m.halted or m.in_reset:
            m.stopped_clocks += deadline - m.clock
            m.clock = deadline
            continue
        if m.timer_on:
            deadline = min(deadline, m.stopped_clocks + ((m.ticks + 0xFF - m.timer) << m.timer_shift))
        if m.interrupts_on and not m.in_call:
            _enter_interrupt(m)
        samples[m.pc] += 1
        samples[-1] += 1
        while True:
            handler = handlers[m.pc]
            if handler == Action.TRAP:
                if _must_stop(m, program[m.pc], marks[m.pc], m.clock):
                    break
                handler = program[m.pc].action
            address = _compute(code, machine, program, handlers, marks, deadline, handler)
            if (address >= 0 and _control(m, program[address])) or m.clock >= deadline:
                break
            if m.interrupts_on and not m.in_call and (m.timer_flag or m.external_flag):
                break
        _apply_ticks(m, m.clock)
