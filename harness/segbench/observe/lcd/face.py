"""Draws a picture on a device's artwork."""

import importlib.util
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from segbench.observe.lcd.artwork import SVG, read_artwork
from segbench.support.errors import InputError
from segbench.trace.picture import Panel, bits, each_segment, union

_DARK_OPACITY, _UNPROBED_OPACITY, _MARKED_DARK_OPACITY = 0.05, 0.3, 0.35
_MARK_COLOUR = "#e01010"
GUARDS, UNSEEN, WATCHED = "data-guards", "data-unseen", "data-watched"
_FONT = "DejaVu Sans"
_LONGER_SIDE = 1000


@dataclass(frozen=True)
class Face:
    """An SVG with an element for each segment. With no `path`, a plain grid of SEGs and COMs."""

    panel: Panel
    path: Path | None = None
    segment_of_id: Mapping[str, int] | None = None  # by default, ids such as s12c3

    def svg(self, picture: str, marked: int = 0) -> ElementTree.Element:
        """The segments in the mask `marked` are drawn in red: strongly if lit, faintly if dark."""
        root, segment_of_id = self._artwork()
        lit, unprobed = bits(picture)
        for element in root.iter():
            segment = segment_of_id.get(element.get("id", ""))
            if segment is None:
                if "data-lit" in element.attrib:
                    add_style(element, f"opacity:{self._opacity_by_rule(element, lit, unprobed)}")
                continue
            is_marked = marked >> segment & 1
            if not lit >> segment & 1:
                dark = _UNPROBED_OPACITY if unprobed >> segment & 1 else _DARK_OPACITY
                add_style(element, f"opacity:{_MARKED_DARK_OPACITY if is_marked else dark}")
            if is_marked:
                for part in element.iter():
                    add_style(part, f"fill:{_MARK_COLOUR};color:{_MARK_COLOUR}")
        return root

    def for_page(self) -> dict[str, object]:
        """What viewer/glass.js needs to draw the same as `svg` does."""
        root, segment_of_id = self._artwork()
        for element in root.iter():
            if (segment := segment_of_id.get(element.get("id", ""))) is not None:
                element.set("data-segment", str(segment))
            elif "data-lit" in element.attrib:
                for rule, numbered in (("data-lit", "data-on"), ("data-dark", "data-off")):
                    if rule in element.attrib:
                        element.set(numbered, " ".join(map(str, each_segment(self._listed(element, rule)))))
        opacity = {"dark": _DARK_OPACITY, "unprobed": _UNPROBED_OPACITY, "markedDark": _MARKED_DARK_OPACITY}
        return {"svg": svg_text(root), "opacity": opacity, "mark": _MARK_COLOUR}

    def _artwork(self) -> tuple[ElementTree.Element, Mapping[str, int]]:
        root = read_artwork(self.path) if self.path else _grid(self.panel)
        size = [re.match(r"[0-9.]+", root.get(side, "")) for side in ("width", "height")]
        if "viewBox" not in root.attrib and size[0] and size[1]:  # or it would not scale
            root.set("viewBox", f"0 0 {size[0][0]} {size[1][0]}")
        return root, self.segment_of_id or {self.panel.name(each): each for each in self.panel.segments}

    def _listed(self, element: ElementTree.Element, rule: str) -> int:
        try:
            return sum({1 << self.panel.segment(name) for name in element.get(rule, "").split()})
        except ValueError as error:
            raise InputError(str(error), self.path) from None

    def _opacity_by_rule(self, element: ElementTree.Element, lit: int, unprobed: int) -> float:
        """For a part that is not one known segment: it shows when those that it lists are lit, or dark."""
        on, off = (self._listed(element, rule) for rule in ("data-lit", "data-dark"))
        if lit & on == on and not (lit | unprobed) & off:
            return 1
        if "data-dark" in element.attrib:  # one of several whole characters that lie on top of each other
            return 0
        return _UNPROBED_OPACITY if (lit | unprobed) & on else _DARK_OPACITY

    def drawn(self) -> int:
        """The mask of the segments that it has. A chip can drive more than the glass shows."""
        root, segment_of_id = self._artwork()
        ids = {element.get("id", "") for element in root.iter()}
        return union(1 << segment for name, segment in segment_of_id.items() if name in ids)

    def unseen(self) -> int:
        """The mask of the segments that it lists but cannot draw, since no camera saw them lit."""
        return self._marked(UNSEEN)

    def guards(self) -> int:
        """The mask of the places beside its rows at which any ink shows that a row is longer than drawn."""
        return self._marked(GUARDS)

    def _marked(self, attribute: str) -> int:
        parts = self.parts()[1]
        return union(
            1 << segment for each, segment in parts if segment is not None and attribute in each.attrib
        )

    def may_lack_segments(self) -> bool:
        """Whether it marks a part of the glass in which a camera must watch for more."""
        return any(WATCHED in each.attrib for each in self._artwork()[0].iter())

    def check(self) -> None:
        """Refuses bad artwork now, rather than at the end of a long run."""
        self.svg("")

    def png(self, picture: str, marked: int = 0, longer_side: int = _LONGER_SIDE) -> bytes:
        return rendered(self.svg(picture, marked), self.path, longer_side, longer_side)

    def parts(self) -> tuple[ElementTree.Element, list[tuple[ElementTree.Element, int | None]]]:
        """The artwork, and each element of it that lights, with its segment if it is just one."""
        root, segment_of_id = self._artwork()
        found = ((element, segment_of_id.get(element.get("id", ""))) for element in root.iter())
        return root, [
            (each, segment) for each, segment in found if segment is not None or each.get("data-lit")
        ]


def rendered(
    root: ElementTree.Element, path: Path | None, width: int, height: int, background: str | None = "white"
) -> bytes:
    """A PNG, as large as fits in that size."""
    import resvg_py

    try:
        image = resvg_py.svg_to_bytes(
            svg_string=svg_text(root),
            width=width,
            height=height,
            dpi=96,
            background=background,
            skip_system_fonts=True,
            font_files=font_files(),
            font_family=_FONT,
            serif_family=_FONT,
            sans_serif_family=_FONT,
        )
    except ValueError as error:
        raise InputError(f"cannot draw this SVG: {error}", path) from None
    return bytes(image)


def svg_text(root: ElementTree.Element) -> str:
    ElementTree.register_namespace("", SVG)
    return ElementTree.tostring(root, encoding="unicode")


def font_files() -> list[str]:
    """matplotlib's fonts, so that legends look the same everywhere, even on a machine with no fonts."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec
    folder = Path(str(spec.origin)).parent / "mpl-data" / "fonts" / "ttf"
    return [str(folder / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]


def add_style(element: ElementTree.Element, style: str) -> None:
    element.set("style", f"{element.get('style', '').rstrip('; ')};{style}".lstrip(";"))


def _grid(panel: Panel) -> ElementTree.Element:
    pitch, left, top = 30, 64, 34
    width, height = left + pitch * panel.segs + 10, top + pitch * panel.coms + 10
    root = ElementTree.Element(f"{{{SVG}}}svg", {"viewBox": f"0 0 {width} {height}", "font-size": "13"})

    def add(tag: str, text: str = "", **attributes: object) -> None:
        values = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        ElementTree.SubElement(root, f"{{{SVG}}}{tag}", values).text = text

    add("rect", width=width, height=height, fill="#c5cfb4")
    add("text", "SEG", x=8, y=top - 10)
    for com in range(panel.coms):
        add("text", f"COM{com}", x=8, y=top + pitch * com + 17)
    for index, segment in enumerate(panel.segments):
        seg, com = divmod(index, panel.coms)
        if com == 0:
            add("text", str(seg), x=left + pitch * seg + 12, y=top - 10, text_anchor="middle")
        add(
            "rect",
            id=panel.name(segment),
            x=left + pitch * seg,
            y=top + pitch * com,
            width=24,
            height=24,
            rx=3,
        )
    return root
