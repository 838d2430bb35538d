"""Chooses which of a ROM's addresses get machine code of their own. That changes nothing but the speed."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ht1130 import decoder, kernel
from ht1130.cpu import FIRST_TRANSLATED, Instruction, Metering, compile_cpu
from ht1130.kernel import Action
from ht1130.models import Model
from ht1130.native import Compiled

_MOST_TRANSLATED = 128  # each costs about a millisecond
_LEAST_SHARE = 1 / 1000
_WORTH_TRANSLATING_AGAIN = 1.2  # how much more of the time a new choice must take in


class Rom:
    """A decoded ROM, and where it has spent its time."""

    def __init__(self, rom: bytes, model: Model) -> None:
        self._banked = model.banked
        self.program = decoder.decode(rom, model)
        # How many bursts began at each address; and last, how many have since the last review.
        self.samples = np.zeros(len(rom) + 1, np.int64)
        self._busy: list[int] = []
        # Stacking sets and clears a breakpoint for every hand.
        self._known_handlers = lru_cache(maxsize=16)(self._handlers)

    def review(self) -> None:
        samples, self.samples[-1] = self.samples[:-1], 0
        busiest = np.argsort(samples)[-_MOST_TRANSLATED:]
        busy = busiest[samples[busiest] > _LEAST_SHARE * samples.sum()]
        if samples[busy].sum() > _WORTH_TRANSLATING_AGAIN * samples[self._busy].sum():
            self._busy = sorted(busy.tolist())
            self._known_handlers.cache_clear()

    def handlers(
        self, breakpoints: Collection[int], strict: bool, covering: bool, metering: Metering
    ) -> tuple[NDArray[Any], Compiled]:
        """Each address's handler, and the code that has them."""
        return self._known_handlers(frozenset(breakpoints), strict, covering, metering)

    def _handlers(
        self, breakpoints: frozenset[int], strict: bool, covering: bool, metering: Metering
    ) -> tuple[NDArray[Any], Compiled]:
        handlers = self.program["action"].astype(np.uint16)
        if strict:
            handlers[(handlers <= Action.READ_R4A) | np.isin(handlers, kernel.RISKY_FLOW)] = Action.TRAP
        handlers[list(breakpoints)] = Action.TRAP
        # Translated code goes on without looking at the table, so it would run past a trap.
        busy = [address for address in self._busy if handlers[address] != Action.TRAP]
        handlers[busy] = range(FIRST_TRANSLATED, FIRST_TRANSLATED + len(busy))
        fields = self.program[list(Instruction._fields[1:])][busy].tolist()
        instructions = tuple(Instruction(address, *rest) for address, rest in zip(busy, fields, strict=True))
        return handlers, compile_cpu(self._banked, covering, metering, instructions)


# Chips with the same ROM pool their samples, so that many short runs gain as one long one does.
shared_rom = lru_cache(maxsize=8)(Rom)
