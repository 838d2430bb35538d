"""Finds the pieces of ink that stand in a line, as the letters of a legend do."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from segbench.camera.survey.found import Piece

_SOLID = 0.85  # the share of its hull that a digit's stroke fills, and few letters do
_GAP, _LEAST_HEIGHT = 0.9, 0.4  # against the taller of two neighbours


def with_legends(pieces: Sequence[Piece]) -> list[Piece]:
    """Gives the pieces of each line the same number."""
    outlines = [max((ring.astype(np.float32) for ring in each.rings), key=cv2.contourArea) for each in pieces]
    boxes = [cv2.boundingRect(each) for each in outlines]
    is_letter = [
        len(piece.rings) > 1 or cv2.contourArea(outline) < _SOLID * cv2.contourArea(cv2.convexHull(outline))
        for piece, outline in zip(pieces, outlines, strict=True)
    ]
    lines = np.arange(len(pieces))
    for one, other in combinations(range(len(pieces)), 2):
        if (is_letter[one] or is_letter[other]) and _are_neighbours(boxes[one], boxes[other]):
            lines[lines == lines[other]] = lines[one]
    sizes = np.bincount(lines)
    return [
        replace(piece, legend=int(line)) if sizes[line] > 1 else piece
        for piece, line in zip(pieces, lines, strict=True)
    ]


def _are_neighbours(one: Sequence[int], other: Sequence[int]) -> bool:
    across, down = (
        min(one[at] + one[at + 2], other[at] + other[at + 2]) - max(one[at], other[at]) for at in (0, 1)
    )
    shorter, taller = sorted((one[3], other[3]))
    return shorter > _LEAST_HEIGHT * taller and down > 0.7 * shorter and -across < _GAP * taller
