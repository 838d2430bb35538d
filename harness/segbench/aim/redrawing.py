"""Changes a face's SVG: moves segments, and puts a photograph in place of the drawing round them."""

import math
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

import cv2
import numpy as np

from segbench.aim.backdrop import Backdrop
from segbench.camera.arrays import Array
from segbench.camera.raster import Crop, Raster
from segbench.camera.survey.found import DARK_INK, LIGHT_INK
from segbench.observe.lcd.artwork import SVG
from segbench.observe.lcd.face import Face, add_style, svg_text
from segbench.support.errors import InputError

_DRAWS = re.compile(r".*\}(svg|g|use|switch|image|path|rect|circle|ellipse|line|polyline|polygon|text)")
_GROUP, _IMAGE = f"{{{SVG}}}g", f"{{{SVG}}}image"
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_HIDDEN = {"opacity": "0"}


class Redrawing:
    """Lengths and places are given on the face's canvas."""

    def __init__(self, face: Face) -> None:
        self._face = face
        self._root, self._parts = face.parts()
        if len(box := _numbers(self._root.get("viewBox", ""))) != 4:
            raise InputError("this face has no size; give its <svg> a viewBox", face.path)
        whole = Raster(face).whole
        self._box, canvas = np.array(box).reshape(2, 2), np.array([whole.width, whole.height])
        self._pixel = float((self._box[1] / canvas).max())  # in the SVG's own units
        self._origin = self._box[0] - (canvas * self._pixel - self._box[1]) / 2

    def text(self) -> str:
        return svg_text(self._root) + "\n"

    def move(self, shifts: Mapping[int, Array]) -> None:
        stretches = dict(_stretches(self._root, np.eye(2)))
        for element, segment in self._parts:
            if segment is None:  # a whole character, which goes with its strokes
                segment = self._face.panel.segment(element.attrib["data-lit"].split()[0])
            if segment in shifts:
                x, y = np.linalg.pinv(stretches[element]) @ shifts[segment] * self._pixel
                element.set("transform", f"translate({x:.5g} {y:.5g}) {element.get('transform', '')}".strip())

    def set_backdrop(self, backdrop: Backdrop) -> None:
        root = self._root
        root[:] = [each for each in root if each.tag != _IMAGE or each in dict(self._parts)]
        self._hide_artwork(root, {each for each, _ in self._parts})
        place = self._place_of(backdrop.crop)
        _, jpeg = cv2.imencode(".jpg", backdrop.image, [cv2.IMWRITE_JPEG_QUALITY, 88])
        image = dict(zip(("x", "y", "width", "height"), (f"{each:.6g}" for each in place.flat), strict=True))
        link = f"data:image/jpeg;base64,{b64encode(jpeg.tobytes()).decode()}"
        root.insert(0, Element(_IMAGE, image, preserveAspectRatio="none", href=link))
        root.set("viewBox", " ".join(image.values()))
        for side in ("width", "height"):
            root.attrib.pop(side, None)

    def set_ink(self, is_negative: bool) -> None:
        colour = LIGHT_INK if is_negative else DARK_INK
        for part in (part for element, _ in self._parts for part in element.iter()):
            paint = "stroke" if part.get("stroke", "none") != "none" else "color"
            add_style(part, f"{paint}:{colour}" + f";fill:{colour}" * (part.get("fill") != "none"))

    def _place_of(self, crop: Crop) -> Array:
        corner, size = np.array([crop.x, crop.y]), np.array(crop.size) / crop.scale
        return np.array([self._origin + corner * self._pixel, size * self._pixel])

    def _hide_artwork(self, parent: Element, parts: set[Element]) -> None:
        """It is kept, since a segment may be a <use> of it."""
        for index, child in enumerate(parent):
            if child in parts or not _DRAWS.fullmatch(child.tag) or child.attrib == _HIDDEN:
                continue
            if not parts.isdisjoint(child.iter()):
                self._hide_artwork(child, parts)
            elif child.get("fill") != "none" or child.get("id") != "window":
                parent[index] = Element(_GROUP, _HIDDEN)
                parent[index].append(child)


def _numbers(text: str) -> list[float]:
    return [float(each) for each in _NUMBER.findall(text)]


def _stretches(parent: Element, stretch: Array) -> Iterator[tuple[Element, Array]]:
    """For each element, the 2 × 2 matrix from the units of its `transform` to the SVG's own."""
    for child in parent:
        yield child, stretch
        inner = stretch
        for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", child.get("transform", "")):
            inner = inner @ _stretch_of(name, _numbers(arguments))
        yield from _stretches(child, inner)


def _stretch_of(name: str, numbers: list[float]) -> Array:
    match name, numbers:
        case "matrix", [a, b, c, d, _, _]:
            return np.array([[a, c], [b, d]])
        case "scale", [x, *rest]:
            return np.diag([x, rest[0] if rest else x])
        case "rotate", [degrees, *_]:
            return np.asarray(cv2.getRotationMatrix2D((0, 0), -degrees, 1)[:, :2])
        case "skewX", [degrees]:
            return np.array([[1, math.tan(math.radians(degrees))], [0, 1]])
        case "skewY", [degrees]:
            return np.array([[1, 0], [math.tan(math.radians(degrees)), 1]])
    return np.eye(2)
