"""What all kinds of worker offer, and how tasks are kept going on an executor whose workers may die."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any, TypeVar

from segbench.support.errors import NoVerdict

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_DEATHS_IN_A_ROW = 5
_TASKS_A_WORKER = 2  # so that none waits for its next
_WAKE_SECONDS = 1.0  # on Windows, Ctrl-C cannot break a longer wait


class Workers(AbstractContextManager["Workers"]):
    """The function and the tasks must pickle. A task may be begun twice, but gives its result once."""

    def __exit__(self, *exception: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None:
        """Abandons what is still running."""

    @abstractmethod
    def as_completed(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result]]:
        """Takes tasks only as workers come free, so there may be any number."""

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """As `as_completed`, but gives only the results, in the order of the tasks."""
        early: dict[int, Result] = {}
        due = 0
        for (number, _), result in self.as_completed(partial(_call_numbered, function), enumerate(tasks)):
            early[number] = result
            while due in early:
                yield early.pop(due)
                due += 1


def _call_numbered(function: Callable[[Task], Result], numbered: tuple[int, Task]) -> Result:
    return function(numbered[1])


class ThisProcess(Workers):
    def close(self) -> None:
        pass

    def as_completed(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result]]:
        return ((task, function(task)) for task in tasks)


class Pool(Workers):
    """Workers behind a `concurrent.futures` executor."""

    _executor: Executor

    @abstractmethod
    def _size(self) -> int: ...

    @abstractmethod
    def _recover(self, error: BaseException) -> bool:
        """Whether the error was the workers' and not the task's, and they can now take tasks again."""

    def as_completed(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result]]:
        fresh, again = iter(tasks), deque[Task]()
        running: dict[Future[Result], Task] = {}
        deaths = 0
        while True:
            with suppress(StopIteration):
                for _ in range(_TASKS_A_WORKER * self._size() - len(running)):
                    task = again.popleft() if again else next(fresh)
                    running[self._submit(function, task)] = task
            if not running:
                return
            done = wait(running, _WAKE_SECONDS, FIRST_COMPLETED).done
            for future in [future for future in running if future in done and not _error_of(future)]:
                deaths = 0
                yield running.pop(future), future.result()
            if error := next(filter(None, map(_error_of, done)), None):
                if not self._recover(error):
                    raise error
                if (deaths := deaths + 1) == MAX_DEATHS_IN_A_ROW:
                    raise NoVerdict(f"the workers died {deaths} times in a row; they may be short of memory")
                again.extend(running.values())
                running.clear()

    def _submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        try:
            return self._executor.submit(function, task)
        except (BrokenExecutor, OSError):  # a worker has just died; handled like any other death
            failed = Future[Result]()
            failed.set_exception(BrokenExecutor())
            return failed


def _error_of(future: Future[Any]) -> BaseException | None:
    return CancelledError() if future.cancelled() else future.exception()
