"""Writes a soak's report."""

from pathlib import Path

from segbench.device import Device
from segbench.files import write_file
from segbench.validation.record import Record
from segbench.validation.report import soak_tables
from segbench.validation.report.junit import junit_xml
from segbench.validation.report.page import record_values
from segbench.validation.report.pages import inline_png, render_page
from segbench.validation.report.result import RESULT_FILE, result_json

SOAK_FILES = ("report.html", "junit.xml", RESULT_FILE)


def write_soak_report(folder: Path, record: Record, device: Device) -> None:
    assert record.soak
    page = render_page(
        Path(__file__).with_name("soak.html.jinja"),
        **record_values(record, {}),
        glasses={
            result.clause.id: [inline_png(device.face.png(result.findings[0].picture))]
            for result in record.clauses
            if result.findings and result.findings[0].picture
        },
        scenarios={each.clause: each for each in record.soak.scenarios},
        tables=soak_tables,
    )
    contents: tuple[str | bytes, ...] = page, junit_xml(record, {}), result_json(record, {})
    for name, content in zip(SOAK_FILES, contents, strict=True):
        write_file(folder / name, content)
