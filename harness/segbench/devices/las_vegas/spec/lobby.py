"""What happens between hands: the title, the wallets, choosing a game, and going bankrupt."""

from dataclasses import replace

from segbench import Clauses

from ..reader import PLAYERS, SEATS
from .blackjack import Blackjack
from .keypads import DEALERS_CHOICE, DIGITS, GAME_OF_KEY, NO_JOB, SAME_GAME, Keypads
from .memory import Memory, Round
from .poker import Poker
from .table import BARE, MAX_IN_A_WALLET, MAX_IN_FOUR_DIGITS, LasVegasTable
from .tallies import TITLES

_NO_CARDS = dict.fromkeys(SEATS, ())


class Lobby:
    def __init__(self, script: Round) -> None:
        self._script, self._table = script, LasVegasTable(script)
        self._keypads = Keypads(self._table)

    def follow(self) -> None:
        on_screen = {"title": self._at_title, "wallet": self._at_wallet, "choosing": self._at_ready}
        on_screen[self._script.before.screen](*self._keypads.any_key())
        self._keypads.close_turn()

    def _at_title(self, player: str, key: str) -> None:
        table = self._table
        if key != "VIEW" and not table.takes("keys.no-job", "any_starts", self._script.turn.moved):
            self._keypads.ignored(NO_JOB)
            return
        table.expect("reset.wallets", p1_wallet=0, p2_wallet=0)
        table.expect("face.level", face="level")
        table.says("reset.dealer", "ask_wallet", self._first_asked())

    def _first_asked(self) -> str:
        in_turn = self._table.takes("wallet.together", "in_turn", self._script.after["turn"] == "p1")
        self._script.memory = Memory(in_turn, frozenset())
        return "p1" if in_turn else "both"

    def _at_wallet(self, player: str, key: str) -> None:
        if key not in (*DIGITS, "CLEAR", "ENTER"):
            self._keypads.ignored(NO_JOB)
        elif self._script.before["turn"] not in (player, "both"):
            self._keypads.ignored("wallet.final")
        elif key == "ENTER":
            self._confirm_wallet(player)
        else:
            self._type_wallet(player, key)

    def _confirm_wallet(self, player: str) -> None:
        table, script = self._table, self._script
        in_turn = player == "p1" and script.memory.p2_may_be_next and table.reel.is_saying("ask_wallet", "p2")
        if script.before["turn"] == "both" or table.takes("wallet.together", "in_turn", in_turn):
            table.says("wallet.enter", "ask_wallet", "p2" if player == "p1" else "p1")
            script.memory = replace(script.memory, p2_may_be_next=False)
        elif table.players:
            table.says("wallet.enter", "ask_ready")
        elif table.takes("wallet.both-zero", "asks_again", table.reel.coming["message"] == "ask_wallet"):
            self._ask_for_new_wallets("wallet.enter")
        else:
            self._go_bankrupt(("wallet.enter", "wallet.both-zero"))

    def _type_wallet(self, player: str, key: str) -> None:
        table, keypads, wallet = self._table, self._keypads, self._table.wallet(player)
        typed = 0 if key == "CLEAR" else 10 * wallet + int(key)
        if typed > MAX_IN_A_WALLET:
            if keypads.has_no_effect:
                keypads.refused("wallet.five-digits")
                return
            self._script.depart("wallet.five-digits", "a sixth digit to be refused")
            typed = self._script.after[f"{player}_wallet"]
        elif typed > MAX_IN_FOUR_DIGITS:
            # A unit that takes a fifth digit has no reason to stop winnings at four.
            always = None if keypads.has_no_effect else "wallet.steady"
            if table.takes("wallet.five-digits", "four", keypads.has_no_effect, always):
                keypads.refused("wallet.digits")
                return
        clause = "wallet.clear" if key == "CLEAR" and wallet else "wallet.digits"
        table.expect_of(player, clause, wallet=typed)
        keypads.asks_again(clause)

    def _at_ready(self, player: str, key: str) -> None:
        table, keypads, last_game = self._table, self._keypads, self._script.before["game"]
        starts = not keypads.has_no_effect
        if key == "ENTER" and table.takes("keys.no-job", "enter_repeats", starts):
            key = SAME_GAME
        is_a_choice = key in (*GAME_OF_KEY, DEALERS_CHOICE) or (key == SAME_GAME and last_game)
        if player not in table.players or (is_a_choice and not starts and self._stays_out(player)):
            keypads.ignored("hole.out" if table.wallet(player) else "wallet.dead-keypad")
        elif key in GAME_OF_KEY:
            choice = "ready.choice" if player == "p1" else ("ready.either", "ready.choice")
            self._play(choice, GAME_OF_KEY[key])
        elif key == DEALERS_CHOICE:
            self._play("ready.dealers-choice", table.reel.coming["game"])
        elif key != SAME_GAME:
            keypads.ignored(NO_JOB)
        elif last_game:
            self._play("ready.same-game", last_game)
        elif table.takes("ready.no-game-yet", "any_game", starts):
            self._play("ready.same-game", table.reel.coming["game"])
        else:
            keypads.refused(("keys.answer", "ready.no-game-yet"))

    def _stays_out(self, player: str) -> bool:
        """Ask only of a player who has money and seems to be out."""
        script = self._script
        was_in_the_hole = player in script.memory.may_have_been_in_the_hole
        return was_in_the_hole and script.alternative("hole.rescued", "stays_out")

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
        table.only_assume("display.stays", *BARE, *SEATS)
        solvent = [player for player in PLAYERS if table.wallet(player) > 0]
        if not solvent or (table.reel.coming["message"] == "bankrupt" and all(map(self._stays_out, solvent))):
            self._go_bankrupt("wallet.bankrupt")
            return
        table.says("ready.again", "ask_ready")

    def _shuffle(self, choice: Clauses, game: str | None) -> None:
        table = self._table
        table.require_saying("deck.shuffle", "shuffle")
        if game != "blackjack":
            self._keypads.must_sound("deck.shuffle", "shuffle")
        table.sounds.append("shuffle")
        if table.due["game"] not in (None, game):
            table.expect("wallet.carried", p1_wallet=table.wallet("p1"), p2_wallet=table.wallet("p2"))
        table.expect(choice, game=game)
        table.expect("display.stays", **BARE)
        table.only_assume("display.stays", *BARE, *SEATS)
        table.says("deck.shuffle", "shuffle")

    def _judge_who_plays(self) -> None:
        table, script = self._table, self._script
        for player in PLAYERS:
            has_a_part = any(turn.after[player] or turn.after["turn"] == player for turn in script.turns)
            if player not in table.players:
                clause = "hole.out" if table.wallet(player) < 0 else "wallet.alone"
                is_in = script.after[player] or script.after["turn"] == player
                script.require_that(clause, not is_in, f"a hand without {player}")
            elif not has_a_part and len(table.players) > 1 and self._stays_out(player):
                table.players.remove(player)

    def _go_bankrupt(self, clauses: Clauses) -> None:
        self._table.says(clauses, "bankrupt")
        self._table.sounds.append("bankrupt")
        self._ask_for_new_wallets(clauses)

    def _ask_for_new_wallets(self, clauses: Clauses) -> None:
        script = self._script
        self._table.require_saying(clauses, "ask_wallet", self._first_asked())
        script.require_after(clauses, p1_wallet=0, p2_wallet=0)
        for name, value in {"game": None, "amount": None, **BARE, **_NO_CARDS}.items():
            script.observe("display.stays", name, value, script.after[name])
