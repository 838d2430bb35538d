"""What the inspection of the glass judges."""

from segbench.spec.record import Clause, Measurement, Record, given

MISSING, FAINT, VISIBLE = CLAUSES = (
    Clause("glass.missing", "Glass", "Every segment shows when it is driven."),
    Clause("glass.faint", "Glass", "Every lit segment is about as strong as its neighbours."),
    Clause("glass.always-visible", "Glass", "No segment shows when it is not driven."),
)
SCATTER = 8.0  # points, by which two measurements of one segment may differ


def has_cleared_the_glass(record: Record) -> bool:
    """Whether a camera judged every segment, and found nothing that was not waived."""
    return {each.id for each in CLAUSES} <= {*given("pass", record), *given("waived", record)}


def is_of_one_segment(measurement: Measurement) -> bool:
    """Only those have limits."""
    has_limit = measurement.low is not None or measurement.high is not None
    return has_limit and any(measurement.clause == each.id for each in CLAUSES)
