"""Adds what is learned to an imported device's glass map, and keeps the rest of the device."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any

import tomlkit

from segbench.device.device import Device, load_device
from segbench.device.relocating import relocated
from segbench.jobs.learn.folder import DEVICE, GLASS, Saved, unstamped, write_folder
from segbench.jobs.learn.layout import GlassLayout, Place
from segbench.jobs.learn.typefaces import BLANK, CELL, LAMP, LIT
from segbench.jobs.learn.wiring import Constraint, StatedPicture, Wiring
from segbench.support.errors import InputError
from segbench.support.files import path_from, read_bytes, read_text, write_file
from segbench.support.inputs import is_same_file, watching_inputs
from segbench.support.settings import is_file
from segbench.trace.picture import union

_UNNAMED = re.compile(r"lamp[0-9]+")  # as import leaves it
_GROUP = re.compile(r"\bgroup[0-9]+\b", re.I)
_TABLES = ("lamps", "text", "grids")


class KnownGlass:
    """The map that a device has already. Statements check its fields, and teach only those declared anew."""

    def __init__(self, device: Device) -> None:
        assert device.glass
        assert device.glass_path
        self._device, self._glass, self._path = device, device.glass, device.glass_path
        self._text = unstamped(read_text(self._path))
        self._last_written: str | None = None
        self._kept_before: list[Path] = []
        self.panel = self._glass.panel
        self.layout = GlassLayout.like(self._glass, keeping=True)

    def is_in(self, folder: Path) -> bool:
        return is_same_file(folder, self._device.path.parent)

    @property
    def unnamed(self) -> dict[str, int]:
        """The masks of the lamps that nobody has named."""
        names = (name for name in self._glass.lamps if name in self.layout.kept and _UNNAMED.fullmatch(name))
        return {name: self._glass.mask_of(name) for name in names}

    def free(self) -> int:
        """The segments that what is declared may have."""
        masks = (mask for place in self.layout.places if self._is_named(place) for mask in self._masks(place))
        taken = union(mask for mask in masks if mask.bit_count() == 1)
        return (self._device.face.drawn() or self.panel.mask) & ~taken

    def checked(self, constraint: Constraint, said: Mapping[Place, str]) -> Constraint:
        """What it says of the new fields. Raises `InputError` if the map reads the others differently."""
        kept = self.layout.kept
        for picture in constraint.pictures:
            for place, symbol in picture.symbols.items():
                # An unnamed lamp may be the very one that is said to be lit, so it is not taken to be dark.
                if self._is_named(place) or (place.field in kept and said.get(place)):
                    self._check(place, symbol, picture)
        pictures = (
            each._replace(symbols={at: symbol for at, symbol in each.symbols.items() if at.field not in kept})
            for each in constraint.pictures
        )
        return constraint._replace(pictures=tuple(pictures))

    def replaced_by(self, wiring: Wiring) -> dict[str, str]:
        """For each unnamed lamp that turns out to be part of a new field, that field."""
        owners = {mask: stroke.place.field for stroke, mask in wiring.candidates.items()}
        return {name: owners[mask] for name, mask in self.unnamed.items() if mask in owners}

    def save(self, folder: Path, learned: str, wiring: Wiring) -> tuple[Saved, Path]:
        """Also gives the path of the map. In the device's own folder, the map before is kept beside it."""
        text = _merged(self._text, learned, self.layout.kept - set(self.replaced_by(wiring)))
        if not self.is_in(folder):
            device, _ = relocated(self._device, folder, {"glass": GLASS})
            return write_folder(folder, {GLASS: text, DEVICE: unstamped(device)}), folder / GLASS
        if (before := unstamped(read_text(self._path))) != text:
            with (
                watching_inputs()
            ):  # afresh, since the map is an input of this run and is meant to be replaced
                if before != self._last_written:
                    write_file(backup := next(self._backups()), read_bytes(self._path))
                    self._kept_before.append(backup)
                write_file(self._path, text)
            self._last_written = text
        paths = [*self._kept_before, *[self._path] * bool(self._last_written)]
        return Saved(folder, [path_from(folder, path) for path in paths]), self._path

    def _backups(self) -> Iterator[Path]:
        numbers = chain([""], (f"-{number}" for number in count(2)))
        paths = (self._path.with_suffix(f".backup{number}.toml") for number in numbers)
        return (path for path in paths if not path.exists())

    def _is_named(self, place: Place) -> bool:
        return place.field in self.layout.kept and not _UNNAMED.fullmatch(place.field)

    def _masks(self, place: Place) -> list[int]:
        if place.typeface is LAMP:
            return [self._glass.mask_of(place.field)]
        if place.typeface is CELL:
            return [self._glass.grids[place.field][place.index][place.column]]
        return [1 << segment for segment in self._glass.text[place.field][place.index].strokes]

    def _check(self, place: Place, symbol: str, picture: StatedPicture) -> None:
        is_one_segment = place.typeface in (LAMP, CELL)
        cell = None if is_one_segment else self._glass.text[place.field][place.index]
        mask = cell.mask if cell else self._masks(place)[0]
        if mask & ~(picture.lit | picture.dark):
            return
        glyphs = cell.glyphs if cell else {0: BLANK, mask: LIT}
        reading = glyphs.get(picture.lit & mask)
        if reading is None and len(cell.strokes if cell else "a") < mask.bit_count():
            return  # a partial map cannot tell
        if reading is None or reading.strip().lower() != symbol.lower():
            reads = "no character" if reading is None else reading.strip() or "dark"
            raise InputError(
                f"the glass map reads {place.label} as {reads} then, not {symbol or 'dark'}; "
                f"check the statement, or declare {place.field} again to learn it afresh"
            )


def known_glass(live: Device | None, like: Device | None, folder: Path) -> KnownGlass | None:
    """That of the device which gives the names, or else of the one in the folder, if it was imported."""
    device = like or (load_device(folder / DEVICE) if _says_imported(folder / DEVICE) else None)
    if not (device and device.glass and device.is_imported):
        return None
    if live and (
        live.face.panel != device.face.panel or (live.glass and not is_same_file(live.path, device.path))
    ):
        return None  # it is another unit, which takes only the names
    return KnownGlass(device)


def _says_imported(path: Path) -> bool:
    """Any other device is left unopened, since opening it runs its code."""
    return is_file(path) and bool(re.search(r"^\s*imported\s*=\s*true", read_text(path), re.I | re.M))


def _merged(known: str, learned: str, kept: set[str]) -> str:
    """The known map with only the fields `kept`, and those of the learned one. Its comments stay."""
    document = tomlkit.parse(known)

    def table(name: str) -> Any:
        spelling = next((each for each in document if each.lower() == name), name)
        return document.setdefault(spelling, tomlkit.table(is_super_table=name == "fonts" or None))

    for fields in map(table, _TABLES):
        for name in [each for each in fields if each.lower() not in kept]:
            del fields[name]
    fonts, groups = table("fonts"), table("undecided")
    used = {cell.lower() for cell in _fonts_of(table("text").unwrap())}
    used.update(_GROUP.findall(str([table(name).unwrap() for name in _TABLES]).lower()))
    for parts in (fonts, groups):
        for name in [each for each in parts if each.lower() not in used]:
            del parts[name]

    # The learned map's groups and fonts get names that the known one does not use.
    last = max((int(name[len("group") :]) for name in groups), default=0)
    new: Any = tomlkit.parse(
        _GROUP.sub(lambda found: f"group{int(found[0][len('group') :]) + last}", learned)
    )
    for name, font in new.get("fonts", {}).items():
        names = chain([name], (f"{name}{number}" for number in count(2)))
        fonts[free := next(each for each in names if each not in used)] = font.unwrap()
        for cell in (cell for cells in new["text"].values() for cell in cells if cell["font"] == name):
            cell["font"] = free
    for name in (*_TABLES, "undecided"):
        table(name).update(new.get(name, {}).items())
    for name in [each for each, value in document.items() if value == {}]:
        del document[name]
    return tomlkit.dumps(document)


def _fonts_of(text: Mapping[str, list[dict[str, Any]]]) -> Iterator[str]:
    cells = (cell for each in text.values() for cell in each)
    return (value for cell in cells for setting, value in cell.items() if setting.lower() == "font")
