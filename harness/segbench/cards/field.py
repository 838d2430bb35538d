"""A row of cards as a field that a test can expect."""

from segbench.cards.deck import COVERED, EMPTY, parse_card
from segbench.observe.fields import Exact, words_of


class Cards(Exact):
    """Cards from left to right, with XX for a covered one and -- for a gap."""

    def _parse(self, value: object) -> tuple[str, ...]:
        words = [word.upper() for word in words_of(value)]
        return tuple(word if word in (COVERED, EMPTY) else parse_card(word) for word in words)
