"""How long a unit may take where its manual gives no time, in seconds.

Each has two figures. A unit that is slower than the first is only noted, since the limit is ours.
Waiting has to end somewhere, so one that has not acted by the second is taken never to act.
"""

SLOWEST_RESPONSE, LATEST_RESPONSE = 1.0, 5.0  # to a key
SLOWEST_START, LATEST_START = 5.0, 15.0
SLOWEST_FLASH_PHASE, LATEST_FLASH_PHASE = 1.0, 10.0
LONGEST_ANIMATION, LATEST_ANIMATION = 45.0, 180.0

MIN_WATCH = 3 * SLOWEST_FLASH_PHASE
HUSH = 0.5  # for a sound to stop, with room for a beep that answers the key


def latest_animation(longest: float) -> float:
    """A limit that a spec sets for itself is final."""
    return LATEST_ANIMATION if longest == LONGEST_ANIMATION else longest
