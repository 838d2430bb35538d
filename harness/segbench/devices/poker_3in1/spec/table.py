"""What following a hand takes in all three games: keys, stakes and cards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from segbench import Clauses, Script, View
from segbench.cards import COVERED, EMPTY, Strength, strength
from segbench.devices.poker_3in1.reader import ROWS
from segbench.devices.poker_3in1.spec.terms import BET, DEAL, HOLDEM, NEW_GAME, Game, House


@dataclass
class Memory:
    """What the rules carry from round to round. As it starts, nothing is known."""

    is_first_hand: bool = False
    last_dealer: str | None = None


def faces(row: Sequence[str]) -> list[str]:
    return [card for card in row if card not in (COVERED, EMPTY)]


def low_ace(*hands: Strength) -> list[str]:
    """The assumption that a comparison of these hands rests on, if it does."""
    return ["hands.low-ace"] if any(hand.values[-1] == 1 for hand in hands) else []


class Poker3in1Table:
    """`bank` and `pot` are what the rules make them; the glass is checked against them."""

    def __init__(self, script: Script[Memory], game: Game, house: House) -> None:
        self.script, self.game, self.house = script, game, house
        self.bank: int = script.before["bank"]
        self.pot = self.staked = 0
        self.views: list[View] = []  # of this turn, from the key's first effect
        self.undecided: list[View] = []  # those before any result

    @property
    def decided(self) -> View:
        """The first picture with a result, or else the last of the turn."""
        rest = self.views[len(self.undecided) :]
        return rest[0] if rest else self.script.after

    def next_key(self, *jobs: str, barred: Mapping[str, str] | None = None) -> str:
        """Passes over other keys, which must do nothing; `barred` gives the clause that says so."""
        script = self.script
        while (key := script.next_key()) not in jobs:
            if key == NEW_GAME:
                script.require_after("menu.return", screen="menu", game=HOLDEM.name)
                script.end_round()
            self.require_refusal((barred or {}).get(key, "keys.no-job"))
        old = script.before
        self.views = list(dropwhile(lambda view: view.state == old.state, script.turn.views))
        if old["result"]:  # of the last hand
            self.views = list(dropwhile(lambda view: view["result"], self.views))
        results = (place for place, view in enumerate(self.views) if view["result"])
        self.undecided = self.views[: next(results, None)]
        return key

    def require_refusal(self, clauses: Clauses) -> None:
        self.script.require_no_change(clauses)
        self.sounds("wrong_key")

    def sounds(self, effect: str) -> None:
        self.script.observe_sound("sound.effects", effect)

    def stake(self, clauses: Clauses, amount: int, matched: int = 0) -> None:
        """The amount goes from the bank to the pot, or back if it is negative, before any result."""
        self.bank -= amount
        self.staked += amount
        self.pot += amount + matched
        if self.views and not self.undecided:
            return  # the result came at once, so only the final bank can tell
        money = [(view["bank"], view["pot"]) for view in (self.script.before, *self.undecided)]
        if (self.bank, self.pot) not in (money[1:] or money):
            bank, pot = next((each for each in money if each != money[0]), money[0])
            self.script.derail(clauses, f"bank {self.bank}, pot {self.pot}", f"bank {bank}, pot {pot}")
        self.script.credit(clauses)
        if amount:
            self.sounds("chips")

    def ante_and_deal(self) -> None:
        """How a hand begins in the two games that have a BET key."""
        script, group = self.script, self.game.group
        self.next_key(BET, barred={DEAL: f"{group}.ante-first"})
        self.stake(f"{group}.ante", self.game.stake)
        script.require_after(f"{group}.ante", screen="deal", bank=self.bank, pot=self.pot)
        script.observe_flashing("display.deal", "deal")
        self.next_key(DEAL)
        self.require_choice(f"{group}.deal")
        self.sounds("deal")

    def require_choice(self, clauses: Clauses) -> None:
        self.script.require_after(clauses, screen="turn", game=self.game.name, bank=self.bank, pot=self.pot)

    def offers(self, *moves: str) -> None:
        self.script.observe("display.offers", "offers", frozenset(moves), self.script.after["offers"])

    def require_row(self, clauses: Clauses, view: View, row: str, up: int, down: int = 0) -> None:
        counts = len(faces(view[row])), view[row].count(COVERED)
        if counts != (up, down):
            self.script.derail(clauses, f"{row} with {up} cards face up and {down} face down", at=view)
        self.script.credit(clauses)

    def player_is_dealt_first(self, clause: str, other_row: str) -> None:
        whole = len(self.script.after["player"])
        for view in self.views:
            if view[other_row] and len(view["player"]) < whole:
                self.script.depart(clause, f"the player's {whole} cards before any other", at=view)
                return

    def require_cards_stay(self) -> None:
        """Checks, in a turn after the deal, that the cards already dealt have not changed."""
        earlier = self.script.before
        for view in (*self.undecided, self.decided) if self.decided["result"] else self.undecided:
            for row in ROWS:
                if view[row] != earlier[row] and not set(faces(earlier[row])) <= set(view[row]):
                    expected = f"{row} still with {' '.join(faces(earlier[row]))}"
                    self.script.derail("display.cards", expected, at=view)
            earlier = view
        self.script.credit("display.cards")

    def dealt(self, view: View, sample: Sequence[str]) -> None:
        cards = [card for row in ROWS for card in faces(view[row])]
        self.script.dealt(cards, sample)
        if len(set(cards)) < len(cards):  # as stacking may cause; no rule ranks such hands
            self.script.give_up()

    def shown_hand(self, side: str) -> Strength:
        view = self.decided
        hand = strength(faces(view[side] + view["board"]))
        name = hand.name.replace("two-pairs", "two-pair").replace("-", "_")
        self.script.observe("display.classes", f"{side}_class", name, view[f"{side}_class"])
        return hand
