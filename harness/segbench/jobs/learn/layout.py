"""What is on a glass, by name: lamps, rows of digits, card places and grids. It holds no wiring or shapes."""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

from segbench.cards.deck import RANKS, SUITS
from segbench.jobs.learn.typefaces import CELL, DIGIT, LAMP, MARKS, RANK, SUIT, Typeface
from segbench.observe.lcd.glass import GENERAL_FIELDS, Cell, GlassMap
from segbench.observe.lcd.grid import MAX_GRID_SIDE
from segbench.support import names
from segbench.support.errors import InputError, quoted, unknown

MAX_PLACES, MAX_CELLS = 512, 2048
MAX_NAME_LENGTH = 40
_KEYWORDS = ("all", "at", "cards", "digits", "flashing", "from", "lamps", "lit", "none", "unusual", "without")
_SIGNS = str.maketrans({"$": " dollar ", "%": " percent ", "°": " degrees ", "&": " and "})


@dataclass(frozen=True, eq=False)
class Place:
    """A lamp, a cell of a grid, or the place of one character."""

    field: str
    index: int  # for a cell, its row
    typeface: Typeface
    column: int = 0

    def is_a(self, *kinds: Typeface) -> bool:
        """Whether its shapes are the usual ones or not."""
        return any(self.typeface.name == kind.name for kind in kinds)

    @property
    def label(self) -> str:
        if self.typeface is LAMP:
            return self.field
        if self.typeface is CELL:
            return f"{self.field}[{self.index},{self.column}]"
        return (
            f"{self.field} {self.typeface.name}" if self.is_a(RANK, SUIT) else f"{self.field}[{self.index}]"
        )


def spelling(name: str) -> str:
    """As for any name, but a legend's sign counts as its word: `$` is `dollar`."""
    return names.spelling(name.translate(_SIGNS))


class GlassLayout:
    """The fields that statements may speak of, each a list of places. Declarations add to it."""

    def __init__(self) -> None:
        self.fields: dict[str, list[Place]] = {}
        self.grids: dict[str, list[list[Place | None]]] = {}  # by row and column, with None for a hole
        self.kept: set[str] = set()  # the fields whose wiring is known already
        self._is_keeping = False
        self.letters: dict[str, str] = {}  # how a Reader spells each letter, by its lower case
        self.has_other_letters = True  # than those that are stated
        self.reads_either_shape = False  # of a 6, 7 or 9 that was not seen
        self._names: dict[str, str] = {}
        self._typefaces = {typeface.name: typeface for typeface in (DIGIT, RANK, SUIT)}

    @classmethod
    def like(cls, glass: GlassMap, keeping: bool = False) -> "GlassLayout":
        """Looks only at the names of the fields and fonts, and at which characters each cell has."""
        layout = cls()
        for name in glass.lamps:
            layout._add(name, [LAMP])
        for name, cells in glass.text.items():
            layout._add(name, [_typeface_of(cell) for cell in cells])
            for cell, place in zip(cells, layout.fields[name], strict=True):
                if place.typeface is DIGIT:
                    layout.letters |= {glyph.lower(): glyph for glyph in cell.glyphs.values()}
        for name, rows in glass.grids.items():
            layout._add_grid(name, [[bool(mask) for mask in row] for row in rows])
        layout._is_keeping, layout.kept = keeping, set(layout.fields if keeping else ())
        return layout

    def to_learn(self) -> "GlassLayout":
        """Without the fields that are kept."""
        rest = copy(self)
        rest.fields = {name: places for name, places in self.fields.items() if name not in self.kept}
        rest.grids = {name: rows for name, rows in self.grids.items() if name not in self.kept}
        return rest

    @property
    def places(self) -> list[Place]:
        return [place for places in self.fields.values() for place in places]

    @property
    def lamps(self) -> dict[str, Place]:
        return {name: places[0] for name, places in self.fields.items() if self.is_lamp(name)}

    def having(self, typeface: Typeface) -> list[str]:
        """The fields with a place of this kind."""
        return [name for name, places in self.fields.items() if any(each.is_a(typeface) for each in places)]

    def find(self, name: str) -> str | None:
        return self._names.get(spelling(name))

    def is_lamp(self, name: str) -> bool:
        return self.fields[name][0].typeface is LAMP

    def add_lamps(self, text: str) -> None:
        for name in filter(str.strip, text.split("," if "," in text else " ")):
            self._add(_field_name(name), [LAMP])

    def add_digits(self, text: str) -> None:
        name, _, form = text.rpartition(" ")
        if re.fullmatch(r"[1-9]|[12][0-9]|3[0-2]", form) and form != "18":
            form = "8" * int(form)
        if not name or not re.fullmatch(r"-?1?[.,:]?(8[.,:]?){1,32}0{0,3}", form):
            raise InputError("write a name and a count or a form: `digits score 6` or `digits weight 188.8`")
        self._add(
            _field_name(name.rstrip(":= ")), [MARKS.get(mark, DIGIT) for mark in re.findall("0+|.", form)]
        )

    def add_grid(self, text: str) -> None:
        if size := re.fullmatch(r"(.+?):? ([0-9]{1,3}) rows? of ([0-9]{1,3})", text, re.I):
            name, rows = size[1], [[True] * int(size[3])] * int(size[2])
        elif drawn := re.fullmatch(r"""(.+?):? ["']?([#/ -]+)["']?""", text):
            name, rows = drawn[1], [[cell == "#" for cell in row] for row in drawn[2].split("/")]
        else:
            name, rows = "", []
        if not any(map(any, rows)) or len(set(map(len, rows))) > 1:
            raise InputError(
                'write a name and a size or a form: `grid well 20 rows of 10` or `grid cross "-#-/###"`'
            )
        if max(len(rows), len(rows[0])) > MAX_GRID_SIDE:
            raise InputError(f"a grid has at most {MAX_GRID_SIDE} rows and columns")
        if (name := _field_name(name)) in GENERAL_FIELDS:
            raise InputError(f"every device has a field called {name}; try {name}_grid")
        self._add_grid(name, rows)

    def add_cards(self, count: str) -> None:
        for number in range(1, int(count) + 1):
            self._add(f"card{number}", [RANK, SUIT])

    def remove(self, text: str) -> None:
        for name in filter(str.strip, text.split(",")):
            if field := self.find(name):
                del self.fields[field], self._names[spelling(field)]
                self.grids.pop(field, None)
                self.kept.discard(field)
            elif not self._is_keeping:  # or else an earlier run of the same statements has removed it
                raise InputError(unknown("name", name.strip(), self.fields))

    def make_unusual(self, text: str) -> None:
        kinds = [f"{name}s" for name in self._typefaces]
        for word in text.replace(",", " ").split():
            name = word.lower().removesuffix("s")
            if name not in self._typefaces:
                raise InputError(unknown("kind", word, kinds))
            self._typefaces[name] = self._typefaces[name].unusual()
        for name, places in self.fields.items():
            if name not in self.grids:
                self.fields[name] = self._places(name, [place.typeface for place in places])

    def _places(self, name: str, typefaces: list[Typeface]) -> list[Place]:
        return [Place(name, at, self._typefaces.get(each.name, each)) for at, each in enumerate(typefaces)]

    def _add(self, name: str, typefaces: list[Typeface]) -> None:
        self._make_way_for(name)
        if sum(place.typeface is not CELL for place in self.places) + len(typefaces) > MAX_PLACES:
            raise InputError(f"a glass can have {MAX_PLACES} lamps and characters at most")
        if typefaces:
            self._names[spelling(name)] = name
            self.fields[name] = self._places(name, typefaces)

    def _add_grid(self, name: str, has_cell: Sequence[Sequence[bool]]) -> None:
        self._make_way_for(name)
        if sum(place.typeface is CELL for place in self.places) + sum(map(sum, has_cell)) > MAX_CELLS:
            raise InputError(f"the grids of a glass can have {MAX_CELLS:,} cells at most")
        self._names[spelling(name)] = name
        self.grids[name] = rows = [
            [Place(name, row, CELL, column) if is_there else None for column, is_there in enumerate(cells)]
            for row, cells in enumerate(has_cell)
        ]
        self.fields[name] = [place for row in rows for place in row if place]

    def _make_way_for(self, name: str) -> None:
        """A kept field that is declared again is learned afresh."""
        if self.find(name) in self.kept:
            self.remove(name)
        elif self.find(name):
            raise InputError(f"the glass already has something called {name}")


def _field_name(text: str) -> str:
    name = "_".join(re.split(r"[\s/-]+", text.translate(_SIGNS).strip("\"' ").lower()))
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"{quoted(text.strip())} cannot be a name; use up to {MAX_NAME_LENGTH} letters a to z, "
            "digits and spaces, starting with a letter"
        )
    if name in _KEYWORDS:
        raise InputError(f"{name} has a meaning in statements, so it cannot be a name; try {name}_sign")
    return name


def _typeface_of(cell: Cell) -> Typeface:
    for typeface in (RANK, SUIT, *MARKS.values()):  # a partial map has too few characters to tell by
        if cell.font == typeface.name:
            return typeface
    characters = {glyph for glyph in cell.glyphs.values() if glyph.strip()}
    if characters >= set(RANKS):
        return RANK
    if characters >= set(SUITS) and "2" not in characters:
        return SUIT
    return MARKS.get("".join(characters), DIGIT)
