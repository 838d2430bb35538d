"""One round of poker betting. The dealer's moves are judged for being legal, not for being wise."""

from collections.abc import Sequence

from segbench import Clauses
from segbench.devices.las_vegas.reader import DEALER, PLAYERS, SEATS
from segbench.devices.las_vegas.spec.keypads import Keypads
from segbench.devices.las_vegas.spec.reel import card_count, has_result
from segbench.devices.las_vegas.spec.table import LasVegasTable

MAX_BET = 99
MANY_RAISES = 5  # more than a house with a limit allows
_DEALERS_CLAUSES = {"bet": "dealer.bets", "call": "dealer.calls", "raise": "dealer.raises"}


def drop(table: LasVegasTable, seats: list[str], seat: str, clauses: Clauses) -> None:
    seats.remove(seat)
    table.rows.of[seat] = []
    table.expect_cards("drop.cards", seat)
    if seat != DEALER:
        table.expect_of(seat, "display.bets", bet=0)
    table.says(clauses, "drop", seat)
    table.sounds.append("knock")


class BettingRound:
    """`seats` are those still in the hand, and lose whoever drops."""

    def __init__(self, table: LasVegasTable, keypads: Keypads, seats: list[str]) -> None:
        self._table, self._keypads, self._script, self._seats = table, keypads, table.script, seats
        self._paid = dict.fromkeys(seats, 0)
        self._raises = 0

    def follow(self, order: Sequence[str], opening: Clauses) -> None:
        table, seats = self._table, self._seats
        waiting, why = list(order), opening
        while waiting and len(seats) > 1:
            seat, highest = waiting.pop(0), max(self._paid.values())
            self._script.require(why, "turn", seat, table.reel.coming["turn"])
            owed = highest - self._paid[seat]
            if seat == DEALER:
                self._follow_dealer(owed)
            else:
                self._follow_player(seat, owed)
            if self._paid[seat] > highest:
                waiting = seats[seats.index(seat) + 1 :] + seats[: seats.index(seat)]
            if len(seats) > 1:
                self._judge_whether_over(not waiting)
            why = "betting.order"
        table.expect("display.bets", **{f"{player}_bet": 0 for player in PLAYERS})

    def _judge_whether_over(self, due: bool) -> None:
        stretch = self._table.reel.stretch
        first, last = stretch[0], stretch[-1]
        dealt = any(card_count(last, seat) > card_count(first, seat) for seat in SEATS)
        over = dealt or last["message"] in ("ask_discard", "draws") or any(map(has_result, stretch))
        if over != due:
            clause = "betting.many-raises" if over and self._raises >= MANY_RAISES - 1 else "betting.round"
            self._script.derail(clause, f"the round of betting to {'end' if due else 'go on'}", at=last)
        self._script.credit("betting.round")

    def _follow_player(self, player: str, owed: int) -> None:
        table = self._table
        table.expect("betting.big-call" if owed > MAX_BET else "betting.to-call", amount=owed)
        table.expect_of(player, "display.bets", bet=0)
        table.says("betting.order", "ask_bet", player)
        extra = self._keypads.amount(player, may_drop=True)
        while extra and self._is_refused(player, owed, extra):
            extra = self._keypads.amount(player, may_drop=True)
        if extra is None:
            drop(table, self._seats, player, "drop.announced")
            return
        move, cost = _move(owed, extra), owed + extra
        clauses = [*self._limits_met(player, owed, extra), f"betting.{move}"]
        view = table.reel.coming
        if view["message"] in ("ask_bet", "get_lost") and view["turn"] == player:
            self._script.derail(clauses, f"the {move} of {player} to be taken, at a cost of {cost}", at=view)
        # These two are credited only for a refusal.
        earned = [name for name in clauses if name not in ("betting.maximum", "betting.get-lost")]
        if view["message"] in _DEALERS_CLAUSES or view["message"] == "check":
            self._script.require(earned, "message", move, view["message"])
        table.pay(earned, player, -cost)
        table.expect_of(player, "bet.shown" if move == "bet" else "display.bets", bet=cost)
        self._announce(player, owed, extra)

    def _limits_met(self, player: str, owed: int, extra: int) -> list[str]:
        wallet = self._table.wallet(player)
        met = {
            "betting.maximum": extra == MAX_BET,
            "betting.get-lost": extra and owed + extra == wallet,
            "hole.call": owed > max(wallet, 0),
            "betting.many-raises": owed and extra and self._raises >= MANY_RAISES - 1,
            "betting.big-call": owed + extra > MAX_BET,
        }
        return [clause for clause, is_met in met.items() if is_met]

    def _is_refused(self, player: str, owed: int, extra: int) -> bool:
        table = self._table
        if owed + extra > table.wallet(player):
            clause = "betting.both-limits" if extra > MAX_BET else "betting.get-lost"
            table.require_saying(clause, "get_lost", player)
            table.expect_of(player, "display.bets", bet=table.reel.coming[f"{player}_bet"] and extra)
            table.expect_of(player, "betting.get-lost", wallet=table.wallet(player))
            table.says(clause, "get_lost", player)
        elif extra > MAX_BET:
            clause = "betting.maximum"
        else:
            return False
        table.sounds.append("buzz")
        self._keypads.tries_again(clause, player)
        return True

    def _follow_dealer(self, owed: int) -> None:
        script, view = self._script, self._table.reel.coming
        move, amount = view["message"], view["amount"] or 0
        if move == "drop":
            drop(self._table, self._seats, DEALER, "drop.cards")
            return
        extra = amount if move in ("bet", "raise") else 0
        legal = move == _move(owed, extra) and extra <= MAX_BET and (move != "call" or amount == owed)
        clause = _DEALERS_CLAUSES.get(move, "dealer.checks")
        if not legal:
            script.derail(clause, f"a move open to a dealer who owes {owed}", at=view)
        script.credit(clause)
        self._announce(DEALER, owed, extra)

    def _announce(self, seat: str, owed: int, extra: int) -> None:
        table, cost = self._table, owed + extra
        self._paid[seat] += cost
        self._raises += bool(owed and extra)
        if cost:
            table.expect("betting.pot", pot=table.due["pot"] + cost)
            table.expect("betting.announced", amount=extra or owed)
        table.says("betting.announced" if cost else "betting.announced-too", _move(owed, extra), seat)
        table.sounds.append("chips" if cost else "knock")


def _move(owed: int, extra: int) -> str:
    if extra:
        return "raise" if owed else "bet"
    return "call" if owed else "check"
