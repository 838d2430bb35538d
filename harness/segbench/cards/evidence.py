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
# Normal priors on those logarithms, from narrow to wide. The grid's spacing is in proportion to their size.
_PRIORS = np.array([abs(_LOGS) * np.exp(-((_LOGS / spread) ** 2) / 2) for spread in (0.06, 0.15, 0.4, 1.2)])
_PRIORS = (_PRIORS / _PRIORS.sum(axis=(1, 2), keepdims=True)).reshape(-1, WEIGHTS)
SPREADS = len(_PRIORS)
_DEVIATE = NormalDist().inv_cdf(POWER)


def evidence(seen: Floats, expected: Floats) -> Floats:
    """For each event, that of the weight which has most."""
    best: Floats = _by_weight(seen, expected).max(axis=1)
    return best


def joint_evidence(seen: Floats, expected: Floats) -> float:
    """Of a bias spread over events that exclude each other, whose supermartingales may so be multiplied."""
    by_weight = _by_weight(seen, expected)
    best = by_weight.max(axis=1, keepdims=True)
    with np.errstate(divide="ignore", under="ignore"):  # a narrow prior gives a gross bias no weight
        mixed = best + np.log(np.exp(by_weight - best) @ _PRIORS.T)
    return float(mixed.sum(axis=0).max())


def _by_weight(seen: Floats, expected: Floats) -> Floats:
    each: Floats = np.outer(seen, _LOGS) - np.outer(expected, _COSTS)
    return each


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
