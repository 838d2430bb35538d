"""Exit statuses, and the arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

PASSED, FAILED, BAD_INPUT, NO_VERDICT = range(4)
STATUS_OF_OUTCOME = {"pass": PASSED, "fail": FAILED, "inconclusive": NO_VERDICT}
PLOT_KINDS = (".png", ".svg", ".pdf")

DeviceName = Annotated[
    str, Argument(metavar="DEVICE", help="A built-in name such as ht113ra, a device.toml or a .brick file.")
]
Rom = Annotated[
    Path | None,
    Option("--rom", metavar="FILE", help="Run this ROM image or .asm source in place of the device's."),
]
Seed = Annotated[
    int, Option("--seed", metavar="N", help="Picks the emulated unit: its RC clock and key bounce.")
]
ClockError = Annotated[
    float | None,
    Option("--clock-error", metavar="PERCENT", help="Set the RC clock's error; -20 is 20% slow."),
]
BenchName = Annotated[
    str | None,
    Option("--bench", metavar="BENCH", help="Use a unit on this bench: a TOML file, virtual or simavr."),
]
RequiredBench = Annotated[str, Option("--bench", metavar="BENCH", help="A TOML file, virtual or simavr.")]
Report = Annotated[
    Path | None,
    Option("--report", metavar="DIR", help="Write report.html, junit.xml, result.json and the trace here."),
]
FromTrace = Annotated[
    Path | None, Option("--from-trace", metavar="FILE", help="Judge a recording, not a live unit.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
