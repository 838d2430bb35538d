"""The record of a stage that has clauses of its own, beside those of the device's spec."""

from collections.abc import Collection, Mapping

from segbench.validation.ledger import Ledger
from segbench.validation.record import Record


def stage_record(
    ledger: Ledger, device: str, origin: Mapping[str, object], end: float, optional: Collection[str] = ()
) -> Record:
    results = [ledger.result(name, name not in optional) for name in ledger.clauses]
    measurements = list(ledger.measurements.values())
    return Record(device, {"device": device, **origin}, results, [], measurements, 0, end, None, ledger.doubt)
