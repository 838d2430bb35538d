"""The options of commands that share their work among processes."""

from typing import Annotated

from typer import Option

from segbench.cli.common import count_option

Jobs = Annotated[int | None, count_option("--jobs", "Use this many processes; one a core by default.")]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Use the Dask cluster here, such as tcp://host:8786."),
]
