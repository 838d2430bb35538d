"""What every kind of report says in the same words."""

import re
from collections import Counter

from segbench.validation.record import InferredReading, Measurement, Record

# Control characters are not allowed in XML and can drive a terminal; lone surrogates cannot be written.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    return _UNPRINTABLE.sub("\ufffd", str(text))


def tally(record: Record) -> str:
    counts = Counter(result.verdict for result in record.clauses)
    return f"{len(record.clauses)} clauses: " + ", ".join(
        f"{n} {verdict}" for verdict, n in counts.most_common()
    )


def extent(record: Record) -> str:
    minutes, seconds = divmod(round(record.duration), 60)
    return f"{record.hands:,} hands in {minutes:,} min {seconds} s of the unit's time"


def remarks(record: Record) -> list[str]:
    """Why the run ended as it did, where the clauses alone do not say."""
    found = [text for text in dict.fromkeys((record.stopped, record.inconclusive)) if text]
    missed = sum(result.required and result.verdict == "unexercised" for result in record.clauses)
    if missed and record.outcome == "inconclusive":
        found.append(f"{missed} required clause(s) were not exercised, so there is no verdict.")
    return found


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
    return f"{measurement.value:.4g} {measurement.unit}".rstrip()
