"""What the wiring check needs of a way of exercising a unit."""

from abc import ABC, abstractmethod

from segbench.bench.settings import NOT_WIRED
from segbench.dut.session import Session
from segbench.spec.scoreboard import Scoreboard


class Method(ABC):
    def __init__(self, session: Session) -> None:
        self.session = session
        self.wired = [key for key in session.bench_target.bench.keys if key != NOT_WIRED]
        self.proven: set[str] = set()  # the keys that had an effect
        self.no_effect: dict[str, str] = {}  # those that had none, with how hard each was tried
        self.expects_sound = False

    @property
    def unproven(self) -> list[str]:
        return [key for key in self.wired if key not in self.proven]

    @property
    @abstractmethod
    def finds_stuck_segments(self) -> bool: ...

    @abstractmethod
    def prove_keys(self, keys: list[str]) -> None:
        """Tries to show that these keys work, and checks nothing else."""

    @abstractmethod
    def exercise(self, seconds: float) -> None:
        """All the keys and the glass."""

    @abstractmethod
    def judge_glass(self, scoreboard: Scoreboard) -> list[str]:
        """Returns remarks on what could not be tested."""
