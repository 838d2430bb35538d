"""What stands in a report folder in place of a result, so that neither a person nor CI sees a pass."""

from pathlib import Path

from segbench.render import wording
from segbench.render.pages import render_page
from segbench.report.junit import junit_xml
from segbench.report.kinds import JUNIT_FILE, LOG_FILE, LOT, PAGE_FILE, RESULT_FILE, ReportKind
from segbench.report.result import result_json
from segbench.spec.record import Record
from segbench.support.invocation import Stamp


def notice_files(kind: ReportKind, stamp: Stamp, reason: str, has_log: bool) -> dict[str, str | bytes]:
    record = Record("", {}, [], [], [], 0, 0.0, inconclusive=reason, run=stamp)
    page = render_page(
        Path(__file__).with_name("notice.html.jinja"),
        command=kind.command,
        reason=reason,
        log=LOG_FILE if has_log else None,
        facts=wording.stamp_facts(stamp),
    )
    if kind == LOT:
        return {LOT.files[0]: page}
    return {RESULT_FILE: result_json(record, {}), JUNIT_FILE: junit_xml(record, {}), PAGE_FILE: page}
