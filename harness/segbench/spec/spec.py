"""What a device provides to be validated: clauses, a monitor that judges, and a driver that exercises."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar

from segbench.spec.controls import Controls
from segbench.spec.event_assembler import EventAssembler, Observation, Setup
from segbench.spec.readings import Reading
from segbench.spec.record import Clause
from segbench.spec.scoreboard import Scoreboard
from segbench.support.errors import InputError
from segbench.target import Capability
from segbench.trace.events import Event


class Monitor(ABC):
    """Judges from events alone: send them to `assembler`, and finish with an `End`."""

    def __init__(self, setup: Setup, scoreboard: Scoreboard, switches: Collection[str] = ()) -> None:
        self.setup, self.scoreboard = setup, scoreboard
        self.assembler = EventAssembler(setup, self.judge, switches)

    @abstractmethod
    def judge(self, fact: Event) -> None:
        """Called with each of the assembler's facts, in order."""

    def _require_fields(self, names: Iterable[str]) -> None:
        if missing := [name for name in names if name not in self.setup.reader.FIELDS]:
            raise InputError(f"the spec needs a Reader with the fields {', '.join(missing)}")

    def _cannot_read(self, observation: Observation) -> None:
        why = "; ".join(observation.screen.unreadable) or "it is none of the screens that the Reader knows"
        self.scoreboard.cannot_tell(f"the glass could not be read at {observation.t:.2f} s: {why}")


@dataclass(frozen=True)
class Procedure:
    """A piece of directed play that brings some clauses into use."""

    name: str
    aims: Sequence[str]  # the clauses that it is for, as ids or prefixes
    run: Callable[[], None]
    needs: Capability | None = None

    def __post_init__(self) -> None:
        if isinstance(self.aims, str):
            raise TypeError(f"the aims of a Procedure must be a list, such as [{self.aims!r}]")


class Driver(ABC):
    """Presses keys and looks at the glass. It judges nothing, and raises `Stuck` if it cannot go on."""

    @abstractmethod
    def procedures(self) -> Sequence[Procedure]: ...

    @abstractmethod
    def play_towards(self, wanted: frozenset[str]) -> None:
        """Plays about a hand without stacking, to suit these clauses and readings; at random for none."""

    @abstractmethod
    def recover(self) -> None:
        """Brings a stuck unit back to a known state."""


class Spec(ABC):
    """A device's manual as code: its clauses, and the makers of its monitor and its driver."""

    CLAUSES: ClassVar[Sequence[Clause]]
    READINGS: ClassVar[Sequence[Reading]] = ()
    RULED_OUT_BY: ClassVar[Mapping[str, str]] = {}  # by clause: the reading whose other side never reaches it
    PLAY_KEYS: ClassVar[Sequence[str]] = ()  # those that move the game on, which random tests favour

    @abstractmethod
    def monitor(self, setup: Setup, scoreboard: Scoreboard) -> Monitor: ...

    @abstractmethod
    def player(self, controls: Controls, monitor: Monitor, random: Random) -> Driver:
        """Makes the driver that plays the unit."""

    def not_applicable(self, setup: Setup) -> frozenset[str]:
        """The clauses about parts that this unit was built without."""
        return frozenset()


def is_under(clause: str, prefix: str) -> bool:
    """A whole id names just that clause; `poker` and `poker.` name the group."""
    return clause == prefix or clause.startswith(prefix.rstrip(".") + ".")
