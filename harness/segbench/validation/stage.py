"""The record of a stage that has clauses of its own, beside those of the device's spec."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from segbench.errors import NoVerdict
from segbench.target import Target
from segbench.validation.ledger import Ledger
from segbench.validation.record import Record


def stage_record(
    ledger: Ledger, device: str, origin: Mapping[str, object], end: float, optional: Collection[str] = ()
) -> Record:
    results = [ledger.result(name, name not in optional) for name in ledger.clauses]
    measurements = list(ledger.measurements.values())
    return Record(device, {"device": device, **origin}, results, [], measurements, 0, end, None, ledger.doubt)


def trusted(record: Record, target: Target) -> Record:
    """Withdraws the failures if the equipment, such as a supply that has tripped, may have caused them."""
    try:
        if record.outcome == "fail":
            target.check_equipment()
    except NoVerdict as trouble:
        withdrawn = [
            replace(result, verdict="unexercised", checks=0, violations=0, findings=())
            if result.verdict == "fail"
            else result
            for result in record.clauses
        ]
        return replace(record, clauses=withdrawn, inconclusive=str(trouble))
    return record
