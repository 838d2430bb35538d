"""Plays hands with chosen cards."""

from collections.abc import Mapping, Sequence

from segbench import Seat, pace
from segbench.cards import DECK, SUITS, all_different, hard_total

from ..reader import PLAYERS, SEATS
from .blackjack import DOUBLING_TOTALS
from .players import Players

_MOVES = {"H": "hit", "S": "stand", "D": "double"}
_SPARE = 9  # for a unit that draws more than was foreseen, so that no card comes twice


def _stack(seat: Seat, cards: Sequence[str], spare: int) -> None:
    seat.stack([*cards, *seat.random.sample([card for card in DECK if card not in cards], spare)])


def _in_rounds(hands: Sequence[Sequence[str]]) -> list[str]:
    return [card for cards in zip(*hands, strict=True) for card in cards]


def blackjack(
    seat: Seat, dealer: str, hands: Sequence[str], bets: Sequence[int], spare: int = _SPARE
) -> None:
    """Each hand is its ranks in order, and may end with moves, as in "5 6 K: D" for Double.

    By default he takes all his cards, tries a double where it would be too late or wrong, and stands.
    """
    players = Players(seat)
    ranks = [hand.partition(":")[0].split() for hand in (*hands, dealer)]
    in_order = [*_in_rounds([each[:2] for each in ranks]), *(rank for each in ranks for rank in each[2:])]
    players.start("blackjack")
    _stack(seat, all_different([rank + seat.random.choice(SUITS) for rank in in_order]), spare)
    moves = {player: iter(_moves_of(hand)) for player, hand in zip(players.solvent, hands, strict=False)}
    stakes = dict(zip(players.solvent, bets, strict=False))
    for screen in players.questions():
        if screen == "hitting":
            players.press(_MOVES[next(moves.get(players.asked, iter("")), "S")])
        else:
            players.enter(stakes.pop(players.asked, 1))


def _moves_of(hand: str) -> str:
    ranks, _, moves = hand.partition(":")
    cards = [rank + SUITS[0] for rank in ranks.split()]
    may_double = len(cards) == 2 and hard_total(cards) in DOUBLING_TOTALS
    return moves.strip() or "H" * (len(cards) - 2) + "D" * (not may_double)


def deal_poker(seat: Seat, game: str, hands: Mapping[str, Sequence[str]], later: Sequence[str] = ()) -> None:
    """Starts a hand. `hands` is by seat, and `later` has the first cards of the draw."""
    cards = all_different([*_in_rounds([hands[each] for each in SEATS if each in hands]), *later])
    seat.begin_hand()
    seat.begin(Players(seat).key(game))
    # A card that is burnt at the shuffle must not be one of these.
    seat.wait_until(lambda: seat["message"] == "ante" or seat.view.ready, pace.LONGEST_ANIMATION)
    _stack(seat, cards, _SPARE if game == "draw" else 0)
    seat.settle()


def showdown(seat: Seat, game: str, hands: Mapping[str, Sequence[str]]) -> None:
    players = Players(seat)
    players.be_flush(*(player for player in PLAYERS if player in hands))
    deal_poker(seat, game, hands)
    players.finish()
