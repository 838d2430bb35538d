"""The player's seat: looking at the glass and getting the unit from one screen to another."""

from collections.abc import Sequence
from random import Random

from segbench.cards.blackjack import POINTS, total
from segbench.devices.ht113ra.spec.hands import ACE, RANK
from segbench.devices.ht113ra.spec.money import MAX_BET
from segbench.devices.ht113ra.spec.monitor import Ht113raMonitor
from segbench.devices.ht113ra.spec.turn import BETWEEN_ROUNDS
from segbench.spec.controls import Controls, Stuck
from segbench.turns import seat as turns
from segbench.turns.turn import SLOWEST_FLASH_PHASE, SLOWEST_START

_MAX_MOVES = 30
_MAX_HANDS_TO_REACH = 200


class Ht113raSeat(turns.Seat):
    def __init__(self, controls: Controls, monitor: Ht113raMonitor, random: Random) -> None:
        super().__init__(controls, monitor, random)
        self._monitor = monitor

    @property
    def _patience(self) -> float:
        return 1 + SLOWEST_START if self.screen == "lcd_test" else super()._patience

    def begin(self, key: str) -> None:
        if key == "MUTE":  # it shows nothing to wait for
            self.tap(key)
        else:
            super().begin(key)

    def await_picture(self, at_most: float) -> None:
        self._controls.wait_for_picture(at_most)

    def change_batteries(self) -> str:
        if super().change_batteries() != "demo":
            self.look(SLOWEST_START + 1)
            raise Stuck("new batteries do not restart it")
        return self.screen

    def finish_round(self) -> None:
        for _ in range(_MAX_MOVES):
            screen = self.settle()
            if screen in BETWEEN_ROUNDS:
                return
            self.press({"move": "KEY4", "holding": "DEAL", "won": "KEY5", "guessing": "KEY2"}[screen])
        raise Stuck("the round never ends")

    def to_betting(self, game: str | None = None) -> None:
        self.finish_round()
        if self.screen == "demo" and self.press("DEAL") != "betting":
            raise Stuck("START does not start a game")
        if game and self["game"] != game:
            self.press("GAME")
            if self["game"] != game:
                raise Stuck(f"GAME does not select {game}")

    def set_bet(self, bet: int) -> None:
        """Or as near to it as the bank allows."""
        bet = min(bet, self["bank"] or MAX_BET)
        if self["figure"] != "bet":
            self.press("KEY5")
        for _ in range(MAX_BET):
            before = self["bet"]
            if before is None or before == bet:
                return
            self.press("KEY5" if before < bet else "KEY4")
            if self["bet"] is None or abs(self["bet"] - bet) >= abs(before - bet):
                return

    def play_a_hand(self) -> None:
        self.to_betting()
        self.deal()
        self.finish_round()

    def deal(self) -> str:
        self.begin_hand()
        before = self.state
        screen = self.press("DEAL")
        if self.state == before:
            raise Stuck("DEAL does not deal")
        if screen == "move":
            self._look_for_offers()
        return screen

    def _look_for_offers(self) -> None:
        """An offer that is missing counts only once a whole flash has gone by."""
        cards, dealer = self["player"], self["dealer"]
        if len(cards) == len(dealer) == 2 and all(card in RANK for card in (*cards, dealer[1])):
            likely = (POINTS[cards[0]] == POINTS[cards[1]]) + (total(cards) == 11) + (RANK[dealer[1]] == ACE)
            if len(self["offers"]) < likely:
                self.look(1.1 * SLOWEST_FLASH_PHASE)

    @property
    def hand(self) -> list[str]:
        """The Black Jack hand being played."""
        return [card for card in self["second_hand"] or self["player"] or () if card in RANK]

    def double_up(self) -> str:
        """Finds out, as a person would, which of the two keys that the datasheet names it is."""
        on_key4 = self._monitor.scoreboard.readings.settled.get("double-up-on-key4")
        for key in ("KEY4", "KEY3") if on_key4 else ("KEY3", "KEY4"):
            if self.screen == "won":
                self.press(key)
        return self.screen

    def reach(self, screen: str, offer: str | None = None) -> None:
        """Plays on, with whatever cards come, until the unit waits on that screen."""
        if screen == "demo":
            self.reset()
            return
        for _ in range(_MAX_HANDS_TO_REACH):
            self.to_betting(None if screen == "betting" else "blackjack" if screen == "move" else "poker")
            if screen == "betting":
                return
            self.deal()
            if screen in ("won", "guessing") and self.screen == "holding":
                self.hold(best_holds(self["player"]))
                if self.press("DEAL") == "won" and screen == "guessing" and self.double_up() == "won":
                    break
            if self.screen == screen and (offer is None or offer in self["offers"]):
                return
        raise Stuck(f"it never comes to the {screen} screen")

    def hold(self, places: Sequence[int]) -> None:
        self.press(*(f"KEY{place}" for place in places))

    def cards_left(self) -> int | None:
        self.to_betting()
        self.press("KEY1")  # a round is judged once a key has followed it
        return self._monitor.cards_left


def best_holds(cards: Sequence[str]) -> list[int]:
    """Places to keep, by a rough strategy: matching ranks, then most of a flush or a run, then high cards."""
    places = {place: card for place, card in enumerate(cards, 1) if card in RANK}
    ranks = [RANK[card] for card in places.values()]
    matched = [place for place, card in places.items() if ranks.count(RANK[card]) > 1]
    suited = max(([place for place in places if places[place][-1] == suit] for suit in "SHDC"), key=len)
    if len(suited) >= 4:
        return suited
    if matched:
        return matched
    run = max(
        ([place for place in places if 0 <= RANK[places[place]] - low < 5] for low in range(1, 10)), key=len
    )
    return run if len(run) >= 4 else [place for place in places if not ACE < RANK[places[place]] < 11]
