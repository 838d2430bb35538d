"""The rules of a round of Poker, with the BIG/SMALL game that may follow it."""

from collections.abc import Sequence

from segbench.cards.deck import COVERED, EMPTY
from segbench.cards.odds import FIVE_CARDS
from segbench.cards.poker import strength
from segbench.devices.ht113ra.spec.hands import (
    ACE,
    POKER_RATES,
    RANK,
    in_order_of_arrival,
    poker_class,
    runs_through_low_ace,
)
from segbench.devices.ht113ra.spec.money import MAX_MONEY, Purse
from segbench.devices.ht113ra.spec.script import Ht113raScript
from segbench.devices.ht113ra.spec.turn import PLACE_KEYS
from segbench.observe.fields import shown

SMALL, BIG, TAKE = "KEY2", "KEY4", "KEY5"
_BLACKJACK_LEGENDS = frozenset({"insurance", "split", "second_hand"})


class PokerRound:
    def __init__(self, script: Ht113raScript) -> None:
        self._script, self._purse = script, Purse(script, "Poker")
        self._dealt: list[str] = []

    def play(self) -> None:
        script = self._script
        cards = self._draw(*self._choose_holds(self._deal()))
        kind = poker_class(cards)
        why = [f"poker.{kind}", "poker.low-ace"] if runs_through_low_ace(cards) else [f"poker.{kind}"]
        winnings = POKER_RATES[kind] * self._purse.bet
        if not winnings:
            self._lose(why, required=True)
            return
        if script.other_reading("poker-returns-stake"):
            winnings += self._purse.bet
        script.cue("poker_won", "speech_win")
        script.permit("good_hand", "score")
        guesses = 0
        while self._wants_to_double(winnings, why, guesses):
            self._purse.stake_winnings("BIG/SMALL", winnings)
            right, why = self._guess()
            if not right:
                self._lose([*why, "guess.loses"], required=False)
                return
            script.require_screen(why, "won")
            script.cue("poker_won", "speech_win", required=False)
            script.permit("score")
            guesses += 1
            twice_bet = script.other_reading("guess-pays-twice-bet")
            winnings += 2 * self._purse.bet if twice_bet else winnings
            why = ["money.cap" if winnings > MAX_MONEY else "guess.pays"]
            winnings = min(winnings, MAX_MONEY)
        self._purse.pay(winnings)
        script.cue("score", "speech_money_drop")
        self._purse.close(["poker.take"])

    def _deal(self) -> tuple[str, ...]:
        script = self._script
        view = script.require_screen("poker.deal", "holding")
        cards = self._five_cards("poker.deal")
        self._purse.count_hand(FIVE_CARDS, strength(cards).name)
        script.require("poker.deal", "held:", frozenset(), view.held, flow=True)
        self._purse.check_in_round(self._purse.stake_clauses)
        self._take_new(cards, [])
        self._check_glass(cards)
        script.cue("good_hand" if POKER_RATES[poker_class(cards)] else "prompt")
        if runs_through_low_ace(cards):
            script.account.required -= {"good_hand", "prompt"}
            script.permit("good_hand")
        return cards

    def _choose_holds(self, cards: tuple[str, ...]) -> tuple[tuple[str, ...], frozenset[str]]:
        script, held = self._script, frozenset[str]()
        while True:
            if held or script.after.highlighted:
                script.observe("poker.highlight", "highlighted:", held, script.after.highlighted)
            script.require_dark({"double", "win"}, [script.after])
            key = script.next_key()
            if key == "DEAL":
                return cards, held
            if key not in PLACE_KEYS:
                script.require_no_effect(key, "keys.no-job")
                continue
            clause = "poker.release" if key[-1] in held else "poker.hold"
            held ^= {key[-1]}
            view = script.require_screen(clause, "holding")
            script.require(clause, "held:", held, view.held, flow=True)
            script.require("display.cards", "the hand", cards, view.hand("player"))
            self._purse.check_in_round([clause])
            self._check_glass(cards)

    def _draw(self, first: tuple[str, ...], held: frozenset[str]) -> tuple[str, ...]:
        script = self._script
        if script.after.screen == "holding":
            script.derail("poker.draw", "the hand drawn and settled", str(script.after), flow=True)
        cards = self._five_cards("poker.draw")
        kept = [card for place, card in zip("12345", first, strict=True) if place in held]
        may_repeat = script.turn.stacked or script.turn.spells_of("shuffling")
        for place, old, new in zip("12345", first, cards, strict=True):
            if (new != old) if place in held else (new == old and not may_repeat):
                expected = f"{old} {'kept' if place in held else 'replaced'}"
                script.derail("poker.draw", expected, shown(cards), flow=True)
        self._take_new([card for place, card in zip("12345", cards, strict=True) if place not in held], kept)
        self._check_glass(first, cards)
        for view in script.turn.views:
            if view.screen == "dealing" and not set(kept) <= set(view.cards) and view.cards:
                script.depart("poker.draw", f"{shown(tuple(kept))} left in place", str(view), view)
        return cards

    def _wants_to_double(self, winnings: int, why: list[str], guesses: int) -> bool:
        script = self._script
        view = script.require_screen(why, "won")
        script.require(why, f"on a bet of {self._purse.bet}, winnings of", winnings, view.win)
        script.credit("display.win")
        while True:
            script.observe_flashing("display.double-up", "double")
            key = script.next_key()
            if key == TAKE:
                return False
            if key not in ("KEY3", "KEY4"):
                script.require_no_effect(key, "keys.void-poker" if key in PLACE_KEYS else "keys.no-job")
            elif (key == "KEY4") == script.other_reading("double-up-on-key4"):
                script.require_screen("guess.again" if guesses else "guess.start", "guessing")
                script.require("guess.start", "winnings at stake of", winnings, script.after.win)
                return True
            else:
                script.require_no_effect(key, "keys.void-poker")

    def _guess(self) -> tuple[bool, list[str]]:
        script = self._script
        row = script.after.cards
        script.require("guess.start", "the fifth card", (COVERED,), row[4:])
        script.require(
            "guess.four-cards", "the cards", tuple(sorted(self._dealt[-4:])), tuple(sorted(row[:4]))
        )
        script.require_dark(_BLACKJACK_LEGENDS | {f"hold{place}" for place in "12345"}, [script.after])
        script.cue("prompt", required=False)
        script.drew(None, row[:4])
        script.account.required -= {"deal", "speech_deal"}  # it may count as dealt only when turned up
        drawing = script.account
        while (key := script.next_key()) not in (SMALL, BIG):
            script.require_no_effect(key, "keys.void-poker" if key in PLACE_KEYS else "keys.no-job")
        script.permit("deal", "speech_deal")
        why = ["guess.big" if key == BIG else "guess.small"]
        turned = [view.cards for view in script.turn.views if view.cards[4:] and view.cards[4] in RANK]
        if not turned:
            script.derail(why, "the fifth card turned up", str(script.after), flow=True)
        card = turned[0][4]
        script.require("display.cards", "the cards", (*row[:4], card), turned[-1], flow=True)
        drawing.draws[-1] = (card, row[:4])
        self._dealt.append(card)
        if RANK[card] == 7:
            return True, ["guess.seven"]
        if RANK[card] == ACE:
            return script.other_reading("ace-high-in-guess") == (key == BIG), ["guess.ace"]
        return (RANK[card] > 7) == (key == BIG), why

    def _lose(self, why: list[str], *, required: bool) -> None:
        script = self._script
        script.cue("poker_lost", "speech_lose", required=required)
        self._purse.close(why)
        results = tuple(spell[-1].result for spell in script.turn.spells_of("result"))
        script.observe(
            "display.win" if set(results) - {"lose"} else "display.results", "a result of", ("lose",), results
        )

    def _five_cards(self, clause: str) -> tuple[str, ...]:
        cards = self._script.turn.hand("player")
        if len(cards) != 5 or not all(card in RANK for card in cards):
            self._script.derail(clause, "five cards face up", shown(cards), flow=True)
        self._script.credit(clause)
        return cards

    def _take_new(self, cards: Sequence[str], kept: Sequence[str]) -> None:
        """In the order in which they appeared, which BIG/SMALL depends on."""
        table, order = list(kept), cards
        if not self._script.turn.stacked:  # a stacked card may be one that is on show already
            order = in_order_of_arrival(cards, [view.hand("player") for view in self._script.turn.views])
        for card in order:
            self._script.drew(card, table)
            table.append(card)
            self._dealt.append(card)

    def _check_glass(self, *rows: Sequence[str]) -> None:
        """Each place shows its own card, old or new, or none."""
        script = self._script
        views = [view for view in script.turn.views if view.showing]
        for view in views:
            if view.game != "poker":
                script.depart("game.select", "poker all through the round", str(view), view)
            elif view.cards and view.showing != "player":
                script.depart("display.legends", "the hand shown as the player's", str(view), view)
            for place, card in enumerate(view.cards):
                if card not in (EMPTY, COVERED) and all(card != row[place] for row in rows):
                    script.depart("display.cards", f"{rows[-1][place]} in place {place + 1}", card, view)
        script.credit("display.cards")
        script.require_dark(_BLACKJACK_LEGENDS, views)
