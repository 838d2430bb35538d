"""The record of a stage that has clauses of its own, beside those of the device's spec."""

from collections.abc import Collection, Mapping

from segbench.validation.ledger import Ledger
from segbench.validation.record import ClauseResult, Record


def stage_record(
    ledger: Ledger, device: str, origin: Mapping[str, object], end: float, optional: Collection[str] = ()
) -> Record:
    results = [
        ClauseResult(
            clause,
            ledger.verdict(name),
            name not in optional,
            ledger.checks(name),
            ledger.violations[name],
            tuple(ledger.findings.get(name, ())),
        )
        for name, clause in ledger.clauses.items()
    ]
    measurements = list(ledger.measurements.values())
    return Record(device, {"device": device, **origin}, results, [], measurements, 0, end, None, ledger.doubt)
