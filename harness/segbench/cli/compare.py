"""`segbench diff`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from segbench.cli.common import FAILED, NO_VERDICT, PASSED, Json, TraceDevice, print_result


def diff(
    a: Annotated[Path, Argument(metavar="A", help="The reference trace.")],
    b: Annotated[Path, Argument(metavar="B", help="The trace to compare with it.")],
    device_name: TraceDevice = None,
    png: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the first difference, if there is one.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page that shows both traces, side by side.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare two traces, allowing for the RC clock."""
    from segbench.device.trace_device import device_of_both
    from segbench.diff.compare import compare
    from segbench.diff.explain import Explanation
    from segbench.support.files import check_outputs
    from segbench.trace.trace_file import read_trace

    traces = read_trace(a), read_trace(b)
    device = device_of_both(*traces, device_name)
    check_outputs([png, html])
    comparison = compare(*traces, keys=device.keys if device else ())
    explanation = Explanation(comparison, *traces, device)
    written = {}
    if png and comparison.difference:
        explanation.save_png(png)
        written["png"] = png
    if html:
        explanation.save_html(html)
        written["html"] = html
    print_result(as_json, {**explanation.json(), "written": written}, explanation.text(), written.values())
    raise Exit(FAILED if comparison.difference else NO_VERDICT if comparison.doubt else PASSED)
