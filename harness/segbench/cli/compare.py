"""`segbench diff`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from segbench.cli.common import FAILED, PASSED, Json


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
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page that shows both, side by side.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare two traces, allowing for the RC clock."""
    from segbench.device import device_of_trace
    from segbench.diff.compare import compare
    from segbench.diff.explain import Explanation
    from segbench.files import check_outputs
    from segbench.trace import read_trace

    check_outputs([png, html], [a, b])
    traces = read_trace(a), read_trace(b)
    comparison = compare(*traces)
    explanation = Explanation(comparison, *traces, device_of_trace(traces[0], device_name))
    print(json.dumps(explanation.json(), indent=2, default=str) if as_json else explanation.text())
    if png and comparison.difference:
        explanation.save_png(png)
        if not as_json:
            print(f"Wrote {png}")
    if html:
        explanation.save_html(html)
        if not as_json:
            print(f"Wrote {html}")
    raise Exit(FAILED if comparison.difference else PASSED)


COMMANDS = [diff]
