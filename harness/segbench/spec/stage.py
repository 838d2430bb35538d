"""The record of a stage that has clauses of its own, beside those of the device's spec."""

from collections.abc import Collection, Mapping

from segbench.spec.record import Record
from segbench.spec.scoreboard import Scoreboard


def stage_record(
    scoreboard: Scoreboard,
    device: str,
    origin: Mapping[str, object],
    end: float,
    optional: Collection[str] = (),
) -> Record:
    results = [scoreboard.result(name, name not in optional) for name in scoreboard.clauses]
    measurements = list(scoreboard.measurements.values())
    return Record(
        device, {"device": device, **origin}, results, [], measurements, 0, end, None, scoreboard.doubt
    )
