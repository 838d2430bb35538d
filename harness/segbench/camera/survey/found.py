"""What was found of an unknown glass, and the drawing of that as a face."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import cv2
import numpy as np

from segbench.camera.arrays import Array
from segbench.observe.lcd.artwork import SVG
from segbench.observe.lcd.face import GUARDS
from segbench.trace.picture import Panel

COMS = 4  # of the made-up pins, so that the number of a piece is that of its segment
_DARK_GLASS, DARK_INK, _LIGHT_GLASS, LIGHT_INK = "#14181a", "#181c18", "#c5cfb4", "#f0f4e8"
_ENLARGED = 4  # for tracing, so that an outline can pass between pixels
_TOLERANCE = 0.35  # of an outline, in pixels


@dataclass(frozen=True)
class Piece:
    """Ink that lights as one. A segment may be several pieces, but a piece is never several segments."""

    rings: Sequence[Array]  # closed outlines, each of rows of x and y; one inside another is a hole
    stroke: str | None = None  # what it is, if its place tells: `litres[0].a`, or a lamp's name
    legend: int | None = None  # the same for pieces that look like the letters of one
    guards: str | None = None  # a row that cannot be read while there is ink here, where none was ever seen

    @classmethod
    def traced(cls, mask: Array, x: int = 0, y: int = 0, stroke: str | None = None) -> "Piece":
        """From its pixels, in an image whose top left pixel is at `x` and `y` of the backdrop."""
        padded = np.pad((mask > 0).astype(np.uint8) * 255, 1)
        large = cv2.resize(padded, None, fx=_ENLARGED, fy=_ENLARGED, interpolation=cv2.INTER_LINEAR)
        contours, _ = cv2.findContours((large > 110).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        rings = (cv2.approxPolyDP(each, _TOLERANCE * _ENLARGED, True)[:, 0] for each in contours)
        return cls([(ring + 0.5) / _ENLARGED - 1.5 + (x, y) for ring in rings if len(ring) > 2], stroke)


@dataclass(frozen=True)
class Survey:
    """Points are in the backdrop's pixels, whose centres are at whole numbers."""

    backdrop: Array  # a straightened photograph of the glass and its surroundings, in BGR
    window: Array  # the outline of the glass, as rows of x and y
    is_negative: bool  # light segments on a dark glass
    pieces: Sequence[Piece]
    is_window_blank: bool = False  # whether the backdrop already shows the glass with nothing lit

    def face(self) -> str:
        """An SVG in which piece n is segment n."""
        height, width = self.backdrop.shape[:2]
        root = Element("svg", xmlns=SVG, viewBox=f"0 0 {width} {height}")
        _, jpeg = cv2.imencode(".jpg", self.backdrop, [cv2.IMWRITE_JPEG_QUALITY, 88])
        link = f"data:image/jpeg;base64,{b64encode(jpeg.tobytes()).decode()}"
        SubElement(root, "image", width=str(width), height=str(height), href=link)
        glass, ink = (_DARK_GLASS, LIGHT_INK) if self.is_negative else (_LIGHT_GLASS, DARK_INK)
        fill = "none" if self.is_window_blank else glass
        SubElement(root, "polygon", id="window", points=_points(self.window), fill=fill)
        segments = SubElement(root, "g", {"fill": ink, "fill-rule": "evenodd"})
        panel = panel_for(len(self.pieces))
        for segment, piece in enumerate(self.pieces):
            outline = "".join(f"M{_points(ring)}z" for ring in piece.rings)
            path = SubElement(segments, "path", id=panel.name(segment), d=outline)
            if piece.stroke:
                path.set("data-stroke", piece.stroke)
            if piece.legend is not None:
                path.set("data-legend", str(piece.legend))
            if piece.guards:
                path.set(GUARDS, piece.guards)
        indent(root)
        return tostring(root, encoding="unicode") + "\n"


def panel_for(segments: int) -> Panel:
    return Panel(max(1, -(-segments // COMS)), COMS)


def _points(ring: Iterable[Array]) -> str:
    return " ".join(f"{x + 0.5:.1f},{y + 0.5:.1f}" for x, y in ring)
