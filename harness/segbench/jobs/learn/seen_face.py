"""A face that a camera saw. Its pins are made up, and a segment may be in several pieces."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from xml.etree import ElementTree

from segbench.jobs.learn.advice import listed
from segbench.jobs.learn.wiring import Wiring
from segbench.observe.lcd.artwork import SVG, read_artwork
from segbench.observe.lcd.face import GUARDS, UNSEEN, WATCHED, Face
from segbench.support.errors import InputError
from segbench.support.files import write_file
from segbench.trace.picture import Panel, each_segment, union

_PIN = re.compile(r"s([0-9]{1,3})c([0-7])")


class SeenFace:
    def __init__(self, path: Path, spare: int = 0) -> None:
        """`spare` is how many more pins to make up, for strokes that may never have been lit."""
        self._root = read_artwork(path)
        found = [(_PIN.fullmatch(each.get("id", "")), each) for each in self._root.iter()]
        pins = [(int(pin[1]), int(pin[2])) for pin, each in found if pin]
        if not pins:
            raise InputError("this face has no segment with an id such as s0c0; move it away", path)
        coms = max(4, *(com + 1 for _, com in pins))
        self.panel = Panel(max(max(seg for seg, _ in pins) + 1, -(-(len(pins) + spare) // coms)), coms)
        self._parts = {self.panel.segment(pin[0]): each for pin, each in found if pin}
        self.drawn = union(1 << at for at, each in self._parts.items() if UNSEEN not in each.attrib)
        self.joinable = self.drawn  # the pieces that may be joined into one segment
        self.left_out: list[str] = []  # photographs that could not be used, and why
        self.kept_at: Path | None = None  # if a person has edited it, so that nothing can be added to it

    @classmethod
    def drawn_as(cls, svg: str, spare: int = 0) -> "SeenFace":
        with _as_file(svg) as path:
            return cls(path, spare)

    @property
    def named(self) -> dict[str, int]:
        """The pieces that the face itself says are each stroke, by the stroke's label."""
        return self._sorted_by("data-stroke")

    @property
    def legends(self) -> list[int]:
        """The pieces of each line of letters."""
        return list(self._sorted_by("data-legend").values())

    @property
    def guards(self) -> dict[str, int]:
        """The pieces that must be dark for each row to be read."""
        return self._sorted_by(GUARDS)

    def _sorted_by(self, attribute: str) -> dict[str, int]:
        pieces: dict[str, int] = {}
        for segment, part in self._parts.items():
            if value := part.get(attribute):
                pieces[value] = pieces.get(value, 0) | 1 << segment
        return pieces

    def watch_for_more(self) -> None:
        """Has a camera look for ink in the window that is no segment of this face."""
        for each in self._root.iter():
            if each.get("id") == "window":
                each.set(WATCHED, "")

    @property
    def _is_watched(self) -> bool:
        return any(WATCHED in each.attrib for each in self._root.iter())

    @contextmanager
    def opened(self) -> Iterator[Face]:
        root = deepcopy(self._root)
        self._mark_unseen(root, self.panel.mask if self._is_watched else 0)
        with _as_file(_text(root)) as path:
            yield Face(self.panel, path)

    def text(self, wiring: Wiring) -> str:
        """With the pieces of each segment as one, and an empty mark for each that was never found."""
        if self.kept_at and not self._is_watched:
            self._require_marks(wiring)
        root = deepcopy(self._root)
        parents = {child: parent for parent in root.iter() for child in parent}
        parts = {each.get("id"): each for each in root.iter()}
        for first, pieces in wiring.joined.items():
            paths = [parts[self.panel.name(each)] for each in each_segment(pieces)]
            group = ElementTree.SubElement(parents[paths[0]], f"{{{SVG}}}g", id=self.panel.name(first))
            for each in paths:
                parents[each].remove(each)
                del each.attrib["id"]
                group.append(each)
        self._mark_unseen(root, union(wiring.candidates.values()) & ~self.drawn)
        ElementTree.indent(root)
        return _text(root)

    def _require_marks(self, wiring: Wiring) -> None:
        """A camera gives a segment that the face does not list as dark, and one that is marked as unknown."""
        known = union(1 << segment for segment in self._parts)
        lacking = {
            stroke.place.label: None
            for stroke, segments in wiring.candidates.items()
            if segments & ~known and not segments & known & ~self.drawn
        }
        if lacking:
            raise InputError(
                f"this face has been edited, and has no outline for {listed(list(lacking))}; "
                "move it away, so that learn can draw a new one",
                self.kept_at,
            )

    def _mark_unseen(self, root: ElementTree.Element, segments: int) -> None:
        for segment in each_segment(segments):
            if segment not in self._parts:
                ElementTree.SubElement(root, f"{{{SVG}}}g", {"id": self.panel.name(segment), UNSEEN: ""})


def _text(root: ElementTree.Element) -> str:
    ElementTree.register_namespace("", SVG)
    return ElementTree.tostring(root, encoding="unicode") + "\n"


@contextmanager
def _as_file(svg: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        write_file(path := Path(folder) / "face.svg", svg)
        yield path
