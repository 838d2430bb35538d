"""The glass map: turns a picture into lamps and text, and says so when it cannot."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from segbench.errors import unknown
from segbench.picture import Panel, bits
from segbench.settings import Location, Section, SettingsFile

FieldName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


class _Font(Section):
    strokes: str = Field(pattern=r"^[A-Za-z]+$")
    glyphs: dict[str, str]


class _Cell(Section):
    font: str
    at: str


class _GlassFile(Section):
    version: Literal[1] = 1
    segs: int = Field(ge=1, le=512)
    coms: int = Field(ge=1, le=8)
    lamps: dict[FieldName, str] = {}
    fonts: dict[str, _Font] = {}
    text: dict[FieldName, list[_Cell]] = {}


@dataclass(frozen=True)
class Screen:
    """One picture, read through a glass map."""

    lit: frozenset[str]
    """The lamps that are on."""
    text: Mapping[str, str | None]
    """Each text field without its leading blanks, or None if it cannot be read."""
    unreadable: tuple[str, ...]
    """Why, for each lamp or character that cannot be read."""
    blank: bool
    all_on: bool


@dataclass(frozen=True)
class Cell:
    """The place of one character."""

    strokes: Mapping[int, str]  # by segment
    glyphs: Mapping[int, str]  # by the mask of their lit segments
    mask: int


class GlassMap:
    def __init__(self, panel: Panel, lamps: Mapping[str, int], text: Mapping[str, list[Cell]]) -> None:
        self.panel, self.lamps, self.text = panel, lamps, text
        self.labels = {segment: name for name, segment in lamps.items()} | {
            segment: f"{name}[{index}].{stroke}"
            for name, cells in text.items()
            for index, cell in enumerate(cells)
            for segment, stroke in cell.strokes.items()
        }
        self._all = sum(1 << segment for segment in self.labels or panel.segments)
        self.read = lru_cache(maxsize=256)(self._read)

    def _read(self, picture: str) -> Screen:
        lit, unprobed = bits(picture)
        unreadable = [
            f"{name} was not probed" for name, segment in self.lamps.items() if unprobed >> segment & 1
        ]
        text: dict[str, str | None] = {}
        for name, cells in self.text.items():
            characters = []
            for index, cell in enumerate(cells):
                if unprobed & cell.mask:
                    unreadable.append(f"{name}[{index}] was not probed")
                elif (glyph := cell.glyphs.get(lit & cell.mask)) is None:
                    pattern = "".join(
                        stroke for segment, stroke in cell.strokes.items() if lit >> segment & 1
                    )
                    unreadable.append(f"{name}[{index}] shows the unknown pattern {pattern}")
                else:
                    characters.append(glyph)
            text[name] = "".join(characters).lstrip() if len(characters) == len(cells) else None
        lamps = frozenset(name for name, segment in self.lamps.items() if lit >> segment & 1)
        return Screen(lamps, text, tuple(unreadable), not lit | unprobed, lit & self._all == self._all)


def load_glass(path: Path) -> GlassMap:
    file = SettingsFile(path)
    settings = file.load_toml(_GlassFile)
    panel = Panel(settings.segs, settings.coms)
    used: dict[int, Location] = {}

    def claim(location: Location, name: str) -> int:
        try:
            segment = panel.segment(name.strip())
        except ValueError as error:
            raise file.error(location, str(error)) from None
        if segment in used:
            raise file.error(location, f"{name} already belongs to {used[segment][1]}")
        used[segment] = location
        return segment

    def cell_at(location: Location, cell: _Cell) -> Cell:
        font = settings.fonts.get(cell.font.lower())
        if font is None:
            raise file.error(location, unknown("font", cell.font, settings.fonts))
        segments = [claim(location, name) for name in cell.at.replace(",", " ").split()]
        if len(segments) != len(font.strokes):
            raise file.error(location, f"{len(segments)} segments given for {len(font.strokes)} strokes")
        masks = {stroke: 1 << segment for stroke, segment in zip(font.strokes.lower(), segments, strict=True)}
        glyphs = {
            sum(masks[stroke] for stroke in set(pattern)): glyph for pattern, glyph in font.glyphs.items()
        }
        return Cell(dict(zip(segments, masks, strict=True)), {0: " "} | glyphs, sum(masks.values()))

    for name, font in settings.fonts.items():
        _check_font(file, name, font)
    lamps = {name: claim(("lamps", name), segment) for name, segment in settings.lamps.items()}
    text = {
        name: [cell_at(("text", name, index), cell) for index, cell in enumerate(cells)]
        for name, cells in settings.text.items()
    }
    return GlassMap(panel, lamps, text)


def _check_font(file: SettingsFile, name: str, font: _Font) -> None:
    strokes = set(font.strokes.lower())
    if len(strokes) != len(font.strokes):
        raise file.error(("fonts", name, "strokes"), "a letter is used twice")
    seen: set[frozenset[str]] = set()
    for pattern in font.glyphs:
        location = ("fonts", name, "glyphs", pattern)
        if stray := set(pattern) - strokes:
            raise file.error(location, f"{min(stray)} is not among the strokes {font.strokes}")
        if frozenset(pattern) in seen:
            raise file.error(location, "another glyph has the same strokes")
        seen.add(frozenset(pattern))
