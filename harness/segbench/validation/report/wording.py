"""What every kind of report says in the same words."""

import math
import re
from collections import Counter
from collections.abc import Mapping

from segbench.validation.ledger import within_limits
from segbench.validation.record import InferredReading, Measurement, Record

# Control characters are not allowed in XML and can drive a terminal; lone surrogates cannot be written.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SIMULATED = {
    "emulator": "This unit was emulated.",
    "virtual": "This bench was virtual: the unit was emulated, and all the equipment was simulated.",
    "simavr": "This bench was virtual: the unit was emulated, the fixture's firmware ran in simavr, "
    "and any instruments were simulated.",
}


def printable(text: object) -> str:
    return _UNPRINTABLE.sub("\ufffd", str(text))


def tally(record: Record) -> str:
    counts = Counter(result.verdict for result in record.clauses)
    return f"{len(record.clauses)} clauses: " + ", ".join(
        f"{n} {verdict}" for verdict, n in counts.most_common()
    )


def extent(record: Record) -> str:
    minutes, seconds = divmod(round(record.duration), 60)
    hands = f"{record.hands:,} hands in " if record.hands else ""
    return f"{hands}{minutes:,} min {seconds} s of the unit's time"


def place(record: Record) -> str:
    if "bench" in record.origin:
        return f"{record.origin['bench']} bench"
    return str(record.origin.get("target", "a recording"))


def disclaimer(record: Record) -> str | None:
    simulated = _SIMULATED.get(str(record.origin.get("bench", record.origin.get("target"))))
    return simulated and f"{simulated} The report says nothing about any piece of hardware."


def facts(record: Record, labels: Mapping[str, str]) -> list[tuple[str, object]]:
    """What was tested, and with what. A table in the origin, such as the instruments, gives a row each."""
    rows: list[tuple[str, object]] = list(labels.items())
    for name, value in record.origin.items():
        rows += value.items() if isinstance(value, Mapping) else [(name, value)]
    return rows


def verdict_of(measurement: Measurement, record: Record) -> str:
    """Empty for one that judges nothing."""
    if measurement.low is None and measurement.high is None:
        return ""
    if within_limits(measurement):
        return "pass"
    return next((each.verdict for each in record.clauses if each.clause.id == measurement.clause), "fail")


def reasons(record: Record) -> list[str]:
    """Why the run ended as it did, where the clauses alone do not say."""
    found = [text for text in dict.fromkeys((record.stopped, record.inconclusive)) if text]
    missed = sum(result.required and result.verdict == "unexercised" for result in record.clauses)
    if missed and record.outcome == "inconclusive":
        found.append(f"{missed} required clause(s) were not exercised, so there is no verdict.")
    return found


def remarks(record: Record) -> list[str]:
    return [*record.remarks, *reasons(record)]


def reading_text(reading: InferredReading) -> str:
    if reading.chosen is None:
        return "not determined"
    return reading.chosen if reading.is_default else f"{reading.chosen} (the other reading)"


def limits_text(measurement: Measurement) -> str:
    low, high, unit = measurement.low, measurement.high, measurement.unit
    if low is not None and high is not None:
        return f"{low:g} to {high:g} {unit}".rstrip()
    if low is None and high is None:
        return "no limit"
    return (f"at most {high:g} {unit}" if low is None else f"at least {low:g} {unit}").rstrip()


def value_text(measurement: Measurement) -> str:
    if not math.isfinite(measurement.value):
        return "not a number" if math.isnan(measurement.value) else "overload"
    return f"{measurement.value:.4g} {measurement.unit}".rstrip()
