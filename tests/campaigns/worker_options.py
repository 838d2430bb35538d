"""The options by which a campaign shares its work, which are those of `segbench soak`.

A Dask cluster's workers must be started in the checkout, so that they can import the campaigns.
"""

import argparse

from segbench.support.workers import open_workers


def parser_with_workers(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--jobs", type=int, help="processes; one a core by default")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask cluster to use instead")
    return parser


def local_cluster(workers, **more):
    """A Dask cluster that listens on this machine alone."""
    from distributed import LocalCluster

    listening = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        n_workers=workers, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **listening, **more
    )


def workers_of(arguments):
    return open_workers(arguments.jobs, arguments.scheduler)
