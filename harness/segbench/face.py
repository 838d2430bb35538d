"""Draws a picture on a device's artwork."""

import importlib.util
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from segbench.errors import InputError
from segbench.files import MEGABYTE, read_bytes
from segbench.picture import Panel, bits

MAX_FACE_BYTES = 16 * MEGABYTE
MAX_FACE_DEPTH = 100
_SVG = "http://www.w3.org/2000/svg"
_DARK_OPACITY, _UNPROBED_OPACITY, _MARKED_DARK_OPACITY = 0.05, 0.3, 0.35
_MARK_COLOUR = "#e01010"
_FONT = "DejaVu Sans"
_LONGER_SIDE = 1000


def ids_in(path: Path) -> list[str]:
    return re.findall(r"""\bid=["']([^"']*)""", read_bytes(path, MAX_FACE_BYTES).decode(errors="replace"))


@dataclass(frozen=True)
class Face:
    """An SVG with an element for each segment. With no `path`, a plain grid of SEGs and COMs."""

    panel: Panel
    path: Path | None = None
    segment_of_id: Mapping[str, int] | None = None  # by default, ids such as s12c3

    def svg(self, picture: str, marked: int = 0) -> ElementTree.Element:
        """The segments in the mask `marked` are drawn in red: strongly if lit, faintly if dark."""
        root = _parse(self.path) if self.path else _grid(self.panel)
        segment_of_id = self.segment_of_id or {self.panel.name(each): each for each in self.panel.segments}
        lit, unprobed = bits(picture)
        for element in root.iter():
            segment = segment_of_id.get(element.get("id", ""))
            if segment is None:
                if "data-lit" in element.attrib:
                    _add_style(element, f"opacity:{self._opacity_by_rule(element, lit, unprobed)}")
                continue
            is_marked = marked >> segment & 1
            if not lit >> segment & 1:
                dark = _UNPROBED_OPACITY if unprobed >> segment & 1 else _DARK_OPACITY
                _add_style(element, f"opacity:{_MARKED_DARK_OPACITY if is_marked else dark}")
            if is_marked:
                for part in element.iter():
                    _add_style(part, f"fill:{_MARK_COLOUR};color:{_MARK_COLOUR}")
        return root

    def _opacity_by_rule(self, element: ElementTree.Element, lit: int, unprobed: int) -> float:
        """For a part that is not one known segment: it shows when those that it lists are lit, or dark."""
        try:
            on, off = (
                sum({1 << self.panel.segment(name) for name in element.get(rule, "").split()})
                for rule in ("data-lit", "data-dark")
            )
        except ValueError as error:
            raise InputError(str(error), self.path) from None
        if lit & on == on and not (lit | unprobed) & off:
            return 1
        if "data-dark" in element.attrib:  # one of several whole characters that lie on top of each other
            return 0
        return _UNPROBED_OPACITY if (lit | unprobed) & on else _DARK_OPACITY

    def check(self) -> None:
        """Refuses bad artwork now, rather than at the end of a long run."""
        self.svg("")

    def png(self, picture: str, marked: int = 0, longer_side: int = _LONGER_SIDE) -> bytes:
        import resvg_py

        ElementTree.register_namespace("", _SVG)
        try:
            image = resvg_py.svg_to_bytes(
                svg_string=ElementTree.tostring(self.svg(picture, marked), encoding="unicode"),
                width=longer_side,
                height=longer_side,
                dpi=96,
                background="white",
                skip_system_fonts=True,
                font_files=_font_files(),
                font_family=_FONT,
                serif_family=_FONT,
                sans_serif_family=_FONT,
            )
        except ValueError as error:
            raise InputError(f"cannot draw this SVG: {error}", self.path) from None
        return bytes(image)


def _font_files() -> list[str]:
    """matplotlib's fonts, so that legends look the same everywhere, even on a machine with no fonts."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec
    folder = Path(str(spec.origin)).parent / "mpl-data" / "fonts" / "ttf"
    return [str(folder / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]


def _add_style(element: ElementTree.Element, style: str) -> None:
    element.set("style", f"{element.get('style', '').rstrip('; ')};{style}".lstrip(";"))


def _parse(path: Path) -> ElementTree.Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import fromstring

    try:
        root = fromstring(read_bytes(path, MAX_FACE_BYTES))
    except ElementTree.ParseError as error:
        raise InputError(
            f"this is not valid SVG: {str(error).split(':')[0]}", path, error.position[0]
        ) from None
    except DefusedXmlException:
        raise InputError("a face cannot declare XML entities; save it as plain SVG", path) from None
    except (LookupError, ValueError) as error:
        raise InputError(f"this is not valid SVG: {error}", path) from None
    level = [root]
    for _ in range(MAX_FACE_DEPTH):
        for element in level:  # a face must not pull in other files
            for name, value in list(element.attrib.items()):
                if name.endswith("href") and not value.startswith(("#", "data:")):
                    del element.attrib[name]
        level = [child for element in level for child in element]
    if level:
        raise InputError(f"elements nest over {MAX_FACE_DEPTH} deep", path)
    return root


def _grid(panel: Panel) -> ElementTree.Element:
    pitch, left, top = 30, 64, 34
    width, height = left + pitch * panel.segs + 10, top + pitch * panel.coms + 10
    root = ElementTree.Element(f"{{{_SVG}}}svg", {"viewBox": f"0 0 {width} {height}", "font-size": "13"})

    def add(tag: str, text: str = "", **attributes: object) -> None:
        values = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        ElementTree.SubElement(root, f"{{{_SVG}}}{tag}", values).text = text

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
