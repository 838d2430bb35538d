"""Ranges of poker hands, which need stacking. None holds an expected result."""

import re
from collections.abc import Sequence
from itertools import combinations, permutations
from random import Random

from segbench import Search, Seat, Sweep
from segbench.cards import DECK, FIVE_CARD_SHAPES, RANKS, SUITS, VALUE, dealt_as

from ..reader import DEALER, PLAYERS, SEATS
from . import rivals
from .players import AMPLE, ENOUGH, POKER, STUDS, WALLET_EDGES, Players
from .rivals import KINDS, TIE_BREAKS, Hand, junk, padded, rival_of
from .stacked import deal_poker, showdown

_BY_VALUE = (*RANKS[1:], RANKS[0])
# Seven cards that hold more than one hand. A figure is a rank, counted from any, and a letter a suit.
_SEVENS = {
    "three pairs": "0a 0b 3c 3d 7a 7c 9b",
    "three pairs, close": "0a 0b 2c 2d 3a 3c 1b",
    "two threes": "0a 0b 0c 5a 5b 5d 8c",
    "three and two pairs": "0a 0b 0c 4a 4d 9b 9d",
    "four and a pair": "0a 0b 0c 0d 3a 3b 7c",
    "four and three": "0a 0b 0c 0d 6a 6b 6c",
    "a run of six": "0a 1b 2c 3d 4a 5b 8c",
    "a run with a three": "0a 1b 2c 2d 2a 3b 4c",
    "a run after a gap": "0a 1b 3c 4d 5a 6b 7c",
    "two short runs": "0a 1b 2c 3d 5a 6b 7c",
    "a flush of six or seven": "0a 2a 4a 5a 7a 9a 8?",
    "a flush with a three": "0a 2a 4a 7a 9a 4b 4c",
    "a run and a flush apart": "0a 1a 2b 3a 4a 7a 9c",
    "a straight flush below a straight": "0a 1a 2a 3a 4a 5b 7a",
}
_TWO_GROUPS = re.compile(r"(\w+)( \1)+ (\w+) \3\b")
# The tie-breaks have full houses and two pairs of each rank, so a third of them will do here.
_SHAPES = [shape for at, shape in enumerate(FIVE_CARD_SHAPES) if at % 3 == 0 or not _TWO_GROUPS.match(shape)]
TIED = (PLAYERS, ("p1", DEALER), ("p2", DEALER), SEATS)
_CAN_TIE = ("high-card", "pair", "two-pairs", "straight", "flush", "straight-flush", "royal-flush")


def _meet(seat: Seat, game: str, hands: Sequence[Hand], seats: Sequence[str] = ()) -> None:
    """By default in any seats. Hands are shuffled alike, so that close ones show close up cards too."""
    random, dealt = seat.random, list(hands)
    if len(seats) > len(dealt):
        dealt.append(junk(random, [card for hand in dealt for card in hand]))
    for place, hand in enumerate(dealt):
        if game == "stud7" and len(hand) == 5:
            dealt[place] = padded(random, hand, [card for each in dealt for card in each])
    order = random.sample(range(len(dealt[0])), len(dealt[0]))
    seats = seats or random.sample([Players(seat).loner(), DEALER], 2)
    showdown(seat, game, {each: [hand[at] for at in order] for each, hand in zip(seats, dealt, strict=True)})


def winning_shape(seat: Seat, shape: str) -> None:
    hand = dealt_as(seat.random, shape)
    _meet(seat, "stud5", [hand, rival_of(seat.random, hand, -1)])


def tie_break(seat: Seat, step: tuple[str, int, int]) -> None:
    """Low cards leave no room below them for two that do not count."""
    hands = rivals.duel(seat.random, *step)
    has_room = min(VALUE[card] for hand in hands for card in hand) > 3
    _meet(seat, seat.random.choice(STUDS) if has_room else "stud5", hands)


def two_kinds(seat: Seat, kinds: tuple[str, str]) -> None:
    _meet(seat, "stud5", rivals.extremes(seat.random, *reversed(kinds)))


def _places(seat: Seat, game: str, seats: Sequence[str], close: int) -> None:
    """The best hand, the next and the worst, of which so many are of one kind."""
    best, second = rivals.duel(seat.random, *seat.random.choice(TIE_BREAKS))
    third = rival_of(seat.random, second, -1, best) if close == 3 else junk(seat.random, [*best, *second])
    _meet(seat, game, [best, second, third], seats)


def _seven(seat: Seat, cards: str, first: str) -> None:
    random, start = seat.random, RANKS.index(first)
    suits = dict(zip("abcd", random.sample(SUITS, len(SUITS)), strict=True))
    suits["?"] = suits[random.choice("ab")]
    hand = [
        RANKS[(start + int(step)) % len(RANKS)] + suits[suit]
        for step, suit in map(tuple, _SEVENS[cards].split())
    ]
    _meet(seat, "stud7", [hand, rival_of(random, hand, random.choice((-1, -1, -1, 0)))])


def _tied_hands(random: Random, kind: str, seats: Sequence[str]) -> list[Hand]:
    hands = [rivals.some_hand(random, kind)]
    while len(hands) < len(seats):
        hands.append(rival_of(random, hands[0], 0, [card for hand in hands for card in hand]))
    return hands


def tie(seat: Seat, seats: Sequence[str], kind: str) -> None:
    others = [each for each in SEATS if each not in seats]
    _meet(seat, seat.random.choice(STUDS), _tied_hands(seat.random, kind, seats), [*seats, *others])


def _suits(seat: Seat, suits: tuple[str, str]) -> None:
    ranks = [
        card[:-1] for card in rivals.some_hand(seat.random, seat.random.choice(("flush", "royal-flush")))
    ]
    _meet(seat, "stud5", [[rank + suit for rank in ranks] for suit in suits], ["p1", DEALER])


def _at_draw(seat: Seat, best: Sequence[str]) -> None:
    """Those seats get equal straights, which no dealer would break up."""
    hands = dict(zip(best, _tied_hands(seat.random, "straight", best), strict=True))
    for each in (*Players(seat).solvent, DEALER):
        hands.setdefault(each, junk(seat.random, [card for hand in hands.values() for card in hand]))
    deal_poker(seat, "draw", hands)


def _shared_pot(seat: Seat, seats: Sequence[str], bets: tuple[int, int]) -> None:
    """`bets` is a sum, and how many times it is bet or raised."""
    players, (bet, times) = Players(seat), bets
    players.be_flush(enough=max(ENOUGH, (times + 2) * bet))
    _at_draw(seat, seats)
    players.go_on(f"${bet} " * times)


def _whole_pot(seat: Seat, winner: str, raises: int, other: str) -> None:
    """The dealer has nothing, and so should leave the players to raise each other."""
    players = Players(seat)
    players.be_flush(enough=max(ENOUGH, (raises + 2) * 99))
    _at_draw(seat, [winner])
    players.take_steps("$99 " * raises)
    if other == "drops" and players.stay_in_until(screen="betting", turn=PLAYERS[winner == "p1"]):
        players.press("DROP")
    players.finish()


def with_wallets(seat: Seat, wallet: int, winner: str) -> None:
    players = Players(seat)
    players.sit_down(wallet, wallet)
    _at_draw(seat, [winner])
    players.go_on(f"${min(7, wallet - 1)}")
    players.go_on_if_anyone_is_out()


def _hole(seat: Seat, player: str, call: tuple[int, int], end: str) -> None:
    """`call` is the wallet that he sits down with, and the other's bet in each round."""
    players, (wallet, bet), other = Players(seat), call, PLAYERS[player == "p1"]
    players.sit_down(*(wallet if each == player else bet * 2 + 1 for each in PLAYERS))
    _at_draw(seat, {"wins": [player], "ties": [player, DEALER], "loses": [other]}.get(end, [DEALER]))
    for screen in players.questions():
        asked = players.asked
        if screen == "betting" and (asked, bool(seat["amount"])) in ((other, False), (player, True)):
            # The other bets, and he tries a raise if he cannot cover it.
            players.try_amounts(asked, [bet] if asked == other else [1] * (players.wallet <= seat["amount"]))
            if not players.is_asked(asked, screen):
                continue
        if (asked, screen, end) == (player, "betting", "drops") and seat[f"{player}_wallet"] <= 0:
            players.press("DROP")
        else:
            players.stay_in()
    players.go_on_if_anyone_is_out()


def _opener(seat: Seat, game: str, high: str, best: Sequence[str]) -> None:
    """The others show the next card down, and have the better down cards."""
    players, low = Players(seat), _BY_VALUE[_BY_VALUE.index(high) - 1]
    suits, downs = seat.random.sample(SUITS, len(SEATS)), 1 + (game == "stud7")
    ups = {each: (high if each in best else low) + suit for each, suit in zip(SEATS, suits, strict=True)}
    free = [card for card in DECK if card not in ups.values()]
    rest = iter(sorted(seat.random.sample(free, 18), key=lambda card: _BY_VALUE.index(card[:-1])))
    hands = {
        each: [next(rest) for _ in range(6)] for each in sorted(SEATS, key=lambda each: each not in best)
    }
    players.be_flush()
    deal_poker(seat, game, {each: [*hands[each][:downs], ups[each], *hands[each][downs:]] for each in SEATS})
    players.go_on("DROP DROP")


def _short_deck(seat: Seat, game: str, first: str, step: int) -> None:
    """With few ranks, the up cards make pairs and threes, and are often equal."""
    size, start = 7 if game == "stud7" else 5, RANKS.index(first)
    deck = [RANKS[(start + step * at) % len(RANKS)] + suit for at in range(size - 1) for suit in SUITS]
    cards = seat.random.sample(deck, len(deck))
    showdown(seat, game, {each: cards[at * size :][:size] for at, each in enumerate(SEATS)})


def _drawn_to(seat: Seat, kind: str, places: str) -> None:
    """The hand is made only by the new cards."""
    players, hand = Players(seat), rivals.some_hand(seat.random, kind)
    player, thrown = players.loner(), junk(seat.random, hand)
    first = [thrown[at] if str(at + 1) in places else card for at, card in enumerate(hand)]
    players.be_flush(player)
    hands = {player: first, DEALER: junk(seat.random, [*hand, *thrown])}
    deal_poker(seat, "draw", hands, [card for card in hand if card not in first])
    players.discard_and_finish(f"VIEW {' '.join(places)} ENTER")


def _any_hand(
    seat: Seat, game: str, shape: str, seats: Sequence[str], by: int, wallet: int, bet: int
) -> None:
    players, random = Players(seat), seat.random
    hands = [
        hand := dealt_as(random, shape),
        rival := rival_of(random, hand, by),
        junk(random, [*hand, *rival]),
    ]
    for place in range(len(hands) * (game == "stud7")):
        hands[place] = padded(random, hands[place], [card for each in hands for card in each])
    players.sit_down(*random.sample((wallet, AMPLE), 2))
    deal_poker(seat, game, dict(zip(seats, hands, strict=True)))
    players.go_on(f"${bet}")


POKER_SWEEPS = (
    Sweep("each shape of five cards", winning_shape, "stacking", shape=_SHAPES),
    Sweep("each step of each tie-break", tie_break, "stacking", step=TIE_BREAKS),
    Sweep("each kind against each", two_kinds, "stacking", kinds=list(combinations(KINDS, 2))),
    Sweep(
        "the order of three hands",
        _places,
        "stacking",
        game=POKER,
        seats=list(permutations(SEATS)),
        close=(2, 3),
    ),
    Sweep("seven cards", _seven, "stacking", cards=list(_SEVENS), first=RANKS),
    Sweep("ties", tie, "stacking", seats=TIED, kind=_CAN_TIE),
    Sweep("suits", _suits, "stacking", suits=list(permutations(SUITS, 2))),
    Sweep(
        "shared pots",
        _shared_pot,
        "stacking",
        seats=TIED,
        bets=((0, 0), (1, 1), (2, 1), (9, 1), (33, 1), (50, 2), (99, 4), (98, 36)),
    ),
    Sweep("whole pots", _whole_pot, "stacking", winner=PLAYERS, raises=(2, 7, 53), other=("drops", "calls")),
    Sweep("wallets in poker", with_wallets, "stacking", wallet=WALLET_EDGES, winner=PLAYERS),
    Sweep(
        "the hole",
        _hole,
        "stacking",
        player=PLAYERS,
        call=((1, 1), (3, 1), (11, 10), (11, 11), (2, 99)),
        end=("wins", "ties", "loses", "drops", "both lose"),
    ),
    Sweep(
        "the first up card",
        _opener,
        "stacking",
        game=STUDS,
        high=_BY_VALUE[1:],
        best=(*((each,) for each in SEATS), ("p2", DEALER)),
    ),
    Sweep("later up cards", _short_deck, "stacking", game=STUDS, first=RANKS, step=(1, 3)),
    Sweep("hands made at the draw", _drawn_to, "stacking", kind=KINDS, places=("1", "45", "235")),
    Search(
        "any hand of poker",
        _any_hand,
        "stacking",
        game=POKER,
        shape=FIVE_CARD_SHAPES,
        seats=list(permutations(SEATS)),
        by=(-1, 0, 1),
        wallet=sorted({*range(1, 220), *WALLET_EDGES}),
        bet=range(101),
    ),
)
