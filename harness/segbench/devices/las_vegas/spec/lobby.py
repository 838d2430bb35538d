"""What happens between hands: the title, the wallets, choosing a game, and going bankrupt."""

from segbench import Clauses, Script
from segbench.devices.las_vegas.reader import PLAYERS, SEATS
from segbench.devices.las_vegas.spec.blackjack import Blackjack
from segbench.devices.las_vegas.spec.keypads import DEALERS_CHOICE, DIGITS, GAME_OF_KEY, SAME_GAME, Keypads
from segbench.devices.las_vegas.spec.poker import Poker
from segbench.devices.las_vegas.spec.table import BARE, MAX_IN_A_WALLET, LasVegasTable
from segbench.devices.las_vegas.spec.tallies import TITLES

_NO_CARDS = dict.fromkeys(SEATS, ())


class Lobby:
    def __init__(self, script: Script[None]) -> None:
        self._script, self._table = script, LasVegasTable(script)
        self._keypads = Keypads(self._table)

    def follow(self) -> None:
        on_screen = {"title": self._at_title, "wallet": self._at_wallet, "choosing": self._at_ready}
        on_screen[self._script.before.screen](*self._keypads.any_key())
        self._keypads.close_turn()

    def _at_title(self, player: str, key: str) -> None:
        if key != "VIEW":
            self._keypads.ignored("keys.no-job")
            return
        self._table.expect("reset.wallets", p1_wallet=0, p2_wallet=0)
        self._table.expect("reset.dealer", face="level")
        self._table.says("reset.dealer", "ask_wallet", "both")

    def _at_wallet(self, player: str, key: str) -> None:
        table, keypads, awaited = self._table, self._keypads, self._script.before["turn"]
        if key not in (*DIGITS, "CLEAR", "ENTER"):
            keypads.ignored("keys.no-job")
        elif awaited not in (player, "both"):
            keypads.ignored("wallet.final")
        elif key == "ENTER" and awaited == "both":
            table.says("wallet.enter", "ask_wallet", "p2" if player == "p1" else "p1")
        elif key == "ENTER" and table.players:
            table.says("wallet.enter", "ask_ready")
        elif key == "ENTER":
            self._go_bankrupt("wallet.both-zero")
        elif (typed := 0 if key == "CLEAR" else 10 * table.wallet(player) + int(key)) > MAX_IN_A_WALLET:
            keypads.refused("wallet.five-digits")
        else:
            clause = "wallet.clear" if key == "CLEAR" and table.wallet(player) else "wallet.digits"
            table.expect_of(player, clause, wallet=typed)
            keypads.asks_again(clause)

    def _at_ready(self, player: str, key: str) -> None:
        table, keypads, last_game = self._table, self._keypads, self._script.before["game"]
        if player not in table.players:
            keypads.ignored("hole.out" if table.wallet(player) < 0 else "wallet.dead-keypad")
        elif key in GAME_OF_KEY:
            choice = "ready.choice" if player == "p1" else ("ready.either", "ready.choice")
            self._play(choice, GAME_OF_KEY[key])
        elif key == DEALERS_CHOICE:
            self._play("ready.dealers-choice", table.reel.coming["game"])
        elif key == SAME_GAME and last_game:
            self._play("ready.same-game", last_game)
        elif key == SAME_GAME:
            keypads.refused("ready.no-game-yet")
        else:
            keypads.ignored("keys.no-job")

    def _play(self, choice: Clauses, game: str | None) -> None:
        table, script = self._table, self._script
        started = script.turn.moved and game is not None
        script.require_that(choice, started, f"a game to start after {script.turn.key}")
        self._shuffle(choice, game)
        self._judge_who_plays()
        hand = Blackjack(table, self._keypads) if game == "blackjack" else Poker(table, self._keypads)
        before_the_hand = table.in_wallets
        staked = hand.follow()
        script.count_money(TITLES[table.due["game"]], staked, staked + table.in_wallets - before_the_hand)
        table.rows.judge_deck(script)
        table.expect("display.stays", **{name: table.due[name] for name in BARE})
        table.expect_cards("display.stays", *SEATS)
        if any(table.wallet(player) > 0 for player in PLAYERS):
            table.says(hand.reasons_to_go_on, "ask_ready")
        else:
            self._go_bankrupt("wallet.bankrupt")

    def _shuffle(self, choice: Clauses, game: str | None) -> None:
        table, script = self._table, self._script
        table.require_saying("deck.shuffle", "shuffle")
        script.observe_sound("deck.shuffle", "shuffle")
        table.sounds.append("shuffle")
        if table.due["game"] not in (None, game):
            table.expect("wallet.carried", p1_wallet=table.wallet("p1"), p2_wallet=table.wallet("p2"))
        table.expect(choice, game=game)
        table.expect("display.stays", **BARE)
        table.expect_cards("display.stays", *SEATS)
        table.says("deck.shuffle", "shuffle")

    def _judge_who_plays(self) -> None:
        table, turn = self._table, self._script.turn
        for player in PLAYERS:
            if player not in table.players:
                start = table.reel.stretch[0].t
                views = (view for view in turn.views if view.t > start)
                left_out = not any(view[player] or view["turn"] == player for view in views)
                clause = "hole.out" if table.wallet(player) < 0 else "wallet.alone"
                self._script.require_that(clause, left_out, f"a hand without {player}")

    def _go_bankrupt(self, clause: str) -> None:
        table, script = self._table, self._script
        table.says(clause, "bankrupt")
        table.sounds.append("bankrupt")
        table.require_saying(clause, "ask_wallet", "both")
        script.require_after(clause, p1_wallet=0, p2_wallet=0)
        script.require_after("display.stays", game=None, amount=None, **BARE, **_NO_CARDS)
