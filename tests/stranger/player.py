"""Plays the stranger by eye, and works out from the cards what each hand should have paid."""

from collections import Counter
from pathlib import Path
from random import Random

from segbench.cards.deck import COVERED, RANKS
from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.trace.events import Picture, Tone
from tests.stranger.eyes import describe

FOLDER = Path(__file__).parent
PRESS_SECONDS = 0.08
BACKS = [COVERED] * 5


def rank(card):
    return RANKS.index(card[:-1]) + 1


def hard_total(cards):
    return sum(min(rank(card), 10) for card in cards)


def total(cards):
    hard = hard_total(cards)
    return hard + 10 * (hard <= 11 and 1 in map(rank, cards))


def poker_rate(cards):
    ranks = Counter(map(rank, cards))
    (commonest, most), (_, next_most) = ranks.most_common(2)
    if most > 1:
        pair = int(commonest == 1 or commonest >= 11)
        return {(4, 1): 100, (3, 2): 35, (3, 1): 3, (2, 2): 2, (2, 1): pair}[most, next_most]
    broadway = ranks.keys() == {10, 11, 12, 13, 1}
    straight = broadway or max(ranks) - min(ranks) == 4
    if len({card[-1] for card in cards}) == 1:
        return 1000 if broadway else 500 if straight else 8
    return 5 * straight


class Player:
    def __init__(self, seed=0, **options):
        options = EmulatorOptions(seed=seed, strict=True, random_ram=True, **options)
        self.unit = Session.emulated(load_device(FOLDER), options)
        self.random = Random(seed)
        self.shown, self.tones, self.met = [], [], Counter()
        self.unit.listen(self._notice)
        self.unit.wait(0.3)

    def _notice(self, event):
        if isinstance(event, Picture):
            self.shown.append(describe(event.lcd))
        elif isinstance(event, Tone) and event.tone:
            self.tones.append(event.tone)

    @property
    def seen(self):
        return self.shown[-1]

    def press(self, *keys):
        for key in keys:
            self.unit.press(key, seconds=PRESS_SECONDS)

    def watch(self, seconds):
        start = len(self.shown) - 1
        self.unit.wait(seconds)
        return self.shown[start:]

    def wait_for(self, *legends):
        """Returns True at one of those legends, or False at the next betting screen."""
        deadline = self.unit.time + 60
        while not self.seen.legends.intersection(legends):
            if self.seen.cards == BACKS:
                return False
            assert self.unit.time < deadline, self.seen
            self.unit.wait_for_picture(1)
        return True

    def _deal(self):
        self.press("DEAL")
        while self.seen.cards == BACKS:
            assert "$" in self.watch(0.1)[-1].legends
        del self.shown[:-1]

    def poker(self, bet):
        """Plays a hand, and gives what the bank should gain by it."""
        self._deal()
        self.wait_for("DRAW or HOLD")
        dealt = self.seen.cards
        ranks = Counter(map(rank, dealt))
        kept = [card for card in dealt if ranks[rank(card)] > 1 or rank(card) > 10]
        self.press(*(f"KEY{dealt.index(card) + 1}" for card in kept))
        assert [place.card for place in self.seen.places if place.highlight] == kept
        assert all(place.hold for place in self.seen.places)
        self.press("DEAL")
        won = self.wait_for("WIN")
        final = next(seen.cards for seen in reversed(self.shown) if seen.cards not in ([], BACKS))
        assert [card for card, before in zip(final, dealt, strict=True) if card == before] == kept
        dealt += [card for card in final if card not in kept]
        prize = bet * poker_rate(final)
        while won:
            assert self.seen.text == str(prize)
            if self.random.random() < 0.5:
                self.press("KEY5")
                assert self.seen.cards == BACKS
                return prize - bet
            prize *= 2 * self._guess(dealt)
            won = self.wait_for("WIN")
        assert "LOSS" in {seen.text for seen in self.shown}
        return prize - bet

    def _guess(self, dealt):
        self.press("KEY4")
        while COVERED not in self.seen.cards:
            assert self.watch(0.1)[-1].legends <= {"POKER", "DOUBLE"}
        self.wait_for("DOUBLE")
        assert self.seen.cards == [*dealt[-4:], COVERED]
        big = self.random.random() < 0.5
        self.press("KEY4" if big else "KEY2")
        dealt.append(self.seen.cards[-1])
        value = 14 if rank(dealt[-1]) == 1 else rank(dealt[-1])
        self.met["guess"] += 1
        return value >= 7 if big else value <= 7

    def blackjack(self, bet):
        """Plays a hand, and gives what the bank should gain by it."""
        self._deal()
        doubled, insured = set(), False
        while self.wait_for("DRAW or HOLD"):
            cards, legends = self.seen.cards, self.seen.legends
            assert "PLAYER" in legends
            key = "DEAL" if total(cards) < 17 else "KEY4"
            if "INSURANCE" in legends:
                key, insured = "KEY1", total(cards) < 21
                key = key if insured else "KEY4"
            elif "DOUBLE" in legends:
                assert total(cards) == 11
                key = "KEY3"
                doubled.add(cards[0])
            elif "SPLIT" in legends and not self.seen.text.startswith("SP"):
                assert rank(cards[0]) == rank(cards[1])
                key = "KEY2"
            self.met[key] += 1
            self.press(key)
        hands, dealer = self._hands_shown()
        natural = len(dealer) == 2 and total(dealer) == 21
        gain = sum(_outcome(hand, dealer, bet * (1 + (hand[0] in doubled)), len(hands)) for hand in hands)
        if insured:
            return max(gain, 0) if natural else gain - (bet + 1) // 2
        return gain

    def _hands_shown(self):
        split = {seen.text: seen.cards for seen in self.shown if seen.text.startswith("SP")}
        last = [seen.cards for seen in self.shown if "PLAYER" in seen.legends][-1]
        faces = [seen.cards for seen in self.shown if "DEALER" in seen.legends]
        dealer = dict.fromkeys(card for cards in faces for card in cards if card != COVERED)
        return list(split.values()) or [last], list(dealer)


def _outcome(hand, dealer, stake, hands):
    mine, half = total(hand), (stake + 1) // 2
    dealer_natural = len(dealer) == 2 and total(dealer) == 21
    if mine > 21:
        return -stake
    if (mine, len(hand), hands) == (21, 2, 1):
        return 0 if dealer_natural else stake + half
    if len(hand) == 3 and hard_total(hand) == 7:
        return 3 * stake
    if len(hand) == 5 and mine < 21:
        return half
    assert total(dealer) >= 17
    assert len(dealer) == 2 or total(dealer[:-1]) < 17
    theirs = 22 if dealer_natural else 0 if total(dealer) > 21 else total(dealer)
    return stake * ((mine > theirs) - (mine < theirs))
