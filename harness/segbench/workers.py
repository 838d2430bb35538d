"""Shares tasks among this machine's cores or a Dask cluster's, and repeats those that a dead worker held."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Self, TypeVar

from segbench.errors import InputError, NoVerdict, quoted

Task = TypeVar("Task")
Result = TypeVar("Result")

MOST_DEATHS_IN_A_ROW = 5
CONNECT_SECONDS = 10
WORKER_SECONDS = 60
_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor takes no more there
_TASKS_A_WORKER = 2  # so that none waits for its next
_WAKE_SECONDS = 1.0  # on Windows, Ctrl-C cannot break a longer wait


class Workers(ABC):
    """The function and the tasks must pickle. A task may be begun twice, but gives its result once."""

    def __enter__(self) -> Self:
        return self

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
        """In the order of the tasks."""
        early: dict[int, Result] = {}
        due = 0
        for (number, _), result in self.as_completed(_Numbered(function), enumerate(tasks)):
            early[number] = result
            while due in early:
                yield early.pop(due)
                due += 1


def open_workers(jobs: int | None = None, scheduler: str | None = None) -> Workers:
    if scheduler is not None:
        if jobs is not None:
            raise InputError("--jobs does not go with --scheduler; the cluster's workers are all used")
        return _Cluster(scheduler)
    jobs = jobs or _cores()
    if os.name == "nt":
        jobs = min(jobs, _MOST_ON_WINDOWS)
    return _ThisProcess() if jobs == 1 else _Processes(jobs)


def _cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Numbered:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __call__(self, numbered: tuple[int, Any]) -> Any:
        return self._function(numbered[1])


class _ThisProcess(Workers):
    def close(self) -> None:
        pass

    def as_completed(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result]]:
        return ((task, function(task)) for task in tasks)


class _Pool(Workers):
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
                if (deaths := deaths + 1) == MOST_DEATHS_IN_A_ROW:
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


class _Processes(_Pool):
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # as on Windows, so that it is what we test
        workers_end, self._lifeline = context.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(self._jobs, context, _start_worker, (workers_end,))

    def _size(self) -> int:
        return self._jobs

    def _recover(self, error: BaseException) -> bool:
        if isinstance(error, BrokenExecutor):
            self.close()
            self._start()
        return isinstance(error, BrokenExecutor)

    def close(self) -> None:
        self._lifeline.close()
        self._executor.shutdown(cancel_futures=True)


def _start_worker(lifeline: Connection) -> None:
    """The worker ends when the lifeline closes, as it does even if the main process is killed."""

    def end_with_lifeline() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to answer
    gc.set_threshold(200_000)  # as in the main process
    threading.Thread(target=end_with_lifeline, daemon=True).start()


class _Cluster(_Pool):
    """Dask itself gives a dead worker's tasks to another."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask; install the extra segbench[cluster]") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we say what went wrong ourselves
        self._address = address
        connect: Callable[..., Any] = Client  # Dask is only partly typed
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise NoVerdict(f"no Dask scheduler answers at {quoted(address)}") from None
        except (ValueError, TypeError, RuntimeError) as error:
            cause = f"cannot use the scheduler {quoted(address)}: {error}"
            raise InputError(f"{cause}; write it like tcp://host:8786") from None
        self._executor = self._client.get_executor(pure=False)

    def _size(self) -> int:
        """Asked again and again, so that workers may come and go."""
        try:
            if not (threads := sum(self._client.nthreads().values())):
                self._client.wait_for_workers(1, WORKER_SECONDS)
        except TimeoutError:
            raise NoVerdict(
                f"the scheduler at {self._address} has had no workers for {WORKER_SECONDS} s"
            ) from None
        except (OSError, AttributeError, RuntimeError):
            raise self._lost() from None
        return threads or 1

    def _recover(self, error: BaseException) -> bool:
        from distributed import KilledWorker

        if isinstance(error, CancelledError | BrokenExecutor) or self._client.status != "running":
            raise self._lost()
        if isinstance(error, KilledWorker):
            raise NoVerdict("one task killed several workers; each needs this version of segbench installed")
        return False

    def _lost(self) -> NoVerdict:
        return NoVerdict(f"the scheduler at {self._address} was lost")

    def close(self) -> None:
        with suppress(OSError, TimeoutError):
            self._client.close(CONNECT_SECONDS)
