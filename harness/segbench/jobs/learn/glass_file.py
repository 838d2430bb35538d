"""Writes what has been learned as a glass.toml."""

from collections.abc import Mapping, Sequence

import tomlkit
from tomlkit.items import Array, InlineTable

from segbench.cards.deck import COVERED
from segbench.jobs.learn.layout import GlassLayout, Place
from segbench.jobs.learn.shapes import (
    digits_by_elimination,
    either_shapes,
    known_shapes,
    shown_patterns,
    strokes_of,
    undecided_strokes,
    unmapped_segments,
)
from segbench.jobs.learn.typefaces import BLANK, CELL, DIGIT, LAMP, MARKS, RANK, SUIT, Typeface
from segbench.jobs.learn.wiring import Wiring
from segbench.observe.lcd.glass import NO_SEGMENT
from segbench.support import formats
from segbench.trace.picture import Panel, each_segment, union


def segment_names(panel: Panel, segments: int) -> str:
    return " ".join(map(panel.name, each_segment(segments)))


class GlassWriter:
    """Turns a wiring, complete or not, into a map that reads only what is certain."""

    def __init__(
        self, layout: GlassLayout, wiring: Wiring, panel: Panel, guards: Mapping[str, int] | None = None
    ) -> None:
        """`guards` has the segments that must be dark for each row to be read."""
        self._guards = {
            layout.fields[name][0]: each for name, each in (guards or {}).items() if name in layout.fields
        }
        self._layout, self._wiring, self._panel = layout, wiring, panel
        self._shapes = {typeface: known_shapes(wiring, typeface) for typeface in wiring.letters}
        self._groups: dict[int, str] = {}
        # A card reads XX once: from its suit, unless a covered card lights none.
        suits = [shapes for typeface, shapes in self._shapes.items() if typeface.name == SUIT.name]
        self._says_covered = RANK.name if suits and suits[0].get(COVERED) == "" else SUIT.name

    def text(self) -> str:
        panel, layout = self._panel, self._layout
        lamps = {name: self._at(place) for name, place in layout.lamps.items()}
        fonts = {
            typeface.name: {"strokes": letters, "glyphs": self._glyphs(typeface)}
            for typeface, letters in self._wiring.letters.items()
            if typeface not in (LAMP, CELL)
        }
        grids = {
            name: grid_rows([[self._at(place) if place else NO_SEGMENT for place in row] for row in rows])
            for name, rows in layout.grids.items()
        }
        text = {
            name: tomlkit.array().multiline(True) for name in layout.fields if name not in {*lamps, *grids}
        }
        for name, cells in text.items():
            cells.extend(map(self._cell, layout.fields[name]))
        document = tomlkit.document()
        document.update(version=formats.GLASS.version, segs=panel.segs, coms=panel.coms)
        if self._groups:  # which the lamps and cells have just named
            groups = tomlkit.table().add(
                tomlkit.comment("A lamp or stroke that names a group is one of its segments.")
            )
            groups.update({name: segment_names(panel, mask) for mask, name in self._groups.items()})
            document["undecided"] = groups
        document.update({"lamps": lamps, **({"fonts": fonts} if fonts else {}), "text": text})
        if grids:
            document["grids"] = grids
        return tomlkit.dumps(document)

    def _glyphs(self, typeface: Typeface) -> dict[str, str]:
        glyphs: dict[str, str] = {}
        for symbol, shape in self._shapes[typeface].items():  # digits come first, so an S reads as 5
            if shape:
                glyphs.setdefault(shape, self._reading(typeface, symbol))
        if typeface is DIGIT and self._layout.reads_either_shape:
            glyphs = either_shapes(self._wiring) | glyphs
        suit_may_be_dark = typeface.name == SUIT.name and self._says_covered == RANK.name
        if typeface in MARKS.values() or suit_may_be_dark:
            glyphs[BLANK] = ""  # not a space: when dark, it takes no room in the text
        return glyphs

    def _reading(self, typeface: Typeface, symbol: str) -> str:
        if symbol == COVERED:
            return COVERED if typeface.name == self._says_covered else ""
        shapes = self._shapes[typeface]
        if typeface.name == DIGIT.name and symbol in shapes:
            return next(first for first, shape in shapes.items() if shape == shapes[symbol])
        return symbol

    def _cell(self, place: Place) -> InlineTable:
        cell = inline(font=place.typeface.name, at=self._at(place))
        if maybe := unmapped_segments(self._wiring, place) | self._guards.get(place, 0):
            cell["maybe"] = self._named(maybe)
        patterns = list(self._beyond_the_font(place, maybe).items())
        undecided = undecided_strokes(self._wiring, place)
        if place.typeface is DIGIT and undecided and not self._layout.has_other_letters:
            patterns += [(digit, lit) for lit, digit in digits_by_elimination(self._wiring, place).items()]
        if patterns:
            cell["seen"] = [
                inline(shows=self._reading(place.typeface, symbol), lit=segment_names(self._panel, lit))
                for symbol, lit in patterns
            ]
        return cell

    def _beyond_the_font(self, place: Place, maybe: int) -> dict[str, int]:
        """Patterns that were stated but that the font cannot yet read here. They are kept just as seen."""
        shapes = self._shapes[place.typeface]
        concerned = maybe | union(strokes_of(self._wiring, place).values())
        return {
            symbol: lit & concerned
            for symbol, lit in shown_patterns(self._wiring, place).items()
            if lit & concerned and (symbol not in shapes or lit & maybe)
        }

    def _at(self, place: Place) -> str:
        return " ".join(map(self._named, strokes_of(self._wiring, place).values()))

    def _named(self, segments: int) -> str:
        if segments.bit_count() == 1:
            return segment_names(self._panel, segments)
        return self._groups.setdefault(segments, f"group{len(self._groups) + 1}")


def grid_rows(names: Sequence[Sequence[str]]) -> Array:
    """A row to a line, with the columns lined up."""
    width = max(len(name) for row in names for name in row)
    rows = tomlkit.array().multiline(True)
    rows.extend(" ".join(name.ljust(width) for name in row) for row in names)
    return rows


def inline(**settings: str) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(settings)
    return table
