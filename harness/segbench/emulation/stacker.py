"""Stops the unchanged ROM at a named label, and reads or replaces a variable in its RAM."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from ht1130.board.board import Board
from segbench.support.errors import MissingSymbols
from segbench.trace.events import Sink, Stacked
from segbench.variables import Value, Variable

Waiting = tuple[tuple[Variable, tuple[Value, ...]], ...]
Decide = Callable[[Variable], Value | None]


class Stacker:
    """Puts values into a running emulator.

    A test stacks them, which the trace shows. A replay logs them on one run and dictates them on another.
    """

    def __init__(
        self, board: Board, variables: Sequence[Variable], symbols: Mapping[str, int], rom: bytes, sink: Sink
    ) -> None:
        for variable in variables:
            limits = {variable.at: len(rom)} | dict.fromkeys(variable.addresses, 0x101 - variable.length)
            for name, limit in limits.items():
                if not 0 <= symbols.get(name, -1) < limit:
                    raise MissingSymbols(f"the firmware has no address named {name}, which device.toml gives")
        self._board, self._symbols, self._sink = board, symbols, sink
        self._cells = {
            each: [symbols[name] + place for name in each.addresses for place in range(each.length)]
            for each in variables
        }
        self._waiting: dict[Variable, deque[Value]] = {}
        self._deciders: list[tuple[Variable, Decide]] = []

    def read(self, variable: Variable) -> Value | None:
        return variable.decode([self._board.chip.ram[cell] for cell in self._cells[variable]])

    def write(self, variable: Variable, value: Value) -> None:
        for cell, nibble in zip(self._cells[variable], variable.encode(value), strict=True):
            self._board.chip.ram[cell] = nibble

    def stack(self, variable: Variable, values: Collection[Value]) -> None:
        for value in values:
            variable.encode(value)  # refuses it now, and not in the middle of a wait
        if values:
            self._waiting.setdefault(variable, deque(maxlen=None if variable.IS_QUEUED else 1)).extend(values)
            self._arm()

    def dictate(self, variables: Iterable[Variable], decide: Decide) -> None:
        """Asks for a value whenever the firmware reaches one of them. None leaves it as it is."""
        self._deciders += [(variable, decide) for variable in variables]
        self._arm()

    def log(self, variables: Iterable[Variable]) -> list[Value | None]:
        """A list that gains the value of each whenever the firmware reaches it, stacked or not."""
        values: list[Value | None] = []
        self.dictate(variables, lambda variable: values.append(self.read(variable)))
        return values

    def snapshot(self) -> Waiting:
        return tuple((variable, tuple(values)) for variable, values in self._waiting.items())

    def restore(self, waiting: Waiting) -> None:
        if waiting != self.snapshot():
            self._waiting = {}
            for variable, values in waiting:
                self.stack(variable, values)
            self._arm()

    def _arm(self) -> None:
        """Watching for an address slows the emulator, so it is done only while there is a use for it."""
        watched = [*self._waiting, *(variable for variable, _ in self._deciders)]
        addresses = {self._symbols[variable.at] for variable in watched}
        self._board.set_hooks({address: partial(self._reached, address) for address in addresses})

    def _reached(self, address: int) -> None:
        for variable in [each for each in self._waiting if self._symbols[each.at] == address]:
            value = self._waiting[variable].popleft()
            self.write(variable, value)
            self._sink(Stacked(self._board.chip_time(), variable.name, str(value)))
            if not self._waiting[variable]:
                del self._waiting[variable]
                self._arm()
        for variable, decide in self._deciders:
            if self._symbols[variable.at] == address and (decided := decide(variable)) is not None:
                self.write(variable, decided)
