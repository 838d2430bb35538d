"""Gets the unit from one screen to another."""

from collections.abc import Sequence

from segbench import Seat, Stuck, pace
from segbench.cards import POINTS, total

from .deck import MIN_CARDS, Deck
from .hands import ACE, RANK
from .money import MAX_BET
from .terms import BETWEEN_ROUNDS

_MAX_MOVES = 30
_MAX_HANDS_TO_REACH = 200


def change_batteries(seat: Seat) -> str:
    if seat.change_batteries() != "demo":
        raise Stuck("new batteries do not restart it")
    return seat.screen


def finish_round(seat: Seat) -> None:
    for _ in range(_MAX_MOVES):
        screen = seat.settle()
        if screen in BETWEEN_ROUNDS:
            return
        seat.press({"move": "KEY4", "holding": "DEAL", "won": "KEY5", "guessing": "KEY2"}[screen])
    raise Stuck("the round never ends")


def to_betting(seat: Seat, game: str | None = None) -> None:
    finish_round(seat)
    if seat.screen == "demo" and seat.press("DEAL") != "betting":
        raise Stuck("START does not start a game")
    if game and seat["game"] != game:
        seat.press("GAME")
        if seat["game"] != game:
            raise Stuck(f"GAME does not select {game}")


def set_bet(seat: Seat, bet: int) -> None:
    """Or as near to it as the bank allows."""
    bet = min(bet, seat["bank"] or MAX_BET)
    if seat["figure"] != "bet":
        seat.press("KEY5")
    for _ in range(MAX_BET):
        before = seat["bet"]
        if before is None or before == bet:
            return
        seat.press("KEY5" if before < bet else "KEY4")
        if seat["bet"] is None or abs(seat["bet"] - bet) >= abs(before - bet):
            return


def play_a_hand(seat: Seat) -> None:
    to_betting(seat)
    deal(seat)
    finish_round(seat)


def deal(seat: Seat) -> str:
    seat.begin_hand()
    before = seat.state
    screen = seat.press("DEAL")
    if seat.state == before:
        raise Stuck("DEAL does not deal")
    if screen == "move":
        _look_for_offers(seat)
    return screen


def _look_for_offers(seat: Seat) -> None:
    """An offer that is missing counts only once a whole flash has gone by."""
    cards, dealer = seat["player"], seat["dealer"]
    if len(cards) == len(dealer) == 2 and all(card in RANK for card in (*cards, dealer[1])):
        likely = (POINTS[cards[0]] == POINTS[cards[1]]) + (total(cards) == 11) + (RANK[dealer[1]] == ACE)
        seat.wait_until(lambda: len(seat["offers"]) >= likely, 1.05 * pace.LATEST_FLASH_PHASE)


def hand_in_play(seat: Seat) -> list[str]:
    """The Black Jack hand being played."""
    return [card for card in seat["second_hand"] or seat["player"] or () if card in RANK]


def double_up(seat: Seat) -> str:
    """Finds out, as a person would, which of the two keys that the datasheet names it is."""
    on_key4 = seat.follows_other("double-up-on-key4")
    for key in ("KEY4", "KEY3") if on_key4 else ("KEY3", "KEY4"):
        if seat.screen == "won":
            seat.press(key)
    return seat.screen


def reach(seat: Seat, screen: str, offer: str | None = None) -> None:
    """Plays on, with whatever cards come, until the unit waits on that screen."""
    if screen == "demo":
        seat.reset()
        return
    for _ in range(_MAX_HANDS_TO_REACH):
        to_betting(seat, None if screen == "betting" else "blackjack" if screen == "move" else "poker")
        if screen == "betting":
            return
        deal(seat)
        if screen in ("won", "guessing") and seat.screen == "holding":
            hold(seat, best_holds(seat["player"]))
            if seat.press("DEAL") == "won" and screen == "guessing" and double_up(seat) == "won":
                break
        if seat.screen == screen and (offer is None or offer in seat["offers"]):
            return
    raise Stuck(f"it never comes to the {screen} screen")


def hold(seat: Seat, places: Sequence[int]) -> None:
    seat.press(*(f"KEY{place}" for place in places))


def cards_left(seat: Seat) -> int | None:
    to_betting(seat)
    seat.press("KEY1")  # a round is judged once a key has followed it
    return seat.watch(Deck).left


def play_down_to(seat: Seat, left: int) -> None:
    """A poker hand takes from 5 to 10 cards, as the player likes."""
    for _ in range(_MAX_HANDS_TO_REACH):
        now = cards_left(seat)
        if now == left:
            return
        spare = (now if now and now >= MIN_CARDS else 52) - left
        to_betting(seat, "poker")
        deal(seat)
        taken = spare if 5 <= spare <= 10 else 5 if 10 < spare < 15 else 10
        hold(seat, range(1, 11 - taken))
    raise Stuck("its deck cannot be counted")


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
