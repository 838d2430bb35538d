"""Draws a first map with its names on it."""

import io
from collections.abc import Sequence
from itertools import cycle, product

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from segbench.jobs.new_device.first_map import FirstMap
from segbench.jobs.new_device.shapes import Box, Points, Shape, box_round
from segbench.observe.lcd.face import font_files

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#a23b9c", "#8a6d00", "#c1123f", "#4b3fbf")
_MARGIN, _PADDING = 130, 3
_FIELD_TYPE, _LAMP_TYPE = 30, 19


def labelled_picture(found: FirstMap) -> bytes:
    """A PNG. Each thing has the colour of its name, and each row and grid has a frame too."""
    fields = {name: [each for cell in cells for each in cell.shapes] for name, cells in found.text.items()}
    fields |= {name: [cell for row in rows for cell in row if cell] for name, rows in found.grids.items()}
    colours = dict(zip([*fields, *found.lamps], cycle(_COLOURS)))
    names = {segment: name for name, segment in found.lamps.items()}
    names |= {each.segment: name for name, shapes in fields.items() for each in shapes}
    sheet = _Sheet(found.shapes)
    for shape in found.shapes:
        sheet.ink(shape, colours[names[shape.segment]])
    for name, shapes in fields.items():
        box = box_round(each.box for each in shapes)
        sheet.frame(box, colours[name])
        sheet.tag(name, box, np.concatenate([each.points for each in shapes]), colours[name], _FIELD_TYPE)
    for shape in found.shapes:
        if (name := names[shape.segment]) in found.lamps:
            sheet.tag(name, shape.box, shape.points, colours[name], _LAMP_TYPE)
    return sheet.png()


class _Sheet:
    def __init__(self, shapes: Sequence[Shape]) -> None:
        box = box_round([Box(0, 0, 1, 1), *(each.box for each in shapes)])
        self._image = Image.new("RGB", (int(box.right) + 2 * _MARGIN, int(box.bottom) + 2 * _MARGIN), "white")
        self._draw = ImageDraw.Draw(self._image)
        self._cost = np.zeros(self._image.size[::-1])  # of hiding each pixel under a tag

    def ink(self, shape: Shape, colour: str) -> None:
        points = shape.points.astype(int) + _MARGIN
        self._draw.point(points.ravel().tolist(), colour)
        self._cost[points[:, 1], points[:, 0]] = 1

    def frame(self, box: Box, colour: str) -> None:
        corners = np.add(box, _MARGIN) + np.array([-1, -1, 1, 1]) * 2 * _PADDING
        self._draw.rectangle(corners.tolist(), outline=colour, width=2)

    def tag(self, text: str, box: Box, ink: Points, colour: str, size: int) -> None:
        """On whichever side of the box it hides least, with a line to the nearest ink."""
        font = ImageFont.truetype(font_files()[0], size)
        width, height = int(font.getlength(text)) + 2 * _PADDING, size + 2 * _PADDING
        left, top, right, bottom = (int(each) + _MARGIN for each in box)
        x, y, gap = (left + right - width) // 2, (top + bottom - height) // 2, 2 * _PADDING
        places = [
            *product((x, left, right - width), (top - gap - height, bottom + gap)),
            *product((left - gap - width, right + gap), (y, top, bottom - height)),
        ]
        places = [(max(0, x), max(0, y)) for x, y in places]
        x, y = min(places, key=lambda at: self._cost[at[1] : at[1] + height, at[0] : at[0] + width].sum())
        middle = x + width // 2, y + height // 2
        nearest = ink[np.hypot(*(ink + _MARGIN - middle).T).argmin()] + _MARGIN
        self._draw.line([*middle, *nearest.tolist()], "black", width=2)
        self._draw.rectangle((x, y, x + width, y + height), "white", colour, width=2)
        self._draw.text(middle, text, "black", font, anchor="mm")
        self._cost[y : y + height, x : x + width] = 20

    def png(self) -> bytes:
        data = io.BytesIO()
        self._image.save(data, "PNG")
        return data.getvalue()
