"""Talks to the person at the bench, while the unit runs on."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

from segbench.jobs.learn.guided.watcher import UnitWatcher

Result = TypeVar("Result")

_POLL_SECONDS = 0.2


class Stopped(Exception):
    """The operator has left."""


class Operator:
    """The person at the bench, reached through the terminal."""

    def __init__(self, watcher: UnitWatcher, wake_key: str | None) -> None:
        self._watcher, self._wake_key = watcher, wake_key
        self.questions = 0

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def ask(self, question: str, label: str) -> str:
        bell = "\a" * sys.stderr.isatty()
        print(f"\n{question}{bell}\n{label}> ", end="", file=sys.stderr, flush=True)
        line = self.meanwhile(sys.stdin.readline)
        if not line or line.strip().lower() in ("stop", "quit", "exit"):
            raise Stopped
        self.questions += 1
        return line.strip()

    def meanwhile(self, job: Callable[[], Result]) -> Result:
        """Does something slow, while emptying the fixture's small store of events and undoing auto-off."""
        future: Future[Result] = Future()

        def work() -> None:
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)

        Thread(target=work, daemon=True).start()  # an executor would keep Ctrl-C waiting for the line
        session = self._watcher.session
        while not wait([future], _POLL_SECONDS).done:
            session.wait(0)
            if self._wake_key and self._watcher.is_dark:
                session.press(self._wake_key)
                session.wait(1.0)
        return future.result()
