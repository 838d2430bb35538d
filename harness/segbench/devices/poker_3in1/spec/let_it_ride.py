"""A hand of Let It Ride."""

from dataclasses import replace

from segbench.cards import THREE_CARDS, three_card_strength

from .bets import ante_and_deal
from .ranking import shown_hand
from .settlement import paid_out, settle
from .table import Poker3in1Table, faces
from .terms import ANTE, DEALER, PLAYER, PULL, RIDE

LOWEST_PAIR = 10
ODDS = {
    "pair": 1,
    "two-pairs": 2,
    "three-of-a-kind": 3,
    "straight": 5,
    "flush": 8,
    "full-house": 11,
    "four-of-a-kind": 50,
    "straight-flush": 200,
    "royal-flush": 1000,
}
_PLAYERS_CARDS = replace(THREE_CARDS, title="Let It Ride: the player's three cards")


def follow_let_it_ride(table: Poker3in1Table) -> None:
    script = table.script
    ante_and_deal(table)
    table.require_row("ride.deal", script.after, "player", up=3)
    table.require_row("ride.deal", script.after, "board", up=0, down=2)
    table.require_row("ride.deal", script.after, "dealer", up=0)
    if glimpse := next((view for view in table.views if faces(view["board"])), None):
        script.depart("ride.deal", "both community cards face down", at=glimpse)
    table.player_is_dealt_first("ride.deal", "board")
    script.count_hand(_PLAYERS_CARDS, three_card_strength(faces(script.after["player"])).name)

    _choose(table)
    table.require_choice("ride.first-card")
    table.require_row("ride.first-card", script.after, "board", up=1, down=1)
    _choose(table)
    table.require_row("ride.second-card", table.decided, "board", up=2)
    table.dealt(table.decided, sample=table.decided["player"] + table.decided["board"])
    _pay(table)


def _choose(table: Poker3in1Table) -> None:
    table.offers("pull", "ride")
    if table.next_key(PULL, RIDE) == PULL:
        table.stake("ride.pull", -ANTE)
    else:
        table.stake("ride.ride", 0)
        table.sounds("knock")
    table.require_cards_stay()


def _pay(table: Poker3in1Table) -> None:
    hand = shown_hand(table, PLAYER, lowest_pair=LOWEST_PAIR)
    name = "low-pair" if hand.name == "pair" and hand.values[0] < LOWEST_PAIR else hand.name
    clauses = [f"ride.{name}"]
    if name not in ODDS:
        settle(table, clauses, DEALER, 0)
        return
    returned = 1 + ODDS[name]
    if table.pot < table.game.stake:
        for_other_bets = paid_out(table) in (bets * ANTE * returned for bets in (1, 2, 3))
        clauses.insert(0 if for_other_bets else 1, "ride.each-bet")
    settle(table, clauses, PLAYER, table.pot * returned)
