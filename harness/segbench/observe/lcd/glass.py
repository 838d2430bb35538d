"""The glass map: turns a picture into lamps, text and grids, and says so when it cannot."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from segbench.observe.lcd.grid import DARK, HOLE, LIT, MAX_GRID_SIDE, UNKNOWN, Grid
from segbench.support import formats
from segbench.support.errors import unknown
from segbench.support.settings import FileSettings, Location, Section, SettingsFile
from segbench.trace.picture import Panel, bits, each_segment, is_whole, union

GridMasks = Sequence[Sequence[int]]  # by row and column: a segment, a group that it is in, or 0 for a hole
NO_SEGMENT = "-"
UNPROBED = "was not probed"
GENERAL_FIELDS = ("lit", "flashing", "sound", "sounding", "line", "lcd")
_UNDECIDED = "is not mapped well enough for this picture"


def _checked_name(name: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise ValueError("a name starts with a letter, and has only a to z, digits and _, as in hi_score")
    return name


FieldName = Annotated[str, AfterValidator(_checked_name)]


class _Font(Section):
    strokes: str = Field(pattern=r"^[A-Za-z]*$")
    glyphs: dict[str, str]


class _Seen(Section):
    shows: str
    lit: str


class _Cell(Section):
    font: str
    at: str
    # The rest is for a partial map.
    maybe: str = ""
    seen: list[_Seen] = []


class _GlassFile(FileSettings):
    segs: int = Field(ge=1, le=512)
    coms: int = Field(ge=1, le=8)
    undecided: dict[Annotated[str, Field(pattern=r"^group[0-9]+$")], str] = {}
    lamps: dict[FieldName, str] = {}
    fonts: dict[str, _Font] = {}
    text: dict[FieldName, list[_Cell]] = {}
    grids: dict[FieldName, list[str] | str] = {}


@dataclass(slots=True)  # freezing it would slow every picture
class Screen:
    """One picture, read through a glass map."""

    lit: frozenset[str]
    """The lamps that are on."""
    text: Mapping[str, str | None]
    """Each text field without its leading blanks, or None if it cannot be read."""
    unreadable: tuple[str, ...]
    """Why, for each lamp, character or grid that cannot be read."""
    blank: bool
    all_on: bool
    grids: Mapping[str, Grid] = field(default_factory=dict)
    """What each grid shows."""


def is_garbled(screen: Screen) -> bool:
    """The test of all segments cannot be read either, but nothing is wrong with it."""
    return bool(screen.unreadable) and not screen.all_on


@dataclass(frozen=True)
class Cell:
    """The place of one character."""

    strokes: Mapping[int, str]  # by segment
    glyphs: Mapping[int, str]  # by the mask of their lit segments
    mask: int  # in a partial map, every segment that may be part of the cell
    font: str = ""

    def only_fit(self, lit: int, unknown: int) -> str | None:
        """The one character that the known segments allow, unless one misread could have chosen it."""
        known = self.mask & ~unknown
        fits = [mask for mask in self.glyphs if mask & known == lit & known]
        if len(fits) != 1:
            return None
        differences = (mask ^ fits[0] for mask in self.glyphs)
        is_safe = all((each & known).bit_count() >= min(2, each.bit_count()) for each in differences)
        return self.glyphs[fits[0]] if is_safe else None


class GlassMap:
    """Says which segments make each lamp, character and grid, and reads a picture into a `Screen`."""

    def __init__(
        self,
        panel: Panel,
        lamps: Mapping[str, int | None],
        text: Mapping[str, list[Cell]],
        undecided: Mapping[str, int] | None = None,
        grids: Mapping[str, GridMasks] | None = None,
    ) -> None:
        """A lamp whose segment is None is one of those in its mask in `undecided`."""
        self.panel, self.lamps, self.text, self.grids = panel, lamps, text, grids or {}
        placed = {name: segment for name, segment in lamps.items() if segment is not None}
        self.lamp_masks = {name: 1 << segment for name, segment in placed.items()} | dict(undecided or {})
        self.labels = {segment: name for name, segment in placed.items()} | {
            segment: f"{name}[{index}].{stroke}"
            for name, cells in text.items()
            for index, cell in enumerate(cells)
            for segment, stroke in cell.strokes.items()
        }
        self.labels |= {
            mask.bit_length() - 1: f"{name}[{row},{column}]"
            for name, rows in self.grids.items()
            for row, masks in enumerate(rows)
            for column, mask in enumerate(masks)
            if mask.bit_count() == 1
        }
        self._grid_masks = {name: union(map(union, rows)) for name, rows in self.grids.items()}
        self._text_masks = {name: union(cell.mask for cell in cells) for name, cells in text.items()}
        self._all_lamps = union(self.lamp_masks.values())
        self.field_masks = self._grid_masks | self._text_masks
        self._masks = self.field_masks | {
            name: mask | self.field_masks.get(name, 0) for name, mask in self.lamp_masks.items()
        }
        self.used = (
            union([self._all_lamps, *self._text_masks.values(), *self._grid_masks.values()]) or panel.mask
        )
        # Whole pictures seldom come again, but their parts do.
        self._lamps_of = lru_cache(maxsize=1024)(self._read_lamps)
        self._text_readers = [
            (name, mask, lru_cache(maxsize=1024)(partial(self._read_text, name)))
            for name, mask in self._text_masks.items()
        ]
        self._grid_readers = [
            (name, mask, lru_cache(maxsize=1024)(partial(self._read_grid, name)))
            for name, mask in self._grid_masks.items()
        ]

    @property
    def fields(self) -> list[str]:
        """The text fields and the grids."""
        return [*self.text, *self.grids]

    def mask_of(self, name: str) -> int:
        """Every segment that is, or in a partial map may be, part of a lamp, a text field or a grid.

        If a lamp and a text field share the name, it has those of both.
        """
        return self._masks[name]

    def is_probed_in(self, picture: str) -> bool:
        """Whether every segment that the map uses was."""
        return is_whole(picture) or not bits(picture)[1] & self.used

    def unknown_in(self, picture: str) -> list[str]:
        """The text fields, grids and lamps that have an unknown segment."""
        unknown = bits(picture)[1]
        return [name for name in (*self.fields, *self.lamps) if self.mask_of(name) & unknown]

    def why_off_glass(self, off_glass: int) -> str | None:
        """Why a camera that gives those segments as dark cannot read by this map, if it cannot."""
        if not (names := [self.labels[each] for each in each_segment(off_glass) if each in self.labels]):
            return None
        more = f" and {len(names) - 3} more" * (len(names) > 3)
        return f"the face lacks {', '.join(names[:3])}{more}, so a camera cannot see what the glass map reads"

    def read(self, picture: str) -> Screen:
        lit, unprobed = bits(picture)
        lamps, unreadable = self._lamps_of(lit & self._all_lamps, unprobed & self._all_lamps)
        text: dict[str, str | None] = {}
        for name, mask, read_text in self._text_readers:
            text[name], causes = read_text(lit & mask, unprobed and unprobed & mask)
            if causes:
                unreadable += causes
        grids = {}
        for name, mask, read_grid in self._grid_readers:
            grids[name], causes = read_grid(lit & mask, unprobed and unprobed & mask)
            unreadable += causes
        blank = not lit and not unprobed & self.used
        return Screen(lamps, text, unreadable, blank, lit & self.used == self.used, grids)

    def legible_text(self, picture: str) -> dict[str, str | None]:
        """As `read` gives it, and also where the unknown segments leave only one character of the font.

        It takes for granted that the unit shows no other pattern, so nothing may be judged by it.
        """
        lit, unknown = bits(picture)
        found = {name: [cell.only_fit(lit, unknown) for cell in cells] for name, cells in self.text.items()}
        return {
            name: None if None in each else "".join(filter(None, each)).lstrip()
            for name, each in found.items()
        }

    def _read_lamps(self, lit: int, unprobed: int) -> tuple[frozenset[str], tuple[str, ...]]:
        """Those that are on, and why any cannot be read."""
        unreadable = tuple(
            f"{name} {UNPROBED}" if unprobed & mask else f"{name} {_UNDECIDED}"
            for name, mask in self.lamp_masks.items()
            if unprobed & mask or lit & mask not in (0, mask)
        )
        return frozenset(name for name, mask in self.lamp_masks.items() if lit & mask == mask), unreadable

    def _read_text(self, name: str, lit: int, unprobed: int) -> tuple[str | None, tuple[str, ...]]:
        """The field's text, or else why it cannot be read."""
        characters, unreadable = [], []
        for index, cell in enumerate(self.text[name]):
            if unprobed & cell.mask:
                unreadable.append(f"{name}[{index}] {UNPROBED}")
            elif (glyph := cell.glyphs.get(lit & cell.mask)) is not None:
                characters.append(glyph)
            elif len(cell.strokes) == cell.mask.bit_count():
                pattern = "".join(stroke for segment, stroke in cell.strokes.items() if lit >> segment & 1)
                unreadable.append(f"{name}[{index}] shows the unknown pattern {pattern}")
            else:
                unreadable.append(f"{name}[{index}] {_UNDECIDED}")
        return None if unreadable else "".join(characters).lstrip(), tuple(unreadable)

    def _read_grid(self, name: str, lit: int, unprobed: int) -> tuple[Grid, tuple[str, ...]]:
        """The grid, and why any of its cells cannot be read."""

        def cell(mask: int) -> str:
            if not mask:
                return HOLE
            return UNKNOWN if unprobed & mask else {0: DARK, mask: LIT}.get(lit & mask, UNKNOWN)

        rows = self.grids[name]
        is_undecided = any(
            lit & mask not in (0, mask) and not unprobed & mask for row in rows for mask in row
        )
        causes = (f"part of {name} {UNPROBED}",) * bool(unprobed) + (f"{name} {_UNDECIDED}",) * is_undecided
        return Grid("".join(map(cell, row)) for row in rows), causes


def load_glass(path: Path) -> GlassMap:
    file = SettingsFile(path)
    settings = file.load_toml(_GlassFile, formats.GLASS)
    panel = Panel(settings.segs, settings.coms)
    used: dict[int, Location] = {}
    groups: dict[str, int] = {}

    def mask_of(location: Location, name: str) -> int:
        try:
            return groups.get(name.lower()) or 1 << panel.segment(name)
        except ValueError as error:
            raise file.error(location, str(error)) from None

    def masks_of(location: Location, names: str) -> int:
        return union(mask_of(location, name) for name in names.replace(",", " ").split())

    def claim(location: Location, name: str) -> int:
        """The mask of a segment, or of a group that the segment is somewhere in."""
        mask = mask_of(location, name.strip())
        if mask.bit_count() == 1:
            if mask in used:
                raise file.error(location, f"{name} already belongs to {used[mask][1]}")
            used[mask] = location
        return mask

    def cell_at(location: Location, cell: _Cell) -> Cell:
        font = settings.fonts.get(cell.font.lower())
        if font is None:
            raise file.error(location, unknown("font", cell.font, settings.fonts))
        claimed = [claim(location, name) for name in cell.at.replace(",", " ").split()]
        if len(claimed) != len(font.strokes):
            raise file.error(location, f"{len(claimed)} segments given for {len(font.strokes)} strokes")
        masks = dict(zip(font.strokes.lower(), claimed, strict=True))
        maybe = masks_of(location, cell.maybe)
        whole = union([*claimed, maybe])
        glyphs = {0: " "} | {masks_of(location, each.lit) & whole: each.shows for each in cell.seen}
        for pattern, glyph in font.glyphs.items():
            lit = union(masks[stroke] for stroke in pattern)
            dark = union(mask for stroke, mask in masks.items() if stroke not in pattern)
            if not lit & (dark | maybe):  # or else the map cannot yet tell this glyph's strokes from others
                glyphs[lit] = glyph
        placed = {mask.bit_length() - 1: stroke for stroke, mask in masks.items() if mask.bit_count() == 1}
        return Cell(placed, glyphs, whole, cell.font.lower())

    def grid_at(location: Location, written: list[str] | str) -> GridMasks:
        lines = written.strip().splitlines() if isinstance(written, str) else written
        rows = [line.replace(",", " ").split() for line in lines]
        if all(name == NO_SEGMENT for row in rows for name in row):
            raise file.error(location, 'a grid needs rows of segments, such as ["s0c0 s1c0", "s0c1 s1c1"]')
        if max(len(rows), len(rows[0])) > MAX_GRID_SIDE:
            raise file.error(location, f"a grid has at most {MAX_GRID_SIDE} rows and columns")
        for index, row in enumerate(rows):
            if len(row) != len(rows[0]):
                cause = f"this row has {len(row)} cells, but the first has {len(rows[0])}"
                raise file.error((*location, index), f"{cause}; write {NO_SEGMENT} where there is no segment")
        return [
            [0 if name == NO_SEGMENT else claim((*location, index), name) for name in row]
            for index, row in enumerate(rows)
        ]

    for name in settings.grids:
        if name in (*settings.lamps, *settings.text, *GENERAL_FIELDS):
            raise file.error(("grids", name), f"the name {name} is taken; choose another")
    for name, font in settings.fonts.items():
        _check_font(file, name, font)
    groups |= {name: masks_of(("undecided", name), names) for name, names in settings.undecided.items()}
    masks = {name: claim(("lamps", name), segment) for name, segment in settings.lamps.items()}
    undecided = {name: mask for name, mask in masks.items() if mask.bit_count() > 1}
    lamps = {name: None if name in undecided else mask.bit_length() - 1 for name, mask in masks.items()}
    text = {
        name: [cell_at(("text", name, index), cell) for index, cell in enumerate(cells)]
        for name, cells in settings.text.items()
    }
    grids = {name: grid_at(("grids", name), rows) for name, rows in settings.grids.items()}
    return GlassMap(panel, lamps, text, undecided, grids)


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
