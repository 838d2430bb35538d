"""The money of one round, in either game."""

from dataclasses import dataclass

from segbench import Odds

from .checks import Round, derail, may_hide_keys, require, require_dark, require_screen

MAX_MONEY = 999_999
MAX_BET = 100
OPENING_BANK = 2000
NOT_WHILE_BETTING = frozenset(
    {"win", "insurance", "split", "double", "draw_or_hold"}
    | {f"{legend}{place}" for legend in ("hold", "highlight") for place in "12345"}
)


@dataclass
class _Wager:
    game: str
    staked: int
    returned: int = 0


class Purse:
    """Takes the stake for the DEAL that the script has just read."""

    def __init__(self, script: Round, game: str) -> None:
        table = script.memory
        if may_hide_keys(script):
            table.bet = table.bet_at_game_over = None
        bet = bet_due(script) or _stake_seen(script)
        if table.bank is None or bet is None or bet > table.bank:
            script.give_up()
        self._script, self._opening = script, table.bank
        self._halves, self._capped, self._paid = 0, False, False
        self.bet, self.bank = bet, table.bank - bet
        self._lowest = self.bank
        self.stake_clauses = [table.bet_clause] if table.bet else ["money.running"]
        self._wagers = [_Wager(game, bet)]
        # A bet that we never saw placed can be worked out after some hands only, which would bias a tally.
        self._is_sample = bool(table.bet)
        table.bet, table.bet_clause, table.bet_at_game_over = bet, "bet.previous", None
        script.memory.account.opens_round = True
        script.memory.account.cue("speech_money_in")

    def count_hand(self, odds: Odds, kind: str) -> None:
        if self._is_sample:
            self._script.count_hand(odds, kind)

    def half_of(self, amount: int) -> int:
        self._halves += amount % 2
        return (amount + 1) // 2

    def stake(self, amount: int) -> None:
        self.bank -= amount
        self._lowest = min(self._lowest, self.bank)
        self._wagers[-1].staked += amount
        self._script.memory.account.cue("speech_money_in", required=False)

    def stake_winnings(self, game: str, winnings: int) -> None:
        """They go straight from one wager into the next, and not through the bank."""
        self._wagers[-1].returned += winnings
        self._wagers.append(_Wager(game, winnings))

    def pay(self, amount: int) -> None:
        paid = min(amount, MAX_MONEY - self.bank)
        self._paid = True
        self._capped |= paid < amount
        self.bank += paid
        self._wagers[-1].returned += paid

    def check_in_round(self, clauses: list[str]) -> None:
        """The datasheet does not say when money moves, only how much."""
        script, view = self._script, self._script.after
        if view["figure"] != "bank":
            return
        if view["bank"] != self.bank and (self._paid or view["bank"] == self._opening):
            script.observe("money.running", "the bank", self.bank, view["bank"])
        else:
            self._require_bank(clauses, view["bank"])
            script.credit("money.running")

    def close(self, clauses: list[str]) -> None:
        """The round is over, and `clauses` say why the bank should be what it is."""
        script, table = self._script, self._script.memory
        if self.bank == 0:
            self._end_the_game(clauses)
            return
        view = require_screen(script, clauses, "betting")
        require(script, "display.bank", "the readout showing the", "bank", view["figure"], flow=True)
        require(script, "game.select", "the game", script.turns[0].before["game"], view["game"], flow=True)
        self._require_bank(clauses, view["bank"])
        self._count_money()
        require_dark(script, NOT_WHILE_BETTING, [view])
        script.observe_flashing("display.dollar", "dollar")
        table.bank = self.bank

    def _end_the_game(self, clauses: list[str]) -> None:
        script, table, view = self._script, self._script.memory, self._script.after
        starts_anew = view.screen == "betting" and view["bank"] == OPENING_BANK
        if view.screen != "demo" and not (starts_anew and script.alternative("game.over", "new_game")):
            require_screen(script, clauses, "betting")
            self._require_bank(clauses, view["bank"])
            derail(script, "game.over", "the demo", str(view), flow=True)
        script.credit(clauses)
        self._count_money()
        table.account.cue("game_over")
        table.account.permit("speech_lose", *["start"] * starts_anew)
        table.account.restarts = True
        script.observe("game.over", "the game", "blackjack", view["game"])
        table.bank, table.bet, table.bet_clause, table.bet_at_game_over = None, 1, "bet.preset", self.bet

    def _count_money(self) -> None:
        """Adds to the soak's totals, but only once the glass has confirmed the sums."""
        if self._is_sample:
            for wager in self._wagers:
                self._script.count_money(wager.game, wager.staked, wager.returned)

    def _may_have_staked_more(self) -> bool:
        script = self._script
        banks = (view["bank"] for view in script.turn.views if view["showing"] and view["bank"] is not None)
        return script.after.screen != "betting" or any(bank < self._lowest for bank in banks)

    def _require_bank(self, clauses: list[str], seen: int | None) -> None:
        if seen != self.bank and may_hide_keys(self._script) and self._may_have_staked_more():
            self._script.give_up()
        if self._halves and seen is not None and abs(seen - self.bank) <= self._halves:
            clauses = ["money.rounding", *clauses]
        if self._capped:
            clauses = ["money.cap", *clauses]
        what = f"from {self._opening} with a bet of {self.bet}, a bank of"
        require(self._script, clauses, what, self.bank, seen)


def bet_due(script: Round) -> int | None:
    """What DEAL would play for. It is more than the bank only on a unit that then refuses to deal."""
    table = script.memory
    bet = table.bet
    if table.bet_at_game_over not in (None, bet) and script.alternative("game.over", "keeps_bet"):
        bet = table.bet_at_game_over
    if bet and table.bank and bet > table.bank and not script.alternative("bet.within-bank", "stays"):
        return 1 if script.alternative("bet.within-bank", "falls_to_1") else table.bank
    return bet


def _stake_seen(script: Round) -> int | None:
    """For a bet that we never saw placed: how far the bank had fallen once the cards were out."""
    bank, view = script.memory.bank, script.after
    if bank is None or view["bank"] is None or view.screen not in ("move", "holding"):
        return None
    if may_hide_keys(script) and {each["bank"] for each in script.turn.views} - {bank, view["bank"]}:
        return None  # a side bet has been placed too
    return bank - view["bank"] if 1 <= bank - view["bank"] <= MAX_BET else None
