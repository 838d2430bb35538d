"""Makes one chip's log of instructions into a profile."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ht1130 import call_stack, decoder
from ht1130.assembler.program import Program
from ht1130.cpu import IN_CALL
from ht1130.isa import CLOCKS_PER_CYCLE, advance
from ht1130.kernel import Action
from ht1130.profile import INTERRUPT, MAIN, Call, Profile
from ht1130.reachability import decode_at, reach, successors, vectors


class Profiler:
    """Adds to `profile`, which the profilers of other chips with this ROM may share."""

    def __init__(self, program: Program, profile: Profile) -> None:
        self._program, self.profile = program, profile
        self._addresses = _addresses_of(program)
        self._stack = np.zeros(1, call_stack.STACK)
        self._frames = np.zeros(call_stack.MAX_DEPTH, call_stack.FRAME)
        self._frames["routine"][0] = MAIN

    def start_at(self, entry: int) -> None:
        """After a reset or a restore. The entry is that which the next instruction will have in the log."""
        self._end_passes()
        address = entry & ~IN_CALL
        self._stack["last"] = address
        if entry & IN_CALL:
            self._frames[1] = self._routine_with(address), address, self._stack["now"][0], False
            self._stack["depth"] = self._stack["held"] = 1

    def _routine_with(self, address: int) -> int:
        """The nearest of those that lead there. The chip does not keep which was called."""
        rom, model = self._program.rom, self._program.model
        entries = sorted(self._program.routines.names, key=lambda entry: (address - entry) % len(rom))
        for routine in (*entries, *(vector | INTERRUPT for vector in vectors(model))):
            if address in reach(rom, model, [routine & ~INTERRUPT], range(len(rom))):
                return routine
        return address

    def follow(self, log: NDArray[Any]) -> None:
        passes = np.empty(3 * len(log) + call_stack.MAX_DEPTH, call_stack.PASS)
        runs = np.empty(len(log), call_stack.RUNS)
        call_stack.follow(log, self._addresses, self._stack, self._frames, passes, runs)
        self._add_passes(passes)
        self._add_runs(runs[: self._stack["runs"][0]])
        self._stack["runs"] = 0

    def stop(self) -> None:
        self._end_passes()
        routines, runs = self._addresses["routine"], self._addresses["runs"]
        for address in runs.nonzero()[0].tolist():
            self.profile.runs[int(routines[address]), address] += int(runs[address])
        runs[:] = 0

    def _end_passes(self) -> None:
        passes = np.empty(call_stack.MAX_DEPTH, call_stack.PASS)
        call_stack.unwind(self._stack[0], self._frames, passes, 0, 0)
        self._add_passes(passes)

    def _add_passes(self, room: NDArray[Any]) -> None:
        passes, profile = room[: self._stack["passes"][0]], self.profile
        self._stack["passes"] = 0
        for key, alike in _grouped(passes, Call._fields):
            call = Call(*key)
            profile.passes[call] += len(alike)
            profile.cycles[call] += int(alike["cycles"].sum())
            profile.unfinished[call.callee] += len(alike) - int(alike["is_whole"].sum())
            profile.longest[call.callee] = max(profile.longest[call.callee], int(alike["cycles"].max()))

    def _add_runs(self, runs: NDArray[Any]) -> None:
        for (routine, address), alike in _grouped(runs, ("routine", "address")):
            self.profile.runs[routine, address] += int(alike["runs"].sum())


def _grouped(records: NDArray[Any], fields: tuple[str, ...]) -> list[tuple[list[int], NDArray[Any]]]:
    """By the values of those fields, which have sixteen bits each."""
    keys = np.zeros(len(records), np.int64)
    for name in fields:
        keys = keys << 16 | records[name]
    order = np.argsort(keys)
    groups = np.split(records.take(order), np.flatnonzero(np.diff(keys[order])) + 1)
    return [([int(group[name][0]) for name in fields], group) for group in groups if len(group)]


def _addresses_of(program: Program) -> NDArray[Any]:
    rom, model, routines = program.rom, program.model, program.routines
    decoded = decoder.decode(rom, model)
    addresses = np.zeros(len(rom), call_stack.ADDRESS)
    addresses["cycles"], addresses["target"] = decoded["clocks"] // CLOCKS_PER_CYCLE, decoded["operand"]
    flow, nested = addresses["flow"], addresses["nested"]
    flow[decoded["action"] == Action.CALL] = call_stack.CALL
    flow[decoded["action"] == Action.RET] = call_stack.RETURN
    flow[list(routines.nested_entries)] |= call_stack.ENTRY
    nested[:] = call_stack.NOT_NESTED
    nested[list(routines.nested)] = list(routines.nested.values())
    if routines.nested and model.banked:
        for at in program.instructions:
            if (
                decoded["action"][at] == Action.OUT
                and (out := decode_at(rom, model, at)).instruction.port == "PB"
            ):
                nested[[advance(at, -1), at, *successors(rom, model, out)]] = call_stack.GATE
    return addresses
