"""A face as images: its backdrop, and the pixels of each segment.

The *canvas* is the whole face drawn 1,000 pixels along its longer side, as `Face.png` draws it.
"""

from collections.abc import Collection, Iterator
from copy import deepcopy
from functools import cached_property
from itertools import combinations, count
from math import comb
from random import Random
from typing import NamedTuple
from xml.etree import ElementTree

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, scaling
from segbench.observe.lcd.artwork import SVG
from segbench.observe.lcd.face import WATCHED, Face, add_style, rendered

CANVAS = 1000


class Crop(NamedTuple):
    """A part of the canvas, and how much it is enlarged."""

    x: float
    y: float
    width: float
    height: float
    scale: float = 1

    @property
    def size(self) -> tuple[int, int]:
        return max(1, round(self.width * self.scale)), max(1, round(self.height * self.scale))

    @property
    def from_canvas(self) -> Pose:
        return scaling(self.scale, self.x, self.y)


class Shape(NamedTuple):
    """The pixels of one segment."""

    segment: int
    x: int
    y: int
    ink: Array  # from 0 to 255

    @property
    def place(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.ink.shape[0]), slice(self.x, self.x + self.ink.shape[1])


class Raster:
    def __init__(self, face: Face) -> None:
        self._face = face
        self._root, self._parts = face.parts()
        self.segments = sorted({segment for _, segment in self._parts if segment is not None})

    @cached_property
    def whole(self) -> Crop:
        root = ElementTree.Element(self._root.tag, self._root.attrib)
        height, width = _decoded(rendered(root, self._face.path, CANVAS, CANVAS)).shape[:2]
        return Crop(0, 0, width, height)

    def image(self, crop: Crop, lit: Collection[int] = ()) -> Array:
        """In BGR, on white. Dark segments do not show at all."""
        return self._drawn(crop, lit, alone=False)[..., :3]

    def cover(self, crop: Crop) -> Array:
        """How much of each pixel any segment covers, from 0 to 255."""
        return self._drawn(crop, self.segments, alone=True)[..., 3]

    def watched(self, crop: Crop) -> Array:
        """Likewise for the part of the glass that may have more segments."""
        root = deepcopy(self._root)
        for element in root.iter():
            if WATCHED in element.attrib:
                add_style(element, "visibility:visible;fill:black")
        add_style(root, "visibility:hidden")
        return self._cropped(root, crop, None)[..., 3]

    def shapes(self, crop: Crop, is_negative: bool = False) -> Iterator[Shape]:
        """Those that show in the crop. Ink is the dark of a segment, or on a negative glass its light.

        A drawing for each segment would take minutes. So each is in its own half of a dozen drawings, and is
        what those have in common.
        """
        planes = next(n for n in count(2) if comb(n, n // 2) >= 2 * len(self.segments))
        chosen = Random(0).sample(list(combinations(range(planes), planes // 2)), len(self.segments))
        codes = dict(zip(self.segments, chosen, strict=True))
        inks = [
            _ink(self._drawn(crop, {each for each in codes if plane in codes[each]}, alone=True), is_negative)
            for plane in range(planes)
        ]
        seen = np.zeros(inks[0].shape, np.int32)
        faint = max(int(ink.max()) for ink in inks) // 4
        for plane, ink in enumerate(inks):
            seen |= (ink > faint).astype(np.int32) << plane
        rows, columns = np.nonzero(seen)
        found = seen[rows, columns]
        for segment, code in codes.items():
            if (own := found == sum(1 << plane for plane in code)).any():
                x, y = (max(0, int(each[own].min()) - 2) for each in (columns, rows))
                place = slice(y, rows[own].max() + 3), slice(x, columns[own].max() + 3)
                yield Shape(segment, x, y, np.min([inks[plane][place] for plane in code], axis=0))

    def _drawn(self, crop: Crop, lit: Collection[int], alone: bool) -> Array:
        root = self._root
        changed = [root, *(element for element, _ in self._parts)]
        before = [dict(element.attrib) for element in changed]
        for element, segment in self._parts:
            add_style(element, "visibility:visible" if segment in lit else "display:none")
        add_style(root, "visibility:hidden" if alone else "visibility:visible")
        try:
            return self._cropped(root, crop, None if alone else "white")
        finally:
            for element, attributes in zip(changed, before, strict=True):
                element.attrib = attributes

    def _cropped(self, root: ElementTree.Element, crop: Crop, background: str | None) -> Array:
        root.attrib |= {"width": str(self.whole.width), "height": str(self.whole.height)}
        width, height = crop.size
        box = f"{crop.x} {crop.y} {width / crop.scale} {height / crop.scale}"
        outer = ElementTree.Element(f"{{{SVG}}}svg", width=str(width), height=str(height), viewBox=box)
        outer.append(root)
        return _decoded(rendered(outer, self._face.path, width, height, background))


def _decoded(png: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED))


def _ink(image: Array, is_negative: bool) -> Array:
    grey = cv2.cvtColor(image, cv2.COLOR_BGRA2GRAY)
    return cv2.multiply(image[..., 3], grey if is_negative else 255 - grey, scale=1 / 255)
