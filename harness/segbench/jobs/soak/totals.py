"""What some units of a soak have shown. Totals add up to the same in any order."""

import math
from collections import Counter
from dataclasses import dataclass, field

from segbench.spec.record import Finding, Measurement
from segbench.spec.tally import Tally


@dataclass(frozen=True)
class FirstFailure:
    unit: int
    finding: Finding
    is_note: bool = False


@dataclass(frozen=True)
class DoubtedUnit:
    unit: int
    reason: str


@dataclass
class Totals:
    milliseconds: int = 0  # of the units' time; whole, since a sum of floats depends on its order
    # These three are by the corner's place in the plan.
    units: Counter[int] = field(default_factory=Counter)
    hands: Counter[int] = field(default_factory=Counter)
    failed_units: Counter[int] = field(default_factory=Counter)
    # These are by clause.
    checks: Counter[str] = field(default_factory=Counter)
    violations: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)  # departures from a limit of ours
    first_sightings: dict[str, FirstFailure] = field(default_factory=dict)
    first_doubt: DoubtedUnit | None = None
    # How many units followed the default of each reading, and how many the other.
    default_readings: Counter[str] = field(default_factory=Counter)
    other_readings: Counter[str] = field(default_factory=Counter)
    worst_measurements: dict[str, Measurement] = field(default_factory=dict)
    tally: Tally = field(default_factory=Tally)

    def add(self, other: "Totals") -> None:
        self.milliseconds += other.milliseconds
        self.units += other.units
        self.hands += other.hands
        self.failed_units += other.failed_units
        self.checks += other.checks
        self.violations += other.violations
        self.notes += other.notes
        self.default_readings += other.default_readings
        self.other_readings += other.other_readings
        self.tally.add(other.tally)
        for clause, sighting in other.first_sightings.items():
            ours = self.first_sightings.get(clause, sighting)
            self.first_sightings[clause] = min(ours, sighting, key=lambda each: (each.is_note, each.unit))
        doubts = filter(None, (self.first_doubt, other.first_doubt))
        self.first_doubt = min(doubts, key=lambda each: each.unit, default=None)
        for name, measurement in other.worst_measurements.items():
            worst = self.worst_measurements.get(name, measurement)
            self.worst_measurements[name] = max(worst, measurement, key=_badness)


def _badness(measurement: Measurement) -> tuple[float, float]:
    """How far past its nearer limit it is."""
    value, low, high = measurement.value, measurement.low, measurement.high
    if not math.isfinite(value):
        return math.inf, 0
    return max(-math.inf if low is None else low - value, -math.inf if high is None else value - high), value
