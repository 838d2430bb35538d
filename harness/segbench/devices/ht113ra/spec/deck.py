"""Follows the deck from the cards that the rules say were dealt."""

from segbench.cards.deck import DECK
from segbench.cards.fairness import count_deal
from segbench.devices.ht113ra.spec.script import Account
from segbench.devices.ht113ra.spec.turn import Ht113raTurn, Ht113raView
from segbench.observe.fields import shown
from segbench.spec.scoreboard import Scoreboard

MIN_CARDS = 10


class Deck:
    def __init__(self, scoreboard: Scoreboard) -> None:
        self._scoreboard = scoreboard
        self._fair_cards: list[str] = []
        self.left: int | None = None
        self._seen: set[str] = set()
        self._on_table_at_refill: set[str] = set()
        self._restarted = self._stacked = self._whole = self._refilled = False

    def forget(self, *, restarted: bool = False) -> None:
        count_deal(self._scoreboard.tally, self._fair_cards)
        self.left, self._fair_cards, self._restarted = None, [], restarted
        self._seen, self._on_table_at_refill = set(), set()
        self._whole = self._refilled = False

    def follow(self, account: Account) -> None:
        turn = account.turn
        shuffles = turn.spells_of("shuffling")
        for spell in shuffles:
            self._check_display(spell)
            account.cues += ["shuffle", "speech_shuffle"]
            account.required |= {"shuffle", "speech_shuffle"}
        if account.opens_round:
            first = bool(shuffles) and not any(view.cards for view in turn.views if view.t < shuffles[0][0].t)
            self._open_round(turn, shuffles.pop(0)[0] if first else None)
        self._check_stacked(account)
        for card, table in account.draws:
            if self.left == 0:
                self._refill(turn, bool(shuffles and shuffles.pop(0)), table)
            self._take(card, turn, may_repeat=bool(shuffles))
        if shuffles:
            self._shuffled_elsewhere(turn, shuffles[-1])

    def _open_round(self, turn: Ht113raTurn, shuffle: Ht113raView | None) -> None:
        view, left = shuffle or turn.after, self.left
        seen = f"{'a' if shuffle else 'no'} shuffle with {left} cards left"
        if self._restarted:
            self._check("deck.first-shuffle", bool(shuffle), view, "a shuffle", "none")
        elif left is not None:
            due = left < MIN_CARDS
            clause = "deck.refill" if self._refilled else "deck.shuffle-due" if due else "deck.shuffle-early"
            self._check(clause, bool(shuffle) == due, view, "a shuffle" if due else "no shuffle", seen)
        self._restarted = False
        if shuffle:
            self._fill()

    def _fill(self) -> None:
        self.forget()
        self.left, self._stacked, self._whole = len(DECK), False, True

    def _shuffled_elsewhere(self, turn: Ht113raTurn, spell: list[Ht113raView]) -> None:
        if (left := self.left) is not None:
            seen = f"a shuffle with {left} or more cards left"
            clause = "deck.shuffle-early" if left >= MIN_CARDS else "deck.refill"
            self._check(clause, False, spell[0], "no shuffle", seen)
            if left < MIN_CARDS:
                self._scoreboard.passed("deck.shuffle-due")
        if turn.after.screen == "betting" and not any(
            view.cards for view in turn.views if view.t > spell[-1].t
        ):
            self._fill()
        else:
            self.forget()
            self._stacked |= bool(turn.stacked)

    def _refill(self, turn: Ht113raTurn, shuffled: bool, table: tuple[str | None, ...]) -> None:
        self.forget()
        if not shuffled:
            self._check("deck.no-repeat", False, turn.after, "a shuffle after 52 cards", "one more card")
            return
        self.left, self._refilled = len(DECK) - len(table), True
        self._on_table_at_refill = {card for card in table if card}
        if self._stacked:
            self._seen |= self._on_table_at_refill
        self._scoreboard.passed("deck.refill")

    def _take(self, card: str | None, turn: Ht113raTurn, *, may_repeat: bool) -> None:
        if card in self._seen and card in turn.stacked:
            return  # it had left the deck already
        if card and not turn.stacked and card in self._on_table_at_refill:
            self._check("deck.refill", False, turn.after, "a card that was not on the table", card)
        if card and not self._stacked and not may_repeat:
            self._check("deck.no-repeat", card not in self._seen, turn.after, "a new card", f"{card} again")
            if self._whole and self.left is not None:
                self._fair_cards.append(card)
        if card:
            self._seen.add(card)
        if self.left is not None:
            self.left -= 1

    def _check_stacked(self, account: Account) -> None:
        turn = account.turn
        if turn.stacked:
            self._stacked = True
            cards = tuple(card for card, _ in account.draws)
            if None not in cards:
                right = all(cards.count(card) >= turn.stacked.count(card) for card in turn.stacked)
                self._check("deck.as-drawn", right, turn.after, shown(tuple(turn.stacked)), shown(cards))

    def _check_display(self, spell: list[Ht113raView]) -> None:
        steps = [view.highlighted - view.held for view in spell]
        right = all(len(step) == 1 for step in steps) and len(set(steps)) == 5 - len(spell[0].held)
        seen = ", ".join(map(shown, steps))
        self._check("deck.shuffle-display", right, spell[-1], "places 1 to 5 highlighted one at a time", seen)

    def _check(self, clause: str, right: bool, view: Ht113raView, expected: str, seen: str) -> None:
        if right:
            self._scoreboard.passed(clause)
        else:
            self._scoreboard.violated(clause, view.finding(expected, seen))
