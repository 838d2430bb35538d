"""One recorded evening at the Las Vegas table."""

from dataclasses import replace
from random import Random

from segbench.devices.las_vegas.spec.players import Players
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.spec.controls import Controls
from segbench.spec.event_assembler import EventAssembler, Observation
from segbench.spec.seat import Seat
from segbench.trace.events import Stacked
from segbench.validation.judging import Judging
from tests.harness.devices.tampering import showing

# A name, the game, the cards in the order of the deal, and the keys.
HANDS = (
    ("win and lose", "blackjack", "10S 9H 10D 9C 7S 8H", ". . . . $0 $1000 7 CLEAR $25 ~5 $10 . stand stand"),
    ("bust and push", "blackjack", "10S 9H 10D 6C 9S 6H 8D 2C", "$5 $8 double hit stand"),
    ("double and natural", "blackjack", "6S AH 10D 5C KS 6H 9D 7C", "$20 $30 double"),
    ("dealer's natural", "blackjack", "10S 9H AD 9C 7S KH", "$3 $4"),
    # The dealer drops only to a bet, so where the players bet no card is stacked beyond the first deal.
    ("stud5", "stud5", "2S 3H 4D KS 9H 5D KH 8C 6S 7D 2C 10C 4S JD QH", "VIEW"),
    ("stud7", "stud7", "2S 3H AD 4S 5H AC KS 9H AH 7D 2C 10C 8S JD QH 9S 6D 3C JC 10H 7H", ""),
    ("draw", "draw", "2S 3H 6D 4S 5H 7C KS 9H 8H 7D 2C 9C 8S JD 10S 2D 3D 4D 5D", "ENTER ENTER"),
    ("raises", "draw", "", "$100 $10 $5"),
    ("walkover", "draw", "", "DROP DROP"),
)


def record_evening(device, path):
    """Returns the trace, and the times between which each hand was played."""
    with Session.emulated(device, EmulatorOptions()) as session:
        session.record_to(path)
        judging = Judging(device)
        session.listen(judging)
        seat = Seat(Controls(session, judging.scoreboard), judging.monitor, Random(0))
        players, spans = Players(seat), {}
        seat.reset()
        players.do("VIEW 7 CLEAR ~9 ~0 ~0 ~ENTER ~1 $500")
        spans["wallets"] = 0, session.time
        for name, game, cards, steps in HANDS:
            seat.look(0.5)
            start = session.time - 0.01
            if cards:
                seat.stack(cards)
            players.start(game)
            players.do(steps)
            players.discard_and_finish("VIEW 1 CLEAR 2 ENTER 1 3 5")
            spans[name] = start, session.time
        seat.reset()
        players.do("VIEW $1 ENTER")
        seat.look(0.5)
        start = session.time - 0.01
        players.do("~draw draw $1 DROP")
        seat.look(0.5)
        spans["ruin"] = start, session.time
        return session.trace_so_far(), spans


def facts_of(device, trace):
    facts = []
    timeline = EventAssembler(Judging(device).monitor.setup, facts.append)
    for event in trace.events:
        timeline(event)
    return [fact for fact in facts if type(fact) is not Observation or fact.fields["screen"] != "redrawing"]


def dealing(swaps):
    """The unit plays as if it had dealt each key, but it is the value that was drawn and is shown."""

    def swap(row):
        return tuple(swaps.get(card, card) for card in row)

    def alter(fact):
        if type(fact) is Stacked and fact.value in swaps:
            return replace(fact, value=swaps[fact.value])
        return showing({}, p1=swap, p2=swap, dealer=swap)(fact)

    return alter
