"""One hand of stud or draw, from the ante to the pot."""

from segbench import Clauses
from segbench.cards import EMPTY, strength, two_card_kind
from segbench.devices.las_vegas.reader import DEALER
from segbench.devices.las_vegas.spec.betting import BettingRound, drop
from segbench.devices.las_vegas.spec.keypads import Keypads
from segbench.devices.las_vegas.spec.showdown import Showdown
from segbench.devices.las_vegas.spec.table import LasVegasTable
from segbench.devices.las_vegas.spec.tallies import FIRST_UP_CARDS

DOWN, UP = True, False
STREETS = {
    "stud5": ((DOWN, UP), (UP,), (UP,), (UP,)),
    "stud7": ((DOWN, DOWN, UP), (UP,), (UP,), (UP,), (DOWN,)),
}
DISCARD_KEYS, MAX_DISCARDS = tuple("12345"), 3


class Poker:
    def __init__(self, table: LasVegasTable, keypads: Keypads) -> None:
        self._table, self._keypads, self._script = table, keypads, table.script
        self._seats = [*table.players, DEALER]  # those who have not dropped
        self._order = self._seats.copy()  # of the latest round of betting
        self.reasons_to_go_on: Clauses = "ready.again"

    def follow(self) -> int:
        """Returns all that the players staked."""
        table, game = self._table, self._table.due["game"]
        before_the_ante = table.in_wallets
        for player in table.players:
            table.pay("ante.paid", player, -1)
        table.expect("ante.pot", pot=len(self._seats))
        table.expect("display.balloon", amount=1)
        table.says("ante.paid", "ante")
        table.sounds.append("chips")
        if game == "draw":
            self._play_draw()
        else:
            self._play_stud(game)
        staked = before_the_ante - table.in_wallets
        in_the_hole = [player for player in table.players if table.wallet(player) < 0]
        Showdown(table, [seat for seat in self._order if seat in self._seats]).follow()
        solvent = {player for player in table.players if table.wallet(player) > 0}
        if solvent and solvent <= set(in_the_hole):
            self.reasons_to_go_on = ("ready.again", "hole.rescued")
        return staked

    def _play_stud(self, game: str) -> None:
        table = self._table
        for street, cards in enumerate(STREETS[game]):
            for down in cards:
                for seat in self._seats:
                    card = table.deal(f"{game}.streets" if street else f"{game}.deal", seat, down=down)
                    card.is_sample = not street and not down
            if not street:
                first_two = [table.rows.up_cards(seat)[0] for seat in self._seats[:2]]
                self._script.count_hand(FIRST_UP_CARDS[game], two_card_kind(first_two))
            self._require_betting(f"{game}.streets" if street else f"{game}.deal")
            showing = {seat: strength(table.rows.up_cards(seat)) for seat in self._seats}
            best = [seat for seat in self._seats if showing[seat] == max(showing.values())]
            clause = "stud.later-opener" if street else "stud.opener"
            if (opener := table.reel.coming["turn"]) not in best:
                opener = best[0]
            elif len(best) > 1:
                self._script.observe("stud.equal-openers", "turn", best[0], opener)
            if not self._bet(opener, clause):
                return

    def _require_betting(self, clause: str) -> None:
        """Wrong cards would otherwise show only as the wrong seat opening."""
        view, rows = self._table.reel.coming, self._table.rows
        for seat in self._seats:
            if (view["message"], view["turn"]) != ("drop", seat):
                self._script.require(clause, seat, rows.due(seat, view[seat]), view[seat])
        self._script.require_that(clause, view["turn"] is not None, "a round of betting")

    def _bet(self, opener: str, clause: str) -> bool:
        """False if all but one have dropped."""
        first = self._seats.index(opener)
        self._order = self._seats[first:] + self._seats[:first]
        BettingRound(self._table, self._keypads, self._seats).follow(self._order, clause)
        return len(self._seats) > 1

    def _play_draw(self) -> None:
        for _ in DISCARD_KEYS:
            for seat in self._seats:
                self._table.deal("draw.deal", seat, down=True)
        if not self._bet(self._seats[0], "draw.opener"):
            return
        for seat in self._seats.copy():
            if seat == DEALER:
                self._dealer_discards()
            else:
                self._player_discards(seat)
            if len(self._seats) == 1:
                return
        self._bet(self._seats[0], "draw.opener")

    def _player_discards(self, player: str) -> None:
        table, keypads, row = self._table, self._keypads, self._table.rows.of[player]
        table.says("draw.turns", "ask_discard", player)
        while (key := keypads.answer(player, (*DISCARD_KEYS, "CLEAR", "ENTER", "DROP"))) != "ENTER":
            if key == "DROP":
                drop(table, self._seats, player, "drop.at-discard")
                return
            if key == "CLEAR":
                for card in row:
                    card.thrown_away = False
                table.expect_cards("draw.clear", player)
                keypads.asks_again("draw.clear")
            elif row[int(key) - 1].thrown_away:
                keypads.ignored("keys.no-job")
            else:
                row[int(key) - 1].thrown_away = True
                table.expect_cards("draw.keys", player)
                if len(table.rows.gaps(player)) == MAX_DISCARDS:
                    break
                keypads.asks_again("draw.enter")
        clause = {0: "draw.none", MAX_DISCARDS: "draw.three"}.get(len(table.rows.gaps(player)), "draw.enter")
        done = (table.reel.coming["message"], table.reel.coming["turn"]) != ("ask_discard", player)
        self._script.require_that(clause, done, f"the discards of {player} to be over")
        self._replace(player, clause)

    def _dealer_discards(self) -> None:
        table, view = self._table, self._table.reel.coming
        self._script.require("draw.turns", "turn", DEALER, view["turn"])
        table.require_saying("betting.announced-too", "draws", DEALER)
        for place, card in enumerate(table.rows.of[DEALER]):
            card.thrown_away = view[DEALER][place : place + 1] in ((), (EMPTY,))
        few = len(table.rows.gaps(DEALER)) <= MAX_DISCARDS
        self._script.require_that("draw.dealer", few, "three discards at most", str(view))
        self._replace(DEALER, "draw.dealer")

    def _replace(self, seat: str, clause: str) -> None:
        table, gaps = self._table, self._table.rows.gaps(seat)
        table.expect_cards(clause, seat)
        table.expect("betting.announced-too", amount=len(gaps))
        table.says("betting.announced-too", "draws", seat)
        table.sounds.append("knock")
        for place in gaps:
            table.deal("draw.replaced", seat, down=True, place=place)
