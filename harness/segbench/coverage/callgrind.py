"""A profile in version 1 of the Callgrind format, as Valgrind's manual specifies it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from segbench.coverage.timing import Timing
from segbench.emulation.usage import INTERRUPT, MAIN

START = "# callgrind format"


def callgrind_text(timings: Sequence[Timing]) -> str:
    total = sum(timing.running for timing in timings)
    lines = [START, "version: 1", "creator: segbench"]
    lines += [f"desc: Halted: {each.halted} more cycles in {each.rom.name}" for each in timings]
    lines += ["positions: instr line", "events: Cycles", f"summary: {total}"]
    for timing in timings:
        # callgrind_annotate tells routines apart only by file and name, and two ROMs may share both.
        lines += _body(timing, f" in {timing.rom.name}" if len(timings) > 1 else "")
    return "\n".join([*lines, "", f"totals: {total}", ""])


def _body(timing: Timing, suffix: str) -> Iterator[str]:
    def entry_of(routine: int) -> int:
        return routine & ~(MAIN | INTERRUPT)

    def position(address: int) -> str:
        return f"{address:#x} {timing.place(address)[1]}"

    costs = defaultdict[int, defaultdict[Path, list[str]]](lambda: defaultdict(list))
    for (routine, address), cycles in sorted(timing.cycles.items()):
        costs[routine][timing.place(address)[0]].append(f"{position(address)} {cycles}")
    for call, passes in sorted(timing.profile.passes.items()):
        if not call.callee & INTERRUPT:
            costs[call.caller][timing.place(call.site)[0]] += [
                f"cfi={timing.place(call.callee)[0]}",
                f"cfn={timing.name(call.callee)}{suffix}",
                f"calls={passes} {position(call.callee)}",
                f"{position(call.site)} {timing.profile.cycles[call]}",
            ]
    yield from ("", f"ob={timing.rom.name}")
    for routine, by_file in costs.items():
        home = timing.place(entry_of(routine))[0]
        yield from ("", f"fl={home}", f"fn={timing.name(routine)}{suffix}", *by_file.pop(home, ()))
        for file, lines in by_file.items():
            yield from (f"fi={file}", *lines)
