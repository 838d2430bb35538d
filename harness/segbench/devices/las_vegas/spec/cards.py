"""The cards of one hand, as far as the glass has shown them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from segbench import Turn
from segbench.cards import COVERED, EMPTY

from ..reader import SEATS
from .memory import Round

ANY_FACE = "??"


@dataclass
class Card:
    seat: str
    turn: Turn  # in which it was dealt
    down: bool
    face: str = ANY_FACE
    thrown_away: bool = False
    lingers: bool = False  # on the glass, though thrown away
    may_be_newer: bool = False  # it may have been replaced unseen
    is_sample: bool = False  # it would have been seen whatever it was


class Rows:
    def __init__(self) -> None:
        self.of: dict[str, list[Card]] = {seat: [] for seat in SEATS}
        self.dealt: list[Card] = []
        self.open: Collection[str] = ()  # the seats whose down cards are to be seen

    def add(self, card: Card, place: int) -> None:
        self.of[card.seat][place : place + 1] = [card]
        self.dealt.append(card)

    def faces(self, seat: str) -> list[str]:
        return [card.face for card in self.of[seat]]

    def up_cards(self, seat: str) -> list[str]:
        return [card.face for card in self.of[seat] if not card.down]

    def gaps(self, seat: str) -> list[int]:
        return [place for place, card in enumerate(self.of[seat]) if card.thrown_away]

    def due(self, seat: str, seen: Sequence[str]) -> tuple[str, ...]:
        """What the row must show. A card that is seen for the first time is taken as it comes."""
        places, is_open = [], seat in self.open
        for place, card in enumerate(self.of[seat]):
            is_gone = card.thrown_away and not card.lingers
            if is_gone or (card.down and not is_open):
                places.append(EMPTY if is_gone else COVERED)
                continue
            if card.face == ANY_FACE and place < len(seen) and seen[place] not in (COVERED, EMPTY):
                card.face = seen[place]
            places.append(card.face)
        while places and places[-1] == EMPTY:
            places.pop()
        return tuple(places)

    def judge_deck(self, script: Round) -> None:
        known = [card for card in self.dealt if card.face != ANY_FACE]
        script.dealt([card.face for card in known], [card.face for card in known if card.is_sample])
        stacked = [turn for turn in script.turns if turn.stacked]
        for turn in stacked:
            dealt = [ANY_FACE if card.may_be_newer else card.face for card in self.dealt if card.turn is turn]
            is_first_deal = turn is self.dealt[0].turn
            if (
                len(turn.stacked) > len(dealt) > 0
                and script.after["game"] == "blackjack"
                and not is_first_deal
            ):
                script.observe("deck.as-drawn", "cards drawn:", len(dealt), len(turn.stacked))
            if len(turn.stacked) != len(dealt):  # he may burn cards, and then the stack runs out early
                return
            if is_first_deal and len(stacked) == 1:
                del dealt[-1]
            if shown := Counter(face for face in dealt if face != ANY_FACE):
                strangers = tuple(shown - Counter(turn.stacked))
                script.observe("deck.as-drawn", "cards that were not drawn:", (), strangers)
