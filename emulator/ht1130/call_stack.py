"""The compiled loop of the profiler: works out the stack of calls from a log of instructions.

The chip's own stack has one level, so at most one frame is *held* by it: a CALL's or an interrupt's. Other
frames are of nested routines, which are entered and left by jumps, and are told by whose code is running.

Numba's cache watches only this file, so it imports nothing from the project.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np

MAX_DEPTH = 256
NOT_NESTED, GATE = -1, -2  # a gate between banks may serve several routines
PLAIN, CALL, RETURN, ENTRY = 0, 1, 2, 4  # bits of `flow`

# One for each address. The last two fields are the routine that ran it last, and how often since another did.
ADDRESS = np.dtype([(name, "i8") for name in ("cycles", "flow", "target", "nested", "routine", "runs")])
FRAME = np.dtype([(name, "i8") for name in ("routine", "site", "start", "is_whole")])
STACK = np.dtype([(name, "i8") for name in ("now", "depth", "held", "last", "passes", "runs")])
PASS = np.dtype([(name, "i8") for name in ("caller", "site", "callee", "cycles", "is_whole")])
RUNS = np.dtype([(name, "i8") for name in ("routine", "address", "runs")])

_IN_CALL = _INTERRUPT = 0x8000  # as in `cpu.py` and `profile.py`


def _compiled(function: Callable[..., None]) -> Callable[..., None]:
    try:
        return cast(Callable[..., None], numba.njit(function, cache=True))
    except RuntimeError:  # no folder to cache in
        return cast(Callable[..., None], numba.njit(function))


@_compiled
def _push(s: Any, frames: Any, routine: int, site: int) -> None:
    s.depth += 1
    frame = frames[s.depth]
    frame.routine, frame.site, frame.start, frame.is_whole = routine, site, s.now, 1


@_compiled
def unwind(s: Any, frames: Any, passes: Any, depth: int, returned: int) -> None:
    """Ends the passes of the frames above that depth."""
    while s.depth > depth:
        frame, ended = frames[s.depth], passes[s.passes]
        s.depth -= 1
        s.passes += 1
        ended.caller, ended.site, ended.callee = frames[s.depth].routine, frame.site, frame.routine
        ended.cycles, ended.is_whole = s.now - frame.start, frame.is_whole & returned
        if frame.routine & _INTERRUPT:
            ended.caller = frames[0].routine
            for below in range(s.depth + 1):
                frames[below].start += ended.cycles
    if s.held > depth:
        s.held = 0


@_compiled
def follow(log: Any, addresses: Any, stack: Any, frames: Any, passes: Any, runs: Any) -> None:
    """Adds to `passes` and `runs`, which must have room for three and one for each instruction."""
    s = stack[0]
    yes, no = np.int64(1), np.int64(0)
    for entry in log:
        at = np.int64(entry & ~_IN_CALL)
        here = addresses[at]
        if entry & _IN_CALL and not s.held:
            _push(s, frames, at | _INTERRUPT, at)
            s.held = s.depth

        if here.nested == NOT_NESTED:
            if s.depth > s.held:
                unwind(s, frames, passes, s.held, yes)
        elif here.nested != GATE and here.nested != frames[s.depth].routine:
            depth = s.depth
            while depth > s.held and frames[depth].routine != here.nested:
                depth -= 1
            if depth > s.held:
                unwind(s, frames, passes, depth, yes)
            elif here.flow & ENTRY and s.depth < MAX_DEPTH - 3:
                _push(s, frames, here.nested, s.last)
            else:  # back in a routine that was entered before a restore
                unwind(s, frames, passes, s.held, yes)
                _push(s, frames, here.nested, at)
                frames[s.depth].is_whole = 0

        if here.routine != frames[s.depth].routine:
            if here.runs:
                earlier = runs[s.runs]
                earlier.routine, earlier.address, earlier.runs = here.routine, at, here.runs
                s.runs += 1
            here.routine, here.runs = frames[s.depth].routine, 0
        here.runs += 1
        s.now += here.cycles
        if here.nested != GATE:
            s.last = at

        if here.flow & (CALL | RETURN) and s.held:
            # A CALL overwrites the return address, so the routine that made it can never return.
            unwind(s, frames, passes, s.held - 1, yes if here.flow & RETURN else no)
        if here.flow & CALL:
            _push(s, frames, here.target, at)
            s.held = s.depth
