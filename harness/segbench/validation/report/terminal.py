"""The summary that `validate` prints."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from segbench.validation.record import Record
from segbench.validation.report import wording
from segbench.validation.report.wording import printable

_COLOURS = {
    "pass": "green",
    "fail": "red",
    "inconclusive": "yellow",
    "unexercised": "yellow",
    "noted": "cyan",
}


def print_summary(record: Record, console: Console) -> None:
    """Clauses that passed are only counted; the report lists them."""
    console.print(Text(printable(f"{record.device} ({wording.place(record)}): {wording.extent(record)}")))

    clauses = _table("Verdict", "Clause", "Detail")
    measured = {each.clause for each in record.measurements}
    for result in record.clauses:
        only_reported = result.verdict == "not-applicable" and result.clause.id in measured
        if result.verdict != "pass" and not only_reported:
            detail = result.clause.text
            if result.verdict == "unexercised" and result.clause.needs:
                detail += f" Needs {result.clause.needs}."
            for finding in result.findings[:1]:
                detail += f"\nAt {finding.t:.2f} s: expected {finding.expected}; saw {finding.seen}"
            verdict = Text(result.verdict, _COLOURS.get(result.verdict, ""))
            clauses.add_row(verdict, Text(printable(result.clause.id)), Text(printable(detail)))
    readings = _table("Unclear passage", "The unit follows")
    for reading in record.readings:
        readings.add_row(Text(printable(reading.matter)), Text(printable(wording.reading_text(reading))))
    measurements = _table("Measurement", "Value", "Limits", "Verdict")
    for each in record.measurements:
        cells = each.name, wording.value_text(each), wording.limits_text(each)
        standing = wording.verdict_of(each, record)
        measurements.add_row(
            *(Text(printable(cell)) for cell in cells), Text(standing, _COLOURS.get(standing, ""))
        )

    for table in (readings, measurements, clauses):
        if table.row_count:
            console.print()
            console.print(table)
    console.print()
    if "bench" in record.origin and (disclaimer := wording.disclaimer(record)):
        console.print(Text(disclaimer, "bold"))
    for remark in wording.remarks(record):
        console.print(Text(printable(remark)))
    outcome = Text(record.outcome.upper(), f"bold {_COLOURS[record.outcome]}")
    console.print(outcome + Text(f"  {wording.tally(record)}", "not bold default"), soft_wrap=True)


def _table(*headings: str) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold", no_wrap=heading in ("Verdict", "Clause"))
    return table
