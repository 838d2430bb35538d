"""Where each segment of a face lies, and the separate pieces of ink that it is made of."""

import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from segbench.observe.lcd.artwork import SVG
from segbench.observe.lcd.face import Face, add_style, rendered

_CANVAS, _SIDE = 600, 1600  # pixels along the whole face, for a first look; and along its glass
_MARGIN = 0.03  # of the glass
_SPECK = 6  # pixels
_COLOUR_STEP = 8  # so that a colour that is drawn a shade out still names its segment
_REGION = {"x": "-0.3", "y": "-0.3", "width": "1.6", "height": "1.6"}  # of a filter, round its element
_FAINT = 85  # of 255
Points = NDArray[np.float64]  # rows of x and y


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


def box_round(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, eq=False)
class Shape:
    """The pixels of a segment, or of one piece of it."""

    segment: int
    points: Points  # row by row, and from the left

    @cached_property
    def box(self) -> Box:
        return Box(*self.points.min(0).tolist(), *(self.points.max(0) + 1).tolist())

    @cached_property
    def pieces(self) -> list["Shape"]:
        """The parts that do not touch each other."""
        is_new_run = (np.diff(self.points, axis=0) != (1, 0)).any(1)
        runs = np.split(self.points, np.flatnonzero(is_new_run) + 1)
        leaders = list(range(len(runs)))

        def leader(run: int) -> int:
            while leaders[run] != run:
                leaders[run] = run = leaders[leaders[run]]
            return run

        rows: dict[float, list[tuple[int, float, float]]] = {}
        for index, run in enumerate(runs):
            (start, y), end = run[0].tolist(), float(run[-1, 0])
            for other, its_start, its_end in rows.get(y - 1, ()):
                if its_start <= end and start <= its_end:
                    leaders[leader(other)] = leader(index)
            rows.setdefault(y, []).append((index, start, end))
        joined: dict[int, list[Points]] = {}
        for index, run in enumerate(runs):
            joined.setdefault(leader(index), []).append(run)
        pieces = (Shape(self.segment, np.concatenate(each)) for each in joined.values())
        return [piece for piece in pieces if len(piece.points) > _SPECK]


def shapes_of(face: Face) -> list[Shape]:
    """Those of the segments that draw something, in pixels of a close view of the glass.

    One drawing gives nearly all, since each has a colour of its own. A segment that others cover is drawn by
    itself, and so is a stroked line, which has no area for a filter to colour.
    """
    root, parts = face.parts()
    segments = sorted({segment for _, segment in parts if segment is not None})
    whole = Box(0, 0, *_decoded(rendered(Element(root.tag, root.attrib), face.path, _CANVAS, _CANVAS)).size)
    if not (corners := _drawn(face, segments, whole, whole, 1).getbbox()):
        return []
    glass = Box(*corners)
    side = max(glass.width, glass.height)
    room = _MARGIN * side + 2
    view = Box(glass.left - room, glass.top - room, glass.right + room, glass.bottom + room)
    close = partial(_drawn, face, whole=whole, view=view, scale=_SIDE / (side + 2 * room))
    found = {each.segment: each for each in _by_colour(close(segments, in_colour=True))}
    for segment in set(segments) - set(found):
        ys, xs = np.nonzero(np.asarray(close([segment]))[..., 3] > _FAINT)
        if len(xs):
            found[segment] = Shape(segment, np.column_stack([xs, ys]).astype(np.float64))
    return [found[segment] for segment in segments if segment in found]


def _drawn(
    face: Face, segments: Collection[int], whole: Box, view: Box, scale: float, in_colour: bool = False
) -> Image.Image:
    """Just those segments, on a clear ground."""
    root, parts = face.parts()
    wanted = {each: segment for each, segment in parts if segment is not None and segment in segments}
    _keep_only(root, wanted)
    for element, segment in wanted.items() if in_colour else ():
        _colour(root, element, segment)
    root.attrib |= {"width": str(whole.width), "height": str(whole.height)}
    width, height = round(view.width * scale), round(view.height * scale)
    outer = Element(f"{{{SVG}}}svg", width=str(width), height=str(height))
    outer.set("viewBox", f"{view.left} {view.top} {view.width} {view.height}")
    outer.append(root)
    return _decoded(rendered(outer, face.path, width, height, None))


def _keep_only(element: Element, wanted: Mapping[Element, int]) -> None:
    """All else goes into <defs>, where it draws nothing but can still be referred to."""
    add_style(element, "opacity:1;filter:none;mix-blend-mode:normal")
    if element in wanted:
        return
    hidden = Element(f"{{{SVG}}}defs")
    hidden.extend(child for child in element if not any(each in wanted for each in child.iter()))
    shown = [child for child in element if any(each in wanted for each in child.iter())]
    element[:] = [hidden, *shown]
    for child in shown:
        _keep_only(child, wanted)


def _colour(root: Element, element: Element, segment: int) -> None:
    """Makes it one flat colour, with hard edges."""
    name = f"segbench-colour-{segment}"
    flat = SubElement(
        root, f"{{{SVG}}}filter", {"id": name, "color-interpolation-filters": "sRGB", **_REGION}
    )
    transfer = SubElement(flat, f"{{{SVG}}}feComponentTransfer")
    levels = [(segment >> shift & 31) * _COLOUR_STEP / 255 for shift in (0, 5, 10)]
    for channel, table in zip("RGBA", [*map(str, levels), "0 1 1"], strict=True):
        SubElement(transfer, f"{{{SVG}}}feFunc{channel}", type="discrete", tableValues=table)
    add_style(element, f"filter:url(#{name})")


def _by_colour(image: Image.Image) -> Iterator[Shape]:
    pixels = np.asarray(image)
    ys, xs = np.nonzero(pixels[..., 3] == 255)
    segments = np.rint(pixels[ys, xs, :3] / _COLOUR_STEP).astype(int) @ (1, 1 << 5, 1 << 10)
    order = np.argsort(segments, kind="stable")
    found, starts = np.unique(segments[order], return_index=True)
    points = np.column_stack([xs, ys]).astype(np.float64)[order]
    return map(Shape, found.tolist(), np.split(points, starts[1:]))


def _decoded(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png)).convert("RGBA")
