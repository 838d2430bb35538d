"""Ends a run with a line for each reason that tests were skipped, rather than one for each test."""

from collections import Counter


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in reports)
    if reasons:
        terminalreporter.section("what was skipped, and how to run it", yellow=True)
        for reason, count in reasons.most_common():
            terminalreporter.line(f"{count:5} skipped: {reason}")
