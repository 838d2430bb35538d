"""`segbench diff`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from segbench.cli.common import FAILED, PASSED, Json
from segbench.errors import InputError


def diff(
    a: Annotated[Path, Argument(help="The reference trace.")],
    b: Annotated[Path, Argument(help="The trace to compare with it.")],
    device_name: Annotated[
        str | None,
        Option(
            "--device", metavar="DEVICE", help="For fields and artwork, if A is not of a built-in device."
        ),
    ] = None,
    png: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the first difference, if there is one.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare two traces, allowing for the RC clock."""
    from segbench.device import built_in_devices, load_device
    from segbench.diff.compare import compare
    from segbench.diff.explain import Explanation
    from segbench.files import check_outputs
    from segbench.trace import read_trace

    check_outputs([png], [a, b])
    traces = read_trace(a), read_trace(b)
    comparison = compare(*traces)
    recorded = str(traces[0].header.get("device"))
    device = load_device(device_name or recorded) if device_name or recorded in built_in_devices() else None
    if device and device.face.panel != traces[0].panel:
        if device_name:
            raise InputError(f"its pictures do not fit the glass of {device.name}", a)
        device = None

    explanation = Explanation(comparison, *traces, device)
    print(json.dumps(explanation.json(), indent=2, default=str) if as_json else explanation.text())
    if png and comparison.difference:
        explanation.save_png(png)
        if not as_json:
            print(f"Wrote {png}")
    raise Exit(FAILED if comparison.difference else PASSED)


COMMANDS = [diff]
