"""Steps that play chosen cards on the HT113RA, for the `trace_of` fixture."""

from segbench.trace.events import Stacked
from tests.harness.devices.tampering import tampered_trace

START = "press DEAL; wait 1s; press BET_U x5; "
BLACKJACK = START + "deck {}; press DEAL; wait 15s; {}; wait 9s"
POKER = START + "press GAME; deck {}; press DEAL; wait 5s; {}; press DEAL; wait 3s; {}; wait 3s"
HOLD_ALL = "; ".join(f"press HOLD{place}" for place in range(1, 6))
WIN_BY_ONE = BLACKJACK.format("10S 8S 10H 9H", "press STAND")
FLUSH = POKER.format("2D 5D 9D JD KD", HOLD_ALL, "press TAKE")
GUESS = POKER.format("2D 5D 9D JD KD 8C", HOLD_ALL, "press DOUBLE; wait 2s; press BIG; wait 2s; press TAKE")


def unstacked(trace):
    return tampered_trace(trace, lambda event: None if type(event) is Stacked else event)
