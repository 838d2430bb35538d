"""Workers that are a Dask cluster's."""

import logging
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from typing import Any

from segbench.support.errors import InputError, NoVerdict, quoted
from segbench.support.workers.base import Pool

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


class Cluster(Pool):
    """Dask itself gives a dead worker's tasks to another."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask; install the extra segbench[cluster]") from None
        for name in ("distributed", "distributed.client"):  # we say what went wrong ourselves
            logging.getLogger(name).setLevel(logging.CRITICAL)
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
        """The cluster's threads, counted afresh each time since workers may come and go."""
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
