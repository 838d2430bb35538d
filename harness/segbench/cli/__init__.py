"""The `segbench` command. A subcommand imports what it needs only when it runs, for a quick start."""

import gc
import importlib
import io
import pkgutil
import sys

import typer

from segbench.cli.common import BAD_INPUT, NO_VERDICT
from segbench.errors import InputError, NoVerdict

app = typer.Typer(
    help="Test LCD games built on Holtek's HT1130 family.",
    epilog="Exit status: 0 pass, 1 the unit failed, 2 bad usage or input, 3 no verdict.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in pkgutil.iter_modules(__path__):
    _commands = importlib.import_module(f"{__name__}.{_module.name}")
    for _command in getattr(_commands, "COMMANDS", ()):
        app.command()(_command)
    if hasattr(_commands, "GROUP"):
        app.add_typer(_commands.GROUP)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"segbench {version('segbench')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: bool = typer.Option(False, "--version", callback=_print_version, help="Print the version."),
) -> None:
    pass


def run_command(arguments: list[str]) -> int:
    try:
        app(arguments, prog_name="segbench")
    except InputError as error:
        print(f"segbench: {error}", file=sys.stderr)
        return BAD_INPUT
    except NoVerdict as error:
        print(f"segbench: no verdict: {error}", file=sys.stderr)
        return NO_VERDICT
    except SystemExit as end:
        return int(end.code or 0)
    return 0


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe cannot take every character of a file name
            stream.reconfigure(errors="backslashreplace")
    # Importing Numba makes a great many objects that live to the end; collecting among them is wasted time.
    gc.set_threshold(200_000)
    status = run_command(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
