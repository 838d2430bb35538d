"""`segbench show`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from segbench.cli.common import STATUS_OF_OUTCOME, Json
from segbench.cli.verdicts import print_record


def show(
    path: Annotated[Path, Argument(metavar="RESULT", help="A result.json, or the report folder with one.")],
    as_json: Json = False,
) -> None:
    """Print a stored result again, and exit with its status."""
    from segbench.report.folder import result_in
    from segbench.report.result import read_result

    record, labels = read_result(result_in(path) if os.path.isdir(path) else path)  # noqa: PTH112 (it never raises)
    print_record(record, labels, as_json)
    raise Exit(STATUS_OF_OUTCOME[record.outcome])
