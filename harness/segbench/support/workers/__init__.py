"""Shares tasks among this machine's cores or a Dask cluster's, and repeats those that a dead worker held."""

import os

from segbench.support.errors import InputError
from segbench.support.workers.base import ThisProcess, Workers
from segbench.support.workers.cluster import Cluster
from segbench.support.workers.processes import Processes

_MAX_ON_WINDOWS = 61  # ProcessPoolExecutor takes no more there


def open_workers(jobs: int | None = None, scheduler: str | None = None) -> Workers:
    if scheduler is not None:
        if jobs is not None:
            raise InputError("--jobs does not go with --scheduler; the cluster's workers are all used")
        return Cluster(scheduler)
    jobs = jobs or _cores()
    if os.name == "nt":
        jobs = min(jobs, _MAX_ON_WINDOWS)
    return ThisProcess() if jobs == 1 else Processes(jobs)


def _cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
