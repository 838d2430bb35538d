"""Statements that need no operator, about pictures that pass too quickly to ask about."""

from collections.abc import Iterator, Sequence

from segbench.cards import COVERED, DECK
from segbench.observe.lcd.glass import Cell, GlassMap
from segbench.trace.events import Picture
from segbench.trace.picture import bits

from ..picture import PLACES

CARD_FIELDS = tuple(f"card{place}" for place in PLACES)


def confused_pair(glass: GlassMap, one: str, other: str) -> int:
    """The segments of these two lamps, if the map knows just that much; or else 0.

    There are more than two if a camera sees each letter by itself.
    """
    pair = glass.mask_of(one)
    sharing = {name for name in glass.lamps if glass.mask_of(name) & pair}
    return pair if pair == glass.mask_of(other) and sharing == {one, other} else 0


def marks_in_a_shuffle(glass: GlassMap, pictures: Sequence[Picture]) -> Iterator[tuple[Picture, str]]:
    """A HOLD and its highlight may always come together, except that a shuffle lights only the second."""
    for place in PLACES:
        if pair := confused_pair(glass, f"highlight{place}", f"hold{place}"):
            alone = (each for each in pictures if bits(each.lcd)[0] & pair not in (0, pair))
            if picture := next(alone, None):
                yield picture, f"highlight {place} on; hold {place} off"


def cards_by_strokes(glass: GlassMap, pictures: Sequence[Picture]) -> Iterator[tuple[Picture, str]]:
    """A card that its placed strokes spell, in a place that is unreadable for a segment yet to be placed.

    It takes a map that knows the shape of every card.
    """
    seen: set[tuple[str, int]] = set()
    for picture in pictures:
        lit, text, parts = bits(picture.lcd)[0], glass.read(picture.lcd).text, []
        for name in CARD_FIELDS:
            pattern = name, lit & glass.mask_of(name)
            if text[name] is None and pattern not in seen:
                seen.add(pattern)
                card = "".join(_spelt(cell, lit) for cell in glass.text[name])
                if card in DECK:
                    parts.append(f"{name} {card}")
        if parts:
            yield picture, "; ".join(parts)


def _spelt(cell: Cell, lit: int) -> str:
    placed = sum(1 << segment for segment in cell.strokes)
    fitting = {glyph for pattern, glyph in cell.glyphs.items() if pattern & placed == lit & placed}
    # A suit whose only stroke is yet to be placed looks like no suit, which a rank cannot go with.
    faces = {glyph for glyph in fitting if glyph.strip() and not (glyph == COVERED and not lit & placed)}
    return faces.pop() if len(faces) == 1 else "?"
