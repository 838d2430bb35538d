"""Holds the hands dealt against theory, and estimates the return to the player."""

import math
from statistics import NormalDist

from segbench.spec.soak_figures import CONFIDENCE, Frequency, Return
from segbench.spec.tally import Takings, Tally

MIN_ROUNDS = 100  # for the estimate of a return to be near enough normal


def frequencies(tally: Tally) -> list[Frequency]:
    found = []
    for deal in sorted(tally.seen):
        ways, seen = tally.ways[deal], tally.seen[deal]
        for kind in sorted(ways, key=lambda kind: (ways[kind], kind)):
            expected = seen.total() * ways[kind] / sum(ways.values())
            sigma = deviation(seen[kind], expected, seen.total())
            found.append(Frequency(deal, kind, seen[kind], round(expected, 4), round(sigma, 2) + 0.0))
    return found


def deviation(seen: int, expected: float, trials: int) -> float:
    """The signed root of the binomial deviance. Unlike a z-score it is near normal for rare hands too."""
    if not 0 < expected < trials:
        return 0.0 if seen == expected else math.copysign(99.0, seen - expected)
    pairs = (seen, expected), (trials - seen, trials - expected)
    deviance = 2 * sum(count * math.log(count / mean) for count, mean in pairs if count)
    return math.copysign(math.sqrt(max(deviance, 0)), seen - expected)


def returns(tally: Tally) -> list[Return]:
    return [return_of(game, takings) for game, takings in sorted(tally.takings.items()) if takings.staked]


def return_of(game: str, takings: Takings) -> Return:
    """A ratio of two sums, with its interval by the delta method, taking the rounds as independent."""
    rounds, staked, returned = takings.rounds, takings.staked, takings.returned
    ratio, low, high = returned / staked, None, None
    if rounds >= MIN_ROUNDS:
        # The sum of (returned - ratio × staked)², times staked² so that it stays a whole number.
        residue = (
            takings.returned_squares * staked**2
            - 2 * takings.products * returned * staked
            + takings.staked_squares * returned**2
        )
        error = math.sqrt(residue * rounds / (rounds - 1)) / staked**2
        margin = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * error
        low, high = round(max(ratio - margin, 0), 6), round(ratio + margin, 6)
    return Return(game, rounds, staked, returned, round(ratio, 6), low, high)
