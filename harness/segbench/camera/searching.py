"""Slides and stretches the segments over a frame's ink, since the glass lies behind its window."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, scaling
from segbench.camera.layout import Layout
from segbench.camera.sight import Pyramid

PARALLAX = 0.05  # of the segments' longer side
_STROKE, _LONGEST_SIDE = 2.6, 560  # pixels, in the image that is searched
_COARSE_SIDE = 170
_PRINT = 0.15  # contrast


class Match(NamedTuple):
    score: float
    pose: Pose
    shift: float  # as a share of the most that parallax could make it


def best_shifts(layout: Layout, pyramid: Pyramid, pose: Pose, count: int, stretch: float = 0) -> list[Match]:
    """`stretch` is how far out the size may be, in x and in y."""
    fine = min(_STROKE / layout.stroke, _LONGEST_SIDE / layout.side)
    step, stretches = 1.5 / (fine * layout.side), [0.0]
    if stretch > 2 * step:
        coarse = min(fine, _COARSE_SIDE / layout.side)
        stretches = list(np.linspace(-stretch, stretch, 2 * int(stretch / 0.03) + 1))
        pose = _matches(layout, pyramid, pose, coarse, stretches, 1)[0].pose
    if stretch:
        stretches = [-step, 0, step] if step > 0.01 else [-0.012, -0.006, 0, 0.006, 0.012]
    return _matches(layout, pyramid, pose, fine, stretches, count)


def _matches(
    layout: Layout, pyramid: Pyramid, pose: Pose, scale: float, stretches: list[float], count: int
) -> list[Match]:
    reach = max(2, round(PARALLAX * layout.side * scale))
    spare = reach + round(stretches[-1] * layout.side * scale / 2) + 2
    template, to_template = _template(layout, scale)
    size = template.shape[1] + 2 * reach, template.shape[0] + 2 * reach
    to_image = scaling(1, -spare, -spare) @ to_template
    image = pyramid.warped(
        pose @ np.linalg.inv(to_image), (size[0] + 2 * (spare - reach), size[1] + 2 * (spare - reach))
    )
    ink = ink_in(image, layout, scale)
    ink *= unprinted(layout, scale, spare)
    offsets = np.arange(-reach, reach + 1) / reach
    distance = np.hypot(*np.meshgrid(offsets, offsets))
    found: list[Match] = []
    for across, down in product(stretches, repeat=2):
        middle = (np.array(size) - 1) / 2
        shift = middle + spare - reach - middle * (1 + across, 1 + down)
        change = np.array([[1 + across, 0, shift[0]], [0, 1 + down, shift[1]], [0, 0, 1]])
        stretched = cv2.warpAffine(ink, change[:2], size, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        scores = cv2.matchTemplate(stretched, template, cv2.TM_CCORR) * (1 - 0.1 * distance**2)
        rows, columns = np.nonzero(scores >= cv2.dilate(scores, np.ones((5, 5), np.uint8)))
        for peak in np.argsort(-scores[rows, columns])[:count]:
            x, y = columns[peak], rows[peak]
            moved = pose @ np.linalg.inv(to_image) @ change @ scaling(1, -x, -y) @ to_template
            found.append(Match(float(scores[y, x]), moved, float(distance[y, x])))
    return _distinct(sorted(found, key=lambda each: -each.score), layout, count)


def _distinct(matches: list[Match], layout: Layout, count: int) -> list[Match]:
    kept: list[Match] = []
    centre = np.array([*layout.corners.mean(0), 1])
    for match in matches:
        moved = (np.linalg.solve(each.pose, match.pose @ centre) for each in kept)
        if all(np.abs(point / point[2] - centre).max() > layout.stroke for point in moved):
            kept.append(match)
        if len(kept) == count:
            break
    return kept


def ink_in(image: Array, layout: Layout, scale: float, most: float | None = None) -> Array:
    """How much darker each pixel is than the glass round it. By default, not much more than a lit segment."""
    width = 2 * round(float(np.percentile(layout.widths, 90)) * scale * 0.8 + 1) + 1
    glass = cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((width, width), np.uint8)).astype(np.float32)
    ink = 1 - (image + np.float32(4)) / (glass + 4)
    return np.asarray(np.minimum(ink, most or max(0.05, np.percentile(ink[::2, ::2], 97))), np.float32)


@lru_cache(8)
def unprinted(layout: Layout, scale: float, spare: int) -> Array:
    """0 on the face's printed lines and the window's edge, which would pass for ink."""
    shade = cv2.resize(layout.shade, None, None, scale, scale, cv2.INTER_AREA)
    shade = cv2.copyMakeBorder(cv2.convertScaleAbs(shade, alpha=128), *(spare,) * 4, cv2.BORDER_REPLICATE)
    printed = (ink_in(shade, layout, scale, most=1) > _PRINT).astype(np.uint8)
    return np.asarray(1 - cv2.dilate(printed, np.ones((3, 3), np.uint8)), np.float32)


@lru_cache(8)
def _template(layout: Layout, scale: float) -> tuple[Array, Pose]:
    """Ink on a segment counts for it, and ink just beside one counts against."""
    cover = cv2.resize(layout.cover, None, None, scale, scale, cv2.INTER_AREA)
    template = cover - cv2.GaussianBlur(cover, (0, 0), max(1.5, layout.stroke * scale))
    return template, scaling(scale)
