"""Matches against the poker dealer of Las Vegas Poker & Blackjack, for `tests.campaigns.opponents`."""

from random import Random

from segbench.cards.deck import RANKS
from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions

GAMES = ("stud5", "stud7", "draw")
HANDS = 2_000
DEEP_WALLET = 50_000  # so that no bet is refused, and no win is cut off
MAX_DISCARDS = 3


class Caller:
    """Checks or calls to the end. In draw he looks, and throws away his three lowest unpaired cards."""

    def __init__(self, random):
        self.random = random

    def bet(self, session):
        return ["CALL"]

    def discards(self, session):
        session.press("P1_VIEW")
        ranks = [card[:-1] for card in session.fields["p1"]]
        next_question(session)
        unpaired = [place for place, rank in enumerate(ranks, 1) if ranks.count(rank) == 1]
        return sorted(unpaired, key=lambda place: (*RANKS[1:], "A").index(ranks[place - 1]))[:MAX_DISCARDS]


class RandomMover(Caller):
    """Drops, calls or raises by any legal amount, each as often, and throws away any cards."""

    def bet(self, session):
        return self.random.choice([["DROP"], ["CALL"], [*str(self.random.randint(1, 99)), "RAISE"]])

    def discards(self, session):
        return self.random.sample(range(1, 6), self.random.randint(0, MAX_DISCARDS))


POLICIES = {"caller": Caller, "random": RandomMover}


def next_question(session):
    """Waits until the unit wants a key, and returns the fields."""
    deadline = session.time + 60
    while not (fields := session.fields)["ready"]:
        assert session.time < deadline, f"the unit is stuck at {fields['screen']}"
        session.wait_for_picture(1)
    return fields


def press_keys(session, player, keys):
    for key in keys:
        session.press(f"{player}_{key}")


def sit_down(session, p1_wallet, p2_wallet=0):
    next_question(session)
    press_keys(session, "P1", ["VIEW", *str(p1_wallet), "ENTER"])
    press_keys(session, "P2", [*str(p2_wallet), "ENTER"])


def play_hand(session, game, player):
    """P1 plays a hand of poker. Returns the fields at the end."""
    session.press(f"P1_{game}")
    while (screen := (fields := next_question(session))["screen"]) != "choosing":
        assert fields["turn"] != "p2", "only P1 is at the table"
        if screen == "betting":
            press_keys(session, "P1", player.bet(session))
        else:
            places = player.discards(session)
            press_keys(session, "P1", places if len(places) == MAX_DISCARDS else [*places, "ENTER"])
    return fields


def gains(game, policy, seed, hands):
    player, found = POLICIES[policy](Random(seed)), []
    with Session.emulated(load_device("las-vegas"), EmulatorOptions(seed=seed)) as session:
        sit_down(session, wallet := DEEP_WALLET)
        for _ in range(hands):
            before, wallet = wallet, play_hand(session, game, player)["p1_wallet"]
            found.append(before - wallet)
            if not DEEP_WALLET / 2 < wallet < DEEP_WALLET * 1.5:
                session.press("RESET")  # stacking would fill P2's wallet too, and so seat him
                sit_down(session, wallet := DEEP_WALLET)
    return found
