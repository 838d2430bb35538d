"""Matches against the Hold'em opponent of 3 in 1 Poker, for `tests.campaigns.opponents`."""

from random import Random

from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions

GAMES = ("holdem",)
HANDS = 4_000
DEEP_BANK = 500_000  # so that no bet is refused, and no win is cut off

POLICIES = {
    "caller": lambda offers, random: "call" if "call" in offers else "check",
    "random": lambda offers, random: random.choice(sorted(offers)),
}


def next_choice(session):
    """Waits until the unit wants a key, taking any pot on the way, and returns the fields."""
    deadline = session.time + 60
    while not (fields := session.fields)["ready"]:
        assert session.time < deadline, f"the unit is stuck at {fields['screen']}"
        if fields["screen"] == "counting":
            session.press("TAKE")
        else:
            session.wait_for_picture(1)
    return fields


def play_hand(session, choose):
    """Deals a hand of Hold'em and gives each turn's offers to `choose`. Returns the fields at the end."""
    session.press("DEAL")
    while (fields := next_choice(session))["screen"] == "turn":
        session.press(choose(fields["offers"]))
    return fields


def gains(game, policy, seed, hands):
    random, found = Random(seed), []
    with Session.emulated(load_device("poker-3in1"), EmulatorOptions(seed=seed)) as session:
        session.expect(screen="menu")
        session.press("START")
        session.stack_bank(bank := DEEP_BANK)
        session.expect(game=game, bank=bank)
        for _ in range(hands):
            before, bank = bank, play_hand(session, lambda offers: POLICIES[policy](offers, random))["bank"]
            found.append(before - bank)
            if not DEEP_BANK / 2 < bank < DEEP_BANK * 1.5:
                session.stack_bank(bank := DEEP_BANK)
    return found
