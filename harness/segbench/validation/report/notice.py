"""What stands in a report folder in place of a result, so that neither a person nor CI sees a pass."""

from pathlib import Path

from segbench.invocation import Stamp
from segbench.validation.record import Record
from segbench.validation.report import wording
from segbench.validation.report.junit import junit_xml
from segbench.validation.report.kinds import JUNIT_FILE, LOT, PAGE_FILE, RESULT_FILE, Kind
from segbench.validation.report.pages import render_page
from segbench.validation.report.result import result_json


def notice_files(kind: Kind, stamp: Stamp, reason: str) -> dict[str, str | bytes]:
    record = Record("", {}, [], [], [], 0, 0.0, inconclusive=reason, run=stamp)
    page = render_page(
        Path(__file__).with_name("notice.html.jinja"),
        command=kind.command,
        reason=reason,
        facts=wording.stamp_facts(stamp),
    )
    if kind == LOT:
        return {LOT.files[0]: page}
    return {RESULT_FILE: result_json(record, {}), JUNIT_FILE: junit_xml(record, {}), PAGE_FILE: page}
