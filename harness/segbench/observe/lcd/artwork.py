"""Reads a face's SVG, and keeps only what draws: a face can run no script and pull in no other file."""

import re
from pathlib import Path
from xml.etree import ElementTree

from segbench.support.errors import InputError
from segbench.support.files import MEGABYTE, read_bytes, read_text

SVG = "http://www.w3.org/2000/svg"
MAX_FACE_BYTES = 16 * MEGABYTE
MAX_FACE_DEPTH = 100
_DRAWING = re.compile(
    rf"\{{{re.escape(SVG)}\}}(svg|g|defs|symbol|use|switch|style|image|path|rect|circle|ellipse|line|polyline|polygon"
    r"|text|tspan|textPath|linearGradient|radialGradient|stop|pattern|clipPath|mask|marker|filter|fe[A-Z]\w+)"
)


def ids_in(path: Path) -> list[str]:
    return re.findall(r"""\bid=["']([^"']*)""", read_text(path, MAX_FACE_BYTES))


def read_artwork(path: Path) -> ElementTree.Element:
    root = _parse(path)
    level = [root]
    for _ in range(MAX_FACE_DEPTH):
        for element in level:
            element.tag = element.tag if element.tag.startswith("{") else f"{{{SVG}}}{element.tag}"
            element.tag = f"{{{SVG}}}g" if element.tag == f"{{{SVG}}}a" else element.tag
            if not _DRAWING.fullmatch(element.tag):
                tail = element.tail
                element.clear()
                element.tag, element.tail = f"{{{SVG}}}g", tail
            for name, value in list(element.attrib.items()):
                is_link_out = name.endswith("href") and not value.startswith(("#", "data:image/"))
                if (
                    is_link_out
                    or name.lower().startswith("on")
                    or name in ("data-segment", "data-on", "data-off")
                ):
                    del element.attrib[name]
        level = [child for element in level for child in element]
    if level:
        raise InputError(f"elements nest over {MAX_FACE_DEPTH} deep", path)
    if root.tag != f"{{{SVG}}}svg":
        raise InputError("this is not SVG: its outermost element must be <svg>", path)
    return root


def _parse(path: Path) -> ElementTree.Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import fromstring

    try:
        root: ElementTree.Element = fromstring(read_bytes(path, MAX_FACE_BYTES))
    except ElementTree.ParseError as error:
        raise InputError(
            f"this is not valid SVG: {str(error).split(':')[0]}", path, error.position[0]
        ) from None
    except DefusedXmlException:
        raise InputError("a face cannot declare XML entities; save it as plain SVG", path) from None
    except (LookupError, ValueError) as error:
        raise InputError(f"this is not valid SVG: {error}", path) from None
    return root
