"""Weighs how often something happened against the sum of its chances, at any moment, with no approximation.

For an event of chance p and any weight w, the mean of w**hit is 1 + p(w - 1), which is at most exp(p(w - 1)).
So w**seen / exp((w - 1) * expected) is a supermartingale, however each chance depends on what came before,
and by Ville's inequality it ever reaches 1/a with a chance of at most a. Evidence is its logarithm.
"""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A chance within this share of the fair one is fair. No player could tell, but a long enough soak could.
TOLERANCE = 0.02
POWER = 0.9

# The logarithms of the weights: from a bias of 1.5% to one of eighty times, either way.
_LOGS = np.outer([-1, 1], 0.015 * 1.5 ** np.arange(15))
_COSTS = np.expm1(_LOGS) * (1 + TOLERANCE * np.sign(_LOGS))
WEIGHTS = _LOGS.size
_DEVIATE = NormalDist().inv_cdf(POWER)


def evidence(seen: Floats, expected: Floats) -> Floats:
    """For each event, that of the weight which has most."""
    best: Floats = (np.outer(seen, _LOGS) - np.outer(expected, _COSTS)).max(axis=1)
    return best


def evidence_of_absence(expected: float) -> float:
    """That of a weight of zero, if the event has never happened."""
    return expected * (1 - TOLERANCE)


def fair_counts(expected: float, limit: float) -> tuple[int, int]:
    """The least and the greatest count whose evidence is below the limit."""
    too_few, too_many = (limit + expected * _COSTS) / _LOGS
    return max(math.floor(too_few.max()) + 1, 0), math.ceil(too_many.min()) - 1


def is_likely_below(mean: float, count: int) -> bool:
    """Whether a Poisson variable is below the count, with a chance of POWER."""
    return count > 0 and mean <= _gamma_quantile(count, -_DEVIATE)


def is_likely_above(mean: float, count: int) -> bool:
    return mean >= _gamma_quantile(count + 1, _DEVIATE)


def _gamma_quantile(shape: int, deviate: float) -> float:
    """Wilson and Hilferty's. It serves only to estimate power, and no verdict rests on it."""
    return shape * (1 - 1 / (9 * shape) + deviate / (3 * math.sqrt(shape))) ** 3
