"""Finds the points, colons and minus signs of a row, each of which can be in only one place."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.survey.stills.legends import Legends, Shape
from segbench.camera.survey.stills.row import DigitRow
from segbench.camera.survey.stills.stated import StatedRow, Still, signs_of
from segbench.camera.survey.stills.view import View

# The top and bottom of each mark's zone, in digit heights from the row's middle.
_HEIGHTS = {".": (0.25, 0.8), ",": (0.25, 0.9), ":": (-0.45, 0.45), "-": (-0.2, 0.2)}


def marks_of(
    stated: StatedRow, rows: Sequence[DigitRow], legends: Legends, view: View, stills: Sequence[Still]
) -> Iterator[Shape]:
    digits = {place: (row, at) for row in rows for at, place in enumerate(row.stated.digits)}
    for index, place in enumerate(stated.places):
        if place.form not in _HEIGHTS or not (signs_of(place.labels, stills) > 0).any():
            continue
        before = [digits[each] for each in stated.places[:index] if each in digits][-1:]
        after = [digits[each] for each in stated.places[index:] if each in digits][:1]
        if (before or after) and (
            shape := legends.lamp(place.labels[0], _zone(view, place.form, before, after))
        ):
            yield shape


def undeclared_points(rows: Sequence[DigitRow], legends: Legends, view: View) -> Iterator[Shape]:
    for row in rows:
        for at in range(row.count):
            if shape := legends.dot(_zone(view, ".", [(row, at)], []), row.thickness.min()):
                yield shape


def _zone(
    view: View, form: str, before: Sequence[tuple[DigitRow, int]], after: Sequence[tuple[DigitRow, int]]
) -> Array:
    """Between the digit before and the digit after."""
    row, at = (*before, *after)[0]
    x, y = row.centres[at]
    left = x + row.width / 2 if before else x - row.width / 2 - (1.3 if form == "-" else 0.5) * row.pitch
    right = left + 0.7 * row.width
    for next_row, next_at in after:  # whose place may be empty, if it is a leading 1
        is_one = next_row.stated.digits[next_at].form == "1"
        right = next_row.centres[next_at, 0] + next_row.width * (0.5 if is_one else -0.5)
    top, bottom = np.array(_HEIGHTS[form]) * row.height
    corners = [
        (side - row.slant * down, y + down)
        for side, down in ((left, top), (right, top), (right, bottom), (left, bottom))
    ]
    zone = np.zeros(view.size[::-1], np.uint8)
    return cv2.fillConvexPoly(zone, np.round(corners).astype(np.int32), (1,)) > 0
