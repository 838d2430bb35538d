"""Exercises a unit until every key and segment has shown that it works, or the time is up."""

from random import Random

from segbench.bench.settings import NOT_WIRED
from segbench.bench.steps import attempt
from segbench.bench.target import bench_target
from segbench.bench.wiring.keys import RESPONSE_SECONDS, KeyWatch
from segbench.bench.wiring.segments import SegmentWatch
from segbench.session import Session

_LONGEST_WAIT_FOR_CALM = 6.0
_PRESSES_BEFORE_DOUBT = 4
_TUNE_SECONDS = 1.0
_SHARE_FOR_UNPROVEN_KEYS = 0.6


class Exercise:
    def __init__(self, session: Session, seed: int) -> None:
        self._session, self._random = session, Random(seed)
        self.wired = [key for key in bench_target(session).bench.keys if key != NOT_WIRED]
        self.segments, self.keys = SegmentWatch(session.device), KeyWatch(session.device)
        self._tried_as_mute: set[str] = set()
        self._mutes: set[str] = set()

    @property
    def unproven(self) -> list[str]:
        return [key for key in self.wired if key not in self.keys.proven]

    def run(self, deadline: float) -> None:
        session = self._session
        for purpose in ("all_segments", "rare_keys"):
            if purpose in session.device.steps:
                attempt(session, purpose)
                session.restart()
        while self.wired and session.time < deadline and not self._is_complete():
            doubted = [key for key in self.unproven if self.keys.presses[key] >= _PRESSES_BEFORE_DOUBT]
            if untried := set(doubted) - self._tried_as_mute:
                self._try_as_mute(min(untried))
                continue
            key = self._next_key()
            self._press(key)
            if self.keys.blank or key not in self.keys.proven:  # which undoes ON/OFF, or MUTE
                self._press(key)
            if self.keys.blank:
                session.restart()

    def _is_complete(self) -> bool:
        return not (self.unproven or self.segments.never_dark() or self.segments.untold_neighbours())

    def _next_key(self) -> str:
        if self.unproven and self._random.random() < _SHARE_FOR_UNPROVEN_KEYS:
            return self._random.choice(self.unproven)
        harmless = [key for key in self.wired if key not in self.keys.blanking | self._mutes]
        return self._random.choice(harmless or self.wired)

    def _press(self, key: str) -> None:
        session = self._session
        deadline = session.time + (0 if self.keys.blank else _LONGEST_WAIT_FOR_CALM)
        while not self.keys.is_calm(session.time) and session.time < deadline:
            session.wait(0.1)
        session.press(key)
        session.wait(RESPONSE_SECONDS)

    def _try_as_mute(self, key: str) -> None:
        """A key that only turns the sound off shows nothing when it is pressed."""
        self._tried_as_mute.add(key)
        if "tune" in self._session.device.steps and self._plays_tune(None) and not self._plays_tune(key):
            self.keys.proven.add(key)
            self._mutes.add(key)
            self._session.restart()

    def _plays_tune(self, after: str | None) -> bool:
        session = self._session
        session.restart()
        if after:
            session.wait(_TUNE_SECONDS)
            self._press(after)
        start = session.time
        attempt(session, "tune", restart=False)
        session.wait(_TUNE_SECONDS)
        return self.keys.last_sound > start
