"""`segbench show`."""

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
    from segbench.settings import is_file
    from segbench.validation.report.result import RESULT_FILE, read_result

    record, labels = read_result(path / RESULT_FILE if is_file(path / RESULT_FILE) else path)
    print_record(record, labels, as_json)
    raise Exit(STATUS_OF_OUTCOME[record.outcome])


COMMANDS = [show]
