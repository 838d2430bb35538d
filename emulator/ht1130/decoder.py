"""Decodes a whole ROM ahead of time, so that the compiled loop knows nothing of encodings."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ht1130 import isa, kernel
from ht1130.models import Model


@cache
def _opcode_columns(model: Model) -> tuple[NDArray[Any], NDArray[Any], dict[isa.Opcode, NDArray[Any]]]:
    instructions = isa.by_opcode(model)
    fixed = np.array(
        [(kernel.Action[i.action], i.select, i.cycles * isa.CLOCKS_PER_CYCLE, 0, 0, 0) for i in instructions],
        kernel.DECODED,
    )
    sizes = np.array([i.size for i in instructions])
    one_of_each_form = {i.form: i for i in instructions}.values()
    return fixed, sizes, {i: np.array([j.form is i.form for j in instructions]) for i in one_of_each_form}


def decode(rom: bytes, model: Model) -> NDArray[Any]:
    """The instruction that starts at each address, as `kernel.DECODED` records."""
    fixed, sizes, forms = _opcode_columns(model)
    opcodes = np.frombuffer(rom, np.uint8).astype(np.intp)
    addresses = np.arange(len(rom))
    seconds = opcodes[isa.advance(addresses, 1)]
    afters = isa.advance(addresses, sizes[opcodes])
    program: NDArray[Any] = fixed.take(opcodes)
    program["byte"], program["after"] = opcodes, afters
    for instruction, has_form in forms.items():
        at = np.flatnonzero(has_form[opcodes])
        program["operand"][at] = instruction.operand(opcodes[at], seconds[at], afters[at])
    return program
