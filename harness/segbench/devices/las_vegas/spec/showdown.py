"""Who wins a hand of poker, and what the glass must then show."""

from collections.abc import Sequence

from segbench.cards import VALUE, Strength, strength
from segbench.cards.poker import ACE, JACK, KING, QUEEN
from segbench.devices.las_vegas.reader import DEALER, PLAYERS, SEATS
from segbench.devices.las_vegas.spec.clauses import ONE_WINNER_TAKES_TIE
from segbench.devices.las_vegas.spec.table import FACE_AT, LasVegasTable

_MANUALS_NAMES = {"pair": "one-pair", "two-pairs": "two-pair"}
_AROUND_THE_ACE = (JACK, QUEEN, KING, ACE, 2, 3, 4, 5)
_RUNS_THROUGH_THE_ACE = [set(_AROUND_THE_ACE[first : first + 5]) for first in range(4)]


def name_of(hand: Strength) -> str:
    return _MANUALS_NAMES.get(hand.name, hand.name)


def deciding_clause(winner: Strength, loser: Strength) -> str:
    name = name_of(winner)
    if winner.level != loser.level:
        return f"rank.{name}"
    if name == "two-pair" and winner.values[:2] == loser.values[:2]:
        return "equal.fifth-card"
    if name == "one-pair" and winner.values[0] == loser.values[0]:
        return "equal.side-cards"
    in_the_manual = name in ("full-house", "flush", "two-pair", "one-pair", "high-card")
    return f"equal.{name}" if in_the_manual else "equal.others"


class Showdown:
    """`seats` are those still in, in the order of the last round of betting."""

    def __init__(self, table: LasVegasTable, seats: Sequence[str]) -> None:
        self._table, self._script, self._seats = table, table.script, seats

    def follow(self) -> None:
        table = self._table
        if len(self._seats) == 1:
            table.expect_cards("drop.unseen", *self._seats)
            table.expect("drop.unseen", hand=None)
            ended = table.reel.first_result(self._seats[0]) is not None
            self._script.require_that("drop.last-wins", ended, f"a W for {self._seats[0]}")
            self._award(self._seats, "drop.last-wins", "drop.last-wins")
        else:
            table.turn_up("showdown.reveal", self._seats)
            self._show_hands()
        table.expect("display.stays", pot=table.due["pot"])
        table.shows_outcome()

    def _show_hands(self) -> None:
        table, script = self._table, self._script
        if any(len(set(cards)) < len(cards) for cards in map(table.rows.faces, self._seats)):
            table.rows.judge_deck(script)  # unless it was stacked, the deck is at fault
            script.give_up()  # a hand with a card twice has no rank
        hands = {seat: strength(table.rows.faces(seat)) for seat in self._seats}
        best = max(hands.values())
        winners = [seat for seat in self._seats if hands[seat] == best]
        marked = [seat for seat in self._seats if self._is_marked_winner(seat)]
        script.require_that("showdown.marks", bool(marked), "a W for the winner")
        for seat, hand in hands.items():
            if hand != best:
                clauses = self._clauses_for(deciding_clause(best, hand), winners[0], seat)
                table.require_all(clauses, seat not in marked, f"{winners[0]} to beat {seat}")
        naming = self._clauses_for("showdown.named", winners[0])
        if best.name == "royal-flush":
            naming.insert(0, "rank.royal-flush")
        table.expect(naming, hand=name_of(best).replace("-", "_"))
        if len(winners) == 1:
            self._award(winners, "showdown.marks", "showdown.pot")
            return
        if script.other_reading(ONE_WINNER_TAKES_TIE.id):
            script.require("showdown.tie", "winners:", 1, len(marked))
            script.observe("showdown.odd-dollars", "the pot to", winners[0], marked[0])
            winners = marked
        self._award(winners, "showdown.tie", "showdown.tie")

    def _is_marked_winner(self, seat: str) -> bool:
        view = self._table.reel.first_result(seat)
        return view is not None and view[f"{seat}_result"] == "win"

    def _clauses_for(self, rule: str, *seats: str) -> list[str]:
        hands = [self._table.rows.faces(seat) for seat in seats]
        if any(run <= {VALUE[card] for card in cards} for cards in hands for run in _RUNS_THROUGH_THE_ACE):
            return ["rank.low-ace"]
        late = any(len(cards) > 5 and strength(cards[:5]).level != strength(cards).level for cards in hands)
        return [rule, "stud7.best-five"] if late else [rule]

    def _award(self, winners: Sequence[str], marking: str, paying: str) -> None:
        table = self._table
        for seat in SEATS:
            if seat in winners:
                table.expect_of(seat, marking, result="win")
            elif seat in table.players:
                table.expect_of(seat, marking if seat in self._seats else "drop.loses", result="lose")
        for player, share in self._shares(winners).items():
            table.pay(paying, player, share)
        result = "win" if DEALER not in winners else "lose" if len(winners) == 1 else "push"
        clause, face = FACE_AT[result]
        table.expect("showdown.shared-face" if result == "push" else clause, face=face)
        table.sounds.append(result)

    def _shares(self, winners: Sequence[str]) -> dict[str, int]:
        """Any of those who split a pot may get the odd dollars, though we assume that the first does."""
        table = self._table
        share, odd = divmod(table.due["pot"], len(winners))
        shares = {player: share if player in winners else 0 for player in PLAYERS}
        if odd:
            end = table.reel.to_outcome[-1]
            over = {player: end[f"{player}_wallet"] - table.wallet(player) - share for player in PLAYERS}
            lucky = [player for player in PLAYERS if player in winners and over[player] == odd]
            taker = lucky[0] if lucky else DEALER if DEALER in winners else winners[0]
            self._script.observe("showdown.odd-dollars", "the odd dollars to", winners[0], taker)
            if taker != DEALER:
                shares[taker] += odd
        return shares
