"""Follows the cards through one round on the HT113RA, whose five places show each hand in turn."""

from dataclasses import dataclass, field

from segbench.cards import DECK

from .picture import PLACES, ParsedScreen


@dataclass
class Round:
    """What has been seen since the last bet was placed."""

    hands: dict[str, tuple[str, ...]] = field(default_factory=dict)
    win: int | None = None
    result: str | None = None
    dealt: bool = False
    held: frozenset[str] = frozenset()
    offered: frozenset[str] = frozenset()
    doubling: bool = False
    captioned: bool = False  # a word has stood in for the bank
    _pair: tuple[str, ...] = ()  # the player's first two cards
    _held_by_highlight: bool | None = None
    _verdict_over: str | None = None  # the hand over which the verdict now on show went up
    _verdict_moved: bool = False

    def follow(self, picture: ParsedScreen, won_with: tuple[str, ...] | None) -> tuple[str, str]:
        """Returns the screen, and whose hand it shows. `won_with` is the last row, if it won at poker."""
        lit = picture.lit
        if picture.cards:
            self.dealt = True
        if picture.readout.meaning == "other":
            self.captioned = True
        showing = self._whose_poker_hand(picture, won_with) if picture.poker else self._whose_hand(picture)
        self._follow_hand(showing, picture)
        self._follow_holds(picture)
        is_verdict = picture.says_lost_or_tied or ("win" in lit and not picture.poker)
        is_news = self._follow_verdict(showing if is_verdict else None)
        if "draw_or_hold" in lit:
            screen = "holding" if picture.poker else "move"
        elif "win" in lit and picture.poker:
            screen = "won"
        elif is_verdict:
            screen = "result" if is_news else "dealing"
        elif picture.poker and "double" in lit:
            screen = "guessing"
        else:
            screen = "dealing" if picture.highlights <= self.held else "shuffling"
        return screen, showing

    def _whose_poker_hand(self, picture: ParsedScreen, won_with: tuple[str, ...] | None) -> str:
        new_row = won_with is not None and picture.cards != won_with
        self.doubling |= "dealer" in picture.lit or (new_row and "win" not in picture.lit)
        return "dealer" if self.doubling and "player" not in picture.lit else "player"

    def _whose_hand(self, picture: ParsedScreen) -> str:
        if "dealer" in picture.lit:
            return "dealer"
        cards = picture.cards
        if not self._pair and len(cards) == 2 and all(card in DECK for card in cards):
            self._pair = cards
        first, second = self._pair[:1], self._pair[1:]
        split_off = bool(cards) and cards[:1] == second != first
        return "second_hand" if "second_hand" in picture.lit or split_off else "player"

    def _follow_hand(self, showing: str, picture: ParsedScreen) -> None:
        before, cards = self.hands.get(showing, ()), picture.cards
        if not cards and picture.says_lost_or_tied:
            return
        if not picture.poker and len(before) >= len(PLACES):  # a long hand scrolls
            if cards == before[-5:]:
                return
            if cards[:-1] == before[-4:]:
                cards = (*before, cards[-1])
        self.hands[showing] = cards

    def _follow_holds(self, picture: ParsedScreen) -> None:
        """HOLDs that are all lit from the start only label the keys, and the highlight marks a kept card."""
        if picture.poker and "draw_or_hold" in picture.lit:
            if self._held_by_highlight is None:
                self._held_by_highlight = len(picture.holds) == len(PLACES)
            self.held = picture.highlights if self._held_by_highlight else picture.holds
        elif self.doubling:
            self.held = frozenset()

    def _follow_verdict(self, showing: str | None) -> bool:
        """False once a verdict has stayed up while the glass turned to the other side's cards."""
        over = self._verdict_over
        if showing is None or over is None or (showing != over and "dealer" not in (showing, over)):
            self._verdict_over, self._verdict_moved = showing, False
        elif showing != over:
            self._verdict_moved = True
        return not self._verdict_moved
