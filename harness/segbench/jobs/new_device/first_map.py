"""A first glass map from a face's geometry: rows of digits, then regular arrays, and the rest as lamps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import tomlkit

from segbench.jobs.learn.glass_file import grid_rows, inline
from segbench.jobs.learn.typefaces import DIGIT, MARKS
from segbench.jobs.new_device.arrays import Array, arrays_in
from segbench.jobs.new_device.digits import Character, Row, rows_of_digits
from segbench.jobs.new_device.shapes import Shape, shapes_of
from segbench.observe.lcd.face import Face
from segbench.observe.lcd.glass import NO_SEGMENT
from segbench.support import formats
from segbench.trace.picture import Panel, each_segment

# Makers differ on the 6, the 7 and the 9, so both shapes of each are read.
_DIGITS = {
    shape: digit
    for digit, usual in DIGIT.shapes.items()
    for shape in ("".join(sorted(usual.lower())), "".join(filter(str.islower, usual)))
}
_LETTERS = {
    "g": "-", "abcefg": "A", "adef": "C", "deg": "c", "bcdeg": "d", "adefg": "E", "aefg": "F", "acdef": "G",
    "bcefg": "H", "cefg": "h", "bcde": "J", "def": "L", "ceg": "n", "cdeg": "o", "abefg": "P", "eg": "r",
    "defg": "t", "bcdef": "U", "cde": "u", "bcdfg": "y",
}  # fmt: skip


@dataclass(frozen=True)
class _Cell:
    segments: Mapping[str, int]  # by the font's strokes
    glyphs: Mapping[str, str]
    shapes: Sequence[Shape]


@dataclass(frozen=True)
class FirstMap:
    """Rows and grids are numbered from the largest, and lamps in reading order."""

    panel: Panel
    shapes: Sequence[Shape]
    text: Mapping[str, Sequence[_Cell]]
    grids: Mapping[str, Array]
    lamps: Mapping[str, int]

    def form(self, name: str) -> str:
        """What a row reads with all of it lit, such as `188:88`."""
        return "".join(cell.glyphs.get("".join(cell.segments), "8") for cell in self.text[name])

    def toml(self) -> str:
        name_of = self.panel.name
        fonts: dict[str, dict[str, object]] = {}
        text = {name: tomlkit.array().multiline(True) for name in self.text}
        for name, cells in self.text.items():
            for cell in cells:
                text[name].append(
                    inline(font=_font_for(cell, fonts), at=" ".join(map(name_of, cell.segments.values())))
                )
        grids = {
            name: grid_rows([[name_of(cell.segment) if cell else NO_SEGMENT for cell in row] for row in rows])
            for name, rows in self.grids.items()
        }
        lamps = {name: name_of(segment) for name, segment in self.lamps.items()}
        tables = {"text": text, "grids": grids, "lamps": lamps, "fonts": fonts}
        size = {"version": formats.GLASS.version, "segs": self.panel.segs, "coms": self.panel.coms}
        return tomlkit.dumps(size | {name: table for name, table in tables.items() if table})


def first_map(face: Face) -> FirstMap:
    shapes, used = shapes_of(face), set[int]()
    order = _reading_order(shapes)
    rows = [cells for row in rows_of_digits(shapes) if (cells := _cells(row, used))]
    rows.sort(key=lambda cells: (-len(cells), order[cells[0].shapes[0].segment]))
    arrays = arrays_in([each for each in shapes if each.segment not in used])
    members = [[cell for row in array for cell in row if cell] for array in arrays]
    ranked = sorted(zip(members, arrays, strict=True), key=lambda it: (-len(it[0]), order[it[0][0].segment]))
    used |= {cell.segment for cells in members for cell in cells}
    lamps = [each for each in dict.fromkeys([*order, *each_segment(face.drawn())]) if each not in used]
    return FirstMap(
        face.panel,
        shapes,
        {f"digits{number}": cells for number, cells in enumerate(rows, 1)},
        {f"grid{number}": array for number, (_, array) in enumerate(ranked, 1)},
        {f"lamp{number}": segment for number, segment in enumerate(lamps, 1)},
    )


def _reading_order(shapes: Sequence[Shape]) -> dict[int, int]:
    """Each segment's place, in that order. A line takes in all that starts above the middle of its first."""
    lines: list[list[Shape]] = []
    for shape in sorted(shapes, key=lambda each: each.box.y):
        if not lines or shape.box.top > lines[-1][0].box.y:
            lines.append([])
        lines[-1].append(shape)
    ordered = (shape for line in lines for shape in sorted(line, key=lambda each: each.box.x))
    return {shape.segment: place for place, shape in enumerate(ordered)}


def _cells(row: Row, used: set[int]) -> list[_Cell]:
    """Adds their segments to `used`. A segment can be in only one cell, so a fixed `00` is one."""
    cells: list[_Cell] = []
    taken = set(used)
    for segments, run in groupby(row, lambda each: each.segments):
        characters = list(run)
        cell = _cell(characters[0], len(characters), [p for each in characters for p in each.pieces.values()])
        if not taken.isdisjoint(segments) or not any(cell.glyphs.values()):
            if 0 < row.index(characters[0]) < len(row) - len(characters):
                return []  # without a digit from its middle, the row would give a wrong number
            continue
        taken |= segments
        cells.append(cell)
    if all(len(cell.segments) == 1 for cell in cells):  # nothing in it can change, so it is a legend
        return []
    used |= taken
    return cells


def _cell(character: Character, repeats: int, shapes: Sequence[Shape]) -> _Cell:
    """Strokes that share a segment go by the first of their letters."""
    strokes: dict[int, str] = {}
    for letter, piece in sorted(character.pieces.items()):
        strokes[piece.segment] = strokes.get(piece.segment, "") + letter
    if len(strokes) == 1:
        [(segment, letters)] = strokes.items()
        shown = character.mark or (_DIGITS | _LETTERS).get(letters, "")
        return _Cell({"a": segment}, {"a": shown * repeats, "": ""}, shapes)  # when dark, it takes no room
    glyphs = {}
    for shape, glyph in (_DIGITS | _LETTERS).items():
        lit = [letters for letters in strokes.values() if letters[0] in shape]
        if sorted("".join(lit)) == list(shape):
            glyphs["".join(letters[0] for letters in lit)] = glyph * repeats
    return _Cell({letters[0]: segment for segment, letters in strokes.items()}, glyphs, shapes)


def _font_for(cell: _Cell, fonts: dict[str, dict[str, object]]) -> str:
    """Its name, after adding it to `fonts` if it is new."""
    strokes = "".join(cell.segments)
    font: dict[str, object] = {"strokes": strokes, "glyphs": cell.glyphs}
    mark = MARKS.get(cell.glyphs.get(strokes, "")) if len(strokes) == 1 else None
    stem = mark.name if mark else DIGIT.name if strokes == DIGIT.strokes else f"part_{strokes}"
    names = (stem if number == 1 else f"{stem}{number}" for number in range(1, len(fonts) + 2))
    return next(name for name in names if fonts.setdefault(name, font) == font)
