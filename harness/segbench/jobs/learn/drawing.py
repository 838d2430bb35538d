"""Draws a plain face for a glass that has no artwork: rows of digits, grids, card places and legends."""

from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from segbench.jobs.learn.glass_file import segment_names
from segbench.jobs.learn.layout import GlassLayout, Place
from segbench.jobs.learn.shapes import (
    known_shapes,
    segments_of,
    shown_patterns,
    strokes_of,
    undecided_strokes,
)
from segbench.jobs.learn.typefaces import CELL, LAMP, MARKS, RANK, SUIT
from segbench.jobs.learn.wiring import Wiring
from segbench.trace.picture import Panel, union

_MARGIN, _GAP, _MIN_WIDTH = 24, 18, 620
_DIGIT_WIDTH, _MARK_WIDTH, _CARD_WIDTH, _CARD_HEIGHT = 56, 18, 100, 160
_LETTER_WIDTH, _CELL_PITCH = 13, 20
_PRINT_COLOUR = "#5d6852"


def _bar(x: int, y: int, across: bool) -> str:
    return f"M{x} {y}l4-4h24l4 4-4 4h-24z" if across else f"M{x} {y}l4 4v24l-4 4-4-4v-24z"


# In a box of 44 by 78.
_SEVEN = {
    "a": _bar(6, 4, True),
    "b": _bar(39, 5, False),
    "c": _bar(39, 39, False),
    "d": _bar(6, 72, True),
    "e": _bar(5, 39, False),
    "f": _bar(5, 5, False),
    "g": _bar(6, 38, True),
}
_ONE_OF_TEN, _LEG = "M-14 4h8v68h-8z", "M17 46h8l22 34h-8z"
_MARK_PATHS = {
    "point": "M-2 68h8v8h-8z",
    "comma": "M-2 68h8l-4 16h-5z",
    "colon": "M-2 20h8v8h-8zM-2 50h8v8h-8z",
    "minus": "M-6 34h18v8h-18z",
    "one": "M0 4h8v68h-8z",
}
_SUIT_SIGNS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}


class _Box(NamedTuple):
    group: Element
    width: int
    height: int


class PlainFace:
    def __init__(self, layout: GlassLayout, wiring: Wiring, panel: Panel) -> None:
        self._layout, self._wiring, self._panel = layout, wiring, panel

    def text(self) -> str:
        fields, cards, lamps = self._layout.fields, self._layout.having(RANK), self._layout.lamps
        grids = self._layout.grids
        rows = [
            [self._row_of_digits(name) for name in fields if name not in {*cards, *lamps, *grids}],
            *([self._grid(name)] for name in grids),
            [self._card(name) for name in cards],
            [self._legend(place) for place in lamps.values()],
        ]
        width = max(_MIN_WIDTH, *(part.width + 2 * _MARGIN for row in rows for part in row))
        root = Element(
            "svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "DejaVu Sans, sans-serif"}
        )
        glass = _add(root, "rect", width=width, rx=12, fill="#c5cfb4")
        y = _MARGIN
        for row in filter(None, rows):
            x = _MARGIN
            for group, part_width, height in row:
                if x + part_width > width - _MARGIN:
                    x, y = _MARGIN, y + height + _GAP
                group.set("transform", f"translate({x} {y})")
                root.append(group)
                x += part_width + _GAP
            y += row[0].height + _GAP
        glass.set("height", str(y))
        root.set("viewBox", f"0 0 {width} {y}")
        indent(root)
        return tostring(root, encoding="unicode") + "\n"

    def _row_of_digits(self, name: str) -> _Box:
        group, x = Element("g"), 0
        _add(group, "text", name, y=10, font_size=13, fill=_PRINT_COLOUR)
        for place in self._layout.fields[name]:
            self._character(_add(group, "g", transform=f"translate({x} 20)"), place)
            is_narrow = place.typeface in MARKS.values() and not _zeros_of(place)
            x += _MARK_WIDTH if is_narrow else _DIGIT_WIDTH * max(1, _zeros_of(place))
        return _Box(group, max(x, len(name) * 8), 100)

    def _grid(self, name: str) -> _Box:
        group, rows = Element("g"), self._layout.grids[name]
        _add(group, "text", name, y=10, font_size=13, fill=_PRINT_COLOUR)
        for place in self._layout.fields[name]:
            x, y = place.column * _CELL_PITCH, 20 + place.index * _CELL_PITCH
            self._character(_add(group, "g", transform=f"translate({x} {y})"), place)
        return _Box(group, max(len(rows[0]) * _CELL_PITCH, len(name) * 8), 20 + len(rows) * _CELL_PITCH)

    def _card(self, name: str) -> _Box:
        group = Element("g")
        _add(group, "rect", width=_CARD_WIDTH, height=_CARD_HEIGHT, rx=8, fill="none", stroke=_PRINT_COLOUR)
        for place in self._layout.fields[name]:
            top = 88 if place.is_a(SUIT) else 8
            self._character(_add(group, "g", transform=f"translate(30 {top})"), place)
        return _Box(group, _CARD_WIDTH, _CARD_HEIGHT)

    def _legend(self, place: Place) -> _Box:
        group = Element("g")
        self._character(group, place)
        return _Box(group, len(place.field) * _LETTER_WIDTH, 16)

    def _character(self, group: Element, place: Place) -> None:
        typeface = place.typeface
        if not typeface.strokes:
            self._as_type(group, place)
            return
        shapes = known_shapes(self._wiring, typeface)
        others = 0
        for index, (letter, segments) in enumerate(strokes_of(self._wiring, place).items()):
            if typeface is LAMP:
                words = place.field.replace("_", " ").upper()
                part = _add(group, "text", words, y=14, font_size=17, font_weight="bold")
            elif typeface is CELL:
                part = _add(group, "rect", width=_CELL_PITCH - 3, height=_CELL_PITCH - 3)
            elif zeros := _zeros_of(place):
                part, zero = _add(group, "g"), "".join(_SEVEN[stroke] for stroke in "abcdef")
                for at in range(zeros):
                    _add(part, "path", d=zero, transform=f"translate({at * _DIGIT_WIDTH})")
            elif typeface is SUIT:
                x, y = index % 2 * 34 - 12, index // 2 * 30 + 30
                part = _add(group, "text", _SUIT_SIGNS[letter], x=x, y=y, font_size=34)
            elif letter in typeface.strokes:
                part = _add(group, "path", d=_MARK_PATHS.get(typeface.name) or _SEVEN[letter])
            elif [symbol for symbol, shape in shapes.items() if letter in shape] == ["10"]:
                part = _add(group, "path", d=_ONE_OF_TEN)
            else:  # pins do not say where a further stroke lies, so it is drawn as a leg, and then as dots
                part = _add(group, "path", d=f"M54 {others * 9 - 9}h6v6h-6z" if others else _LEG)
                others += 1
            part.set("id" if segments.bit_count() == 1 else "data-lit", segment_names(self._panel, segments))

    def _as_type(self, group: Element, place: Place) -> None:
        """With shapes of the glass's own, each character that can be read is printed whole."""
        strokes, concerned = strokes_of(self._wiring, place), segments_of(self._wiring, place)
        patterns = {}
        if not undecided_strokes(self._wiring, place):
            for symbol, shape in known_shapes(self._wiring, place.typeface).items():
                lit = union(strokes[letter] for letter in shape)
                patterns[symbol] = lit, union(strokes.values()) & ~lit
        for symbol, shown in shown_patterns(self._wiring, place).items():
            patterns.setdefault(symbol, (shown, concerned & ~shown))
        for symbol, (on, off) in patterns.items():
            if on:
                sign = _SUIT_SIGNS.get(symbol.lower(), symbol) if place.is_a(SUIT) else symbol
                rule = {
                    "data_lit": segment_names(self._panel, on),
                    "data_dark": segment_names(self._panel, off),
                }
                _add(group, "text", sign, x=21, y=58, font_size=60, text_anchor="middle", **rule)


def _zeros_of(place: Place) -> int:
    """How many fixed zeros it is."""
    return place.typeface.alphabet[0].count("0") if place.typeface in MARKS.values() else 0


def _add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    element = SubElement(
        parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    )
    element.text = text
    return element
