"""Whether each computer opponent beats a player who always calls and one who moves at random.

Run as `python -m tests.campaigns.opponents [DEVICE ...] [--hands N]`. Hands are played through keys and
glass. An opponent passes if the whole confidence interval of its mean gain is above zero.

A device's `matches_NAME` module has GAMES, the HANDS in a match, and `gains(game, policy, seed, hands)`.
"""

import math
import sys
from functools import partial
from importlib import import_module
from statistics import NormalDist, fmean, stdev

from tests.campaigns.worker_options import parser_with_workers, workers_of

DEVICES = ("poker-3in1", "las-vegas")
POLICIES = ("caller", "random")
CONFIDENCE = 0.999
MIN_HANDS = 30  # for the mean to be near enough normal


def interval(gains):
    """The mean, and half the width of its confidence interval."""
    deviations = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    return fmean(gains), deviations * stdev(gains) / math.sqrt(len(gains))


def _matches_of(device):
    return import_module(f"campaigns.matches_{device.replace('-', '_')}")


def _play(seed, hands, match):
    device, game, policy = match
    matches = _matches_of(device)
    return matches.gains(game, policy, seed, hands or matches.HANDS)


def main():
    parser = parser_with_workers(__doc__)
    parser.add_argument("devices", nargs="*", default=DEVICES, metavar="DEVICE")
    parser.add_argument("--hands", type=int, help="in each match; by default, the device's own number")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if others := set(arguments.devices) - set(DEVICES):
        parser.error(f"{' and '.join(DEVICES)} have opponents, but not {min(others)}")
    if arguments.hands is not None and arguments.hands < MIN_HANDS:
        parser.error(f"--hands must be at least {MIN_HANDS}")
    print(f"The computer's mean gain a hand, with its {CONFIDENCE:.1%} confidence interval:")
    matches = [
        (device, game, policy)
        for device in arguments.devices
        for game in _matches_of(device).GAMES
        for policy in POLICIES
    ]
    failed = False
    with workers_of(arguments) as workers:
        played = workers.map(partial(_play, arguments.seed, arguments.hands), matches)
        for (device, game, policy), gains in zip(matches, played, strict=True):
            mean, margin = interval(gains)
            verdict = "wins" if mean > margin else "NOT SHOWN TO WIN"
            print(
                f"{device} {game} against {policy}: {mean:+.1f} +/- {margin:.1f} "
                f"over {len(gains):,} hands: {verdict}",
                flush=True,
            )
            failed |= mean <= margin
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
