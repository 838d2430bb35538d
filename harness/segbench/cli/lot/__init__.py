"""`segbench lot`."""

from typer import Typer

from segbench.cli.lot import records, testing

GROUP = Typer(name="lot", help="Qualify, screen and report on a batch of units.", no_args_is_help=True)
GROUP.command()(testing.qualify)
GROUP.command()(testing.screen)
GROUP.command()(records.waive)
GROUP.command()(records.show)
GROUP.command("report")(records.report_on)
