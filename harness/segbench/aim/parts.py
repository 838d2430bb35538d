"""The parts of a glass that can be dragged, and a face's layout once they have been."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from segbench.camera.arrays import Array, projected, scaling
from segbench.camera.layout import Layout
from segbench.device.device import Device

Shifts = Mapping[int, tuple[int, int]]
"""How far each segment has been moved, in a layout's pixels."""

_TOLERANCE = 0.06  # of an outline, in strokes


class Part(NamedTuple):
    """The strokes of one character's place, or else one segment."""

    name: str
    members: list[int]  # places in the layout's arrays


def parts_of(device: Device, layout: Layout) -> list[Part]:
    members: dict[str, list[int]] = {}
    for place, segment in enumerate(map(int, layout.segments)):
        label = device.labels.get(segment) or device.face.panel.name(segment)
        members.setdefault(label.partition(".")[0], []).append(place)
    return [Part(*each) for each in sorted(members.items())]


def outlines_of(layout: Layout) -> list[list[Array]]:
    """The rings of each segment, on the canvas."""
    to_canvas, outlines = np.linalg.inv(layout.from_canvas), []
    for shape in layout.shapes:
        ink = (shape.ink > 127).astype(np.uint8)
        rings, _ = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=(shape.x, shape.y))
        fewer = (cv2.approxPolyDP(each, max(0.7, _TOLERANCE * layout.stroke), True)[:, 0] for each in rings)
        outlines.append([projected(to_canvas, each) for each in fewer])
    return outlines


def corners_of(layout: Layout) -> Array:
    """Of the glass on the canvas, clockwise from the top left."""
    middle = layout.corners.mean(0)
    corners = layout.windows[0] if len(layout.windows) else middle + (layout.corners - middle) * 1.1
    return projected(np.linalg.inv(layout.from_canvas), corners)


def moved(layout: Layout, shifts: Shifts) -> Layout:
    """At once, where drawing the changed face would take seconds."""
    if not shifts:
        return layout
    by = np.array([shifts.get(int(segment), (0, 0)) for segment in layout.segments])
    pad = int(np.abs(by).max())
    boxes = layout.boxes.copy()
    boxes[:, :2] += by + pad
    return replace(
        layout,
        from_canvas=scaling(1, -pad, -pad) @ layout.from_canvas,
        backdrop=cv2.copyMakeBorder(layout.backdrop, pad, pad, pad, pad, cv2.BORDER_REPLICATE),
        boxes=boxes,
        windows=layout.windows + pad,
        to_view=layout.to_view @ scaling(1, pad, pad),
        feature_points=layout.feature_points + pad,
    )
