"""The cards and moves that the emulator is given, of which the latest are still guesses."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from segbench.cards.deck import DECK, RANKS

_MAX_OPEN = 40  # draws ago; a card that is still unseen by then never will be seen
_RECENT = 20
# Low cards first, since a covered ace or ten can end a hand before it is seen.
_STAND_INS = sorted(DECK, key=lambda card: (RANKS.index(card[:-1]) - 1) % 13)


class Deal:
    """The cards and moves that the search has chosen so far.

    A card that the unit has not shown yet has a stand-in, which no other card on the table equals.
    """

    def __init__(self) -> None:
        self.cards: list[str] = []
        self.open: set[int] = set()
        self.moves: list[int] = []  # each an index into the values of its choice
        self._widths: dict[int, int] = {}
        self.on_show: Collection[str] = ()
        self.is_finished = False  # once it is, any further card or move is left to the firmware

    def card(self, number: int) -> str | None:
        if number >= len(self.cards):
            if self.is_finished:
                return None
            self.cards.append(self._stand_ins()[0])
            self.open.add(number)
        return self.cards[number]

    def choice(self, number: int, values: Sequence[int]) -> int | None:
        if number >= len(self.moves):
            if self.is_finished:
                return None
            self.moves.append(0)
        self._widths[number] = len(values)
        return values[self.moves[number] % len(values)]

    def open_cards(self) -> dict[int, str]:
        return {draw: self.cards[draw] for draw in self.open}

    def draw_of(self, card: str, drawn: int) -> int | None:
        """Which of the first `drawn` draws, of those still open, gave this card."""
        return max((draw for draw in self.open if draw < drawn and self.cards[draw] == card), default=None)

    def assign(self, cards: Mapping[int, str]) -> None:
        for draw, card in cards.items():
            self.cards[draw] = card
        for draw in sorted(self.open.difference(cards)):
            if self.cards[draw] in cards.values():
                self.cards[draw] = self._stand_ins()[0]

    def other_stand_ins(self, draw: int) -> Iterator[str]:
        by_rank = {card[:-1]: card for card in reversed(self._stand_ins())}
        return (card for rank, card in by_rank.items() if rank != self.cards[draw][:-1])

    def next_moves(self, first: int, made: int) -> bool:
        """Goes on to the next way of making the moves from `first` on; False if all have been tried."""
        del self.moves[max(first, made) :]
        while len(self.moves) > first and self.moves[-1] + 1 >= self._widths[len(self.moves) - 1]:
            self.moves.pop()
        if len(self.moves) > first:
            self.moves[-1] += 1
        return len(self.moves) > first

    def cut(self, drawn: int) -> None:
        del self.cards[drawn:]
        self.open = {draw for draw in self.open if draw < drawn}

    def confirm(self, shown: Collection[str]) -> None:
        oldest = len(self.cards) - _MAX_OPEN
        self.open = {draw for draw in self.open if draw >= oldest and self.cards[draw] not in shown}

    def _stand_ins(self) -> list[str]:
        taken = {*self.on_show, *(self.cards[draw] for draw in self.open)}
        recent = self.cards[-_RECENT:]
        return sorted(_STAND_INS, key=lambda card: (card in taken, card in recent))
