"""One hand of blackjack, from the bets to the last result."""

from collections.abc import Sequence

from segbench import Clauses, shown
from segbench.cards import blackjack_opening, hard_total, has_ace, is_natural, total
from segbench.devices.las_vegas.reader import DEALER, PLACES, PLAYERS
from segbench.devices.las_vegas.spec.clauses import DEALER_HITS_SOFT_17, NATURAL_PAYS_3_TO_2
from segbench.devices.las_vegas.spec.keypads import DOUBLE, HIT, STAND, Keypads
from segbench.devices.las_vegas.spec.table import FACE_AT, LasVegasTable
from segbench.devices.las_vegas.spec.tallies import FIRST_TWO_CARDS

MAX_BET, DOUBLING_TOTALS = 999, (9, 10, 11)


class Blackjack:
    reasons_to_go_on: Clauses = "ready.again"

    def __init__(self, table: LasVegasTable, keypads: Keypads) -> None:
        self._table, self._keypads, self._script = table, keypads, table.script
        self._stakes: dict[str, int] = {}
        self._doubled: set[str] = set()
        self._moves_on: Clauses = "blackjack.turns"  # why whoever had the turn has it no longer

    def follow(self) -> int:
        """Returns all that the players staked."""
        table = self._table
        for player in table.players:
            table.says("blackjack.bets", "ask_bet", player)
            self._take_bet(player)
        self._deal()
        hole = table.reel.face_at(DEALER, 0)
        over = self._script.after.screen != "hitting"
        if over and hole and is_natural([hole, *table.rows.up_cards(DEALER)]):
            table.turn_up("blackjack.peek", [DEALER])
            standing = table.players
        else:
            paid_early = [player for player in table.players if self._wins_early(player)]
            standing = [player for player in table.players if player not in paid_early and self._play(player)]
            self._play_dealer(standing)
        for player in standing:
            self._compare(player)
        table.shows_outcome()
        return sum(self._stakes.values())

    def _take_bet(self, player: str) -> None:
        table, keypads, wallet = self._table, self._keypads, self._table.wallet(player)
        while True:
            bet = keypads.amount(player) or 0
            room = {"minimum": bet - 1, "maximum": MAX_BET - bet, "within-wallet": wallet - bet}
            if not (broken := [f"blackjack.{limit}" for limit, left in room.items() if left < 0]):
                break
            keypads.tries_again(broken[0], player)
            self._script.observe_sound("blackjack.buzz", "buzz")
            table.sounds.append("buzz")
        just_within = [f"blackjack.{limit}" for limit, left in room.items() if not left]
        if self._script.after.screen == "betting" and self._script.after["turn"] == player:
            self._script.derail([*just_within, "blackjack.bets"], f"a bet of {bet} to be taken")
        self._stakes[player] = bet
        table.expect_of(player, "bet.shown", bet=bet)

    def _deal(self) -> None:
        table, script = self._table, self._script
        for second in (False, True):
            for seat in (*table.players, DEALER):
                down = seat == DEALER and not second
                table.deal("blackjack.deal", seat, down=down).is_sample = not down
        script.count_hand(FIRST_TWO_CARDS, blackjack_opening(table.rows.faces(table.players[0])))
        lamps = ("dealing_hand", "eyes_left", "eyes_right")
        still = tuple(lamp for lamp in lamps if len({lamp in view.lit for view in script.turn.views}) < 2)
        script.observe("blackjack.dealing", "not moving:", (), still)

    def _wins_early(self, player: str) -> bool:
        """A natural may be paid before its turn."""
        early = is_natural(self._table.rows.faces(player)) and self._table.reel.first_result(player)
        if early:
            self._pay_natural(player)
        return bool(early)

    def _play(self, player: str) -> bool:
        """True if the hand is left standing."""
        table, keypads = self._table, self._keypads
        if is_natural(table.rows.faces(player)):
            self._pay_natural(player)
            return False
        table.says(self._moves_on, "ask_hit", player)
        while (key := keypads.answer(player, (HIT, DOUBLE, STAND))) != STAND:
            if key == DOUBLE and not self._double(player):
                continue
            self._give_card("double.one-card" if key == DOUBLE else "blackjack.hit", player)
            cards = table.rows.faces(player)
            if total(cards) > 21:
                self._settle("blackjack.bust", player, "lose", counted=cards)
                self._moves_on = ("blackjack.turns", "blackjack.bust")
                return False
            if key == DOUBLE:
                self._moves_on = ("double.one-card", "blackjack.turns")
                break
            self._ask_again(player, cards)
        else:
            table.expect_cards("blackjack.stand", player)
            self._moves_on = ("blackjack.turns", "blackjack.stand")
        after = self._script.after
        done = (after.screen, after["turn"]) != ("hitting", player)
        clause = "double.one-card" if key == DOUBLE else "blackjack.stand"
        self._script.require_that(clause, done, f"the turn of {player} to end")
        return True

    def _give_card(self, clause: str, seat: str) -> None:
        is_long = len(self._table.rows.of[seat]) >= PLACES
        self._table.deal(("blackjack.long-hand", clause) if is_long else clause, seat)

    def _ask_again(self, player: str, cards: Sequence[str]) -> None:
        table, view = self._table, self._table.reel.first_result(player)
        # A unit that stands on 21 by itself may have reached a result, but it can lose only to a natural.
        lost = view and view[f"{player}_result"] == "lose"
        if lost and (hole := table.reel.face_at(DEALER, 0)):
            lost = not is_natural([hole, table.rows.faces(DEALER)[1]])
        self._require("blackjack.bust", cards, not lost, f"{player} still in with {total(cards)}")
        table.says("blackjack.plain-21" if total(cards) == 21 else "blackjack.hit", "ask_hit", player)

    def _double(self, player: str) -> bool:
        table, script, keypads = self._table, self._script, self._keypads
        cards, stake = table.rows.faces(player), 2 * self._stakes[player]
        if hard_total(cards) not in DOUBLING_TOTALS:
            keypads.refused("double.offer" if len(cards) == 2 else ("double.offer", "double.first-two"))
        elif len(cards) > 2:
            keypads.refused("double.first-two")
        elif stake > table.wallet(player):
            keypads.refused("double.wallet")
            script.observe_sound("double.wallet", "buzz")
        else:
            offer = ["double.offer", "double.soft"] if has_ace(cards) else ["double.offer"]
            if not script.turn.moved and stake == table.wallet(player):
                offer.insert(0, "double.wallet")
            script.require_that(offer, script.turn.moved, f"a double on {shown(tuple(cards))}")
            self._stakes[player] = stake
            self._doubled.add(player)
            table.expect_of(player, "double.stake", bet=stake)
            table.says("double.announced", "double", player)
            table.sounds.append("chips")
            return True
        return False

    def _play_dealer(self, standing: Sequence[str]) -> None:
        table, script = self._table, self._script
        script.require_that(self._moves_on, script.after.screen != "hitting", "the players' turns to end")
        table.turn_up("blackjack.reveal" if standing else "blackjack.none-standing", [DEALER])
        if is_natural(table.rows.faces(DEALER)):
            script.depart("blackjack.peek", "the dealer's natural to be shown at once")
        while standing:
            cards = table.rows.faces(DEALER)
            draws = total(cards) < 17
            clause = "blackjack.dealer-draws" if draws else "blackjack.dealer-stands"
            if total(cards) == 17 and hard_total(cards) < 17:
                draws, clause = script.other_reading(DEALER_HITS_SOFT_17.id), "blackjack.soft-17"
            drew = table.reel.face_at(DEALER, len(cards)) is not None
            expected = f"the dealer to {'draw' if draws else 'stand'} on {shown(tuple(cards))}"
            self._require(clause, () if clause == "blackjack.soft-17" else cards, drew == draws, expected)
            if not draws:
                return
            self._give_card("blackjack.dealer-draws", DEALER)

    def _compare(self, player: str) -> None:
        mine, his = self._table.rows.faces(player), self._table.rows.faces(DEALER)
        if is_natural(his) and is_natural(mine):
            self._settle("blackjack.two-naturals", player, "push")
        elif is_natural(his):
            self._settle("blackjack.dealer-natural", player, "lose")
        elif total(his) > 21:
            self._settle("blackjack.dealer-bust", player, "win", counted=his)
        else:
            result = "push" if total(mine) == total(his) else "win" if total(mine) > total(his) else "lose"
            self._settle(f"blackjack.{result}", player, result, counted=[*mine, *his])

    def _pay_natural(self, player: str) -> None:
        script, stake = self._script, self._stakes[player]
        if script.after["turn"] in PLAYERS and script.after["turn"] != player:
            paid = self._table.reel.first_result(player) is not None
            script.require_that("blackjack.peek", paid, f"the natural of {player} to be paid at once")
        generous = stake > 1 and script.other_reading(NATURAL_PAYS_3_TO_2.id)
        self._settle("blackjack.natural", player, "win", stake * 3 // 2 if generous else stake)

    def _settle(
        self, clause: str, player: str, result: str, prize: int = 0, counted: Sequence[str] = ()
    ) -> None:
        table, field = self._table, f"{player}_result"
        view = table.reel.first_result(player)
        self._require(clause, counted, view is not None and view[field] == result, f"{field} {result}")
        assert view
        table.expect_of(player, clause, result=result)
        paying = ("double.stake", clause) if player in self._doubled else clause
        table.pay(paying, player, (prize or self._stakes[player]) * {"win": 1, "push": 0, "lose": -1}[result])
        face_clause, face = FACE_AT[result]
        if not any(table.reel.first_result(other) is view for other in PLAYERS if other != player):
            self._script.observe(face_clause, f"at the result of {player}, face", face, view["face"])
        table.expect("display.stays", face=face)
        table.sounds.append(result)

    def _require(self, clause: str, counted: Sequence[str], right: bool, expected: str) -> None:
        values = ["blackjack.ace"] * has_ace(counted)
        values += ["blackjack.pictures"] * any(card[0] in "JQK" for card in counted)
        self._table.require_all([clause, *values], right, expected)
