"""Watches the place left of a row, where the glass may have a digit or a minus that nobody declared."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.survey.found import Piece
from segbench.camera.survey.stills.aligning import DARK, Aligned
from segbench.camera.survey.stills.row import DigitRow
from segbench.camera.survey.stills.stated import StatedRow
from segbench.camera.survey.stills.view import View

_STROKES = (1, 6)  # b and g: every digit has one of them


def guards(
    view: View,
    rows: Sequence[DigitRow],
    stated: Sequence[StatedRow],
    photographs: Sequence[Aligned],
    inked: Array,
) -> Iterator[tuple[Piece, Array]]:
    """Those that lie on bare glass, each with its level in every photograph."""
    if any(each.still.is_all_on for each in photographs):
        return
    firsts, bare = (
        {each.places[0] for each in stated if each.places[0].form == "8"},
        view.inside(0.06) & ~inked,
    )
    for row in (each for each in rows if each.stated.places[0] in firsts):
        inks = [view.ink(each.tone, 2.5 * row.thickness.max()) for each in photographs]
        for stroke in _STROKES:
            outline = row.outlines()[0, stroke] - row.step
            mask = (
                cv2.fillConvexPoly(np.zeros(inked.shape, np.uint8), outline.round().astype(np.int32), (1,))
                > 0
            )
            if mask.any() and bare[mask].all():
                levels = np.array([np.median(ink[mask]) for ink in inks])
                if np.median([np.percentile(ink[mask], 95) for ink in inks]) < DARK:
                    yield Piece([outline], guards=row.stated.name), levels
