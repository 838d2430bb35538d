"""The quadrilaterals in a frame that may be a display's window.

Sides are fitted, and corners are where those meet. So a corner may be round, hidden or outside the frame.
"""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from segbench.camera.arrays import Array, projected, scaling
from segbench.camera.frames import Frame

MAX_WINDOWS = 6
_SIDE = 480  # of the image that is searched
_LEVELS = 14
_MIN_AREA = 0.004  # of the frame
_MIN_SUPPORT = 0.6  # of a window's outline that must be seen
_ALONG = np.linspace(0.08, 0.92, 24, dtype=np.float32)[:, None]


def windows_in(frame: Frame, holding: Array | None = None) -> list[Array]:
    """Each has four corners, clockwise from the top left. The likeliest is first.

    `holding` is points that each must have within it, or nearly so.
    """
    scale = min(1, _SIDE / max(frame.grey.shape))
    grey = cv2.resize(frame.grey, None, None, scale, scale, cv2.INTER_AREA)
    if min(grey.shape) < 16:
        return []
    colours = [
        cv2.resize(each, grey.shape[::-1], None, 0, 0, cv2.INTER_AREA) for each in (frame.blue, frame.red)
    ]
    small = cv2.GaussianBlur(cv2.merge([grey, *colours]), (0, 0), 0.8)
    tones = small.astype(np.float32) / 60
    tones[..., 0] = np.log(small[..., 0] + np.float32(12))  # so that an edge is as strong in the shade
    found = [corners for outline in _outlines(small) for corners in _quadrilaterals(outline, grey.shape)]
    if holding is not None:
        found = [corners for corners in found if _holds(corners, holding * scale)]
    scores = [_score(tones, corners) for corners in found]
    windows: list[Array] = []
    for index in np.argsort(scores)[::-1]:
        if (
            scores[index] > 0
            and len(windows) < MAX_WINDOWS
            and not any(_are_alike(found[index], each) for each in windows)
        ):
            windows.append(found[index])
    back = np.linalg.inv(scaling(scale))
    return [_sharpened(frame.grey, projected(back, each), 2 / scale) for each in windows]


def _outlines(small: Array) -> Iterator[Array]:
    """Of patches that are darker or lighter than some level, or of another colour, or that edges enclose."""
    grey, blue, red = cv2.split(small)
    masks = [cv2.dilate(cv2.Canny(small, low, 2.5 * low), np.ones((2, 2), np.uint8)) for low in (12, 40)]
    for plane, count in ((grey, _LEVELS), (blue, 3), (red, 3)):
        low, high = np.sqrt(np.percentile(plane[::4, ::4], (0.5, 99.5)))
        if high**2 - low**2 > 8:
            levels = np.linspace(low, high, count + 2)[1:-1] ** 2
            masks += [(plane > level).astype(np.uint8) for level in levels]
    seen = set()
    for mask in masks:
        # A dark patch that the frame cuts off is a hole only if there is a border.
        for border in (0, 1):
            bordered = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(border,))
            for outline in cv2.findContours(bordered, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
                if len(outline) < 4 or abs(area := cv2.contourArea(outline, True)) < _MIN_AREA * grey.size:
                    continue
                key = (*(each // 2 for each in cv2.boundingRect(outline)), round(20 * np.log(abs(area))))
                if key not in seen and abs(area) < 0.97 * grey.size:
                    seen.add(key)
                    yield (outline if area > 0 else outline[::-1]) - 1


def _quadrilaterals(outline: Array, shape: tuple[int, ...]) -> Iterator[Array]:
    """The best that the outline's straight stretches make, if it is good enough."""
    starts = cv2.approxPolyDP(outline, 1.6, True)[:, 0].astype(np.float32)
    if not 4 <= len(starts) <= 80:
        return
    ends = np.roll(starts, -1, axis=0)
    lengths = np.maximum(np.linalg.norm(ends - starts, axis=1), 1e-3)
    ways = (ends - starts) / lengths[:, None]
    limits = np.array(shape[::-1]) - 1
    is_border = ((np.maximum(starts, ends) <= 0) | (np.minimum(starts, ends) >= limits)).any(axis=1)
    weights = lengths * np.where(is_border, 0.3, 1)
    normals = ways[:, ::-1] * (1, -1)
    lines = np.column_stack([normals, -(normals * starts).sum(axis=1)])
    apart = np.maximum(*(np.abs(normals @ each.T + lines[:, 2:]) for each in (starts, ends)))
    support = ((apart < 3) & (ways @ ways.T > 0.95)) @ weights
    angles = np.arctan2(ways[:, 1], ways[:, 0])
    turn = np.angle((weights**2 * np.exp(4j * angles)).sum()) / 4
    sides = np.round((angles - turn) / (np.pi / 2)).astype(int) % 4
    ranked = np.argsort(-support - 0.1 * weights)
    choices = [ranked[sides[ranked] == side][:2] for side in range(4)]
    if not all(len(each) for each in choices):
        return
    chosen = np.array(list(product(*choices)))
    meetings = np.cross(lines[np.roll(chosen, 1, axis=1)], lines[chosen])
    corners = meetings[..., :2] / np.where(np.abs(meetings[..., 2:]) < 0.3, np.nan, meetings[..., 2:])
    spans = ((np.roll(corners, -1, axis=1) - corners) * ways[chosen]).sum(axis=2)
    shares = np.minimum(support[chosen], spans).sum(axis=1) / np.maximum(spans.sum(axis=1), 1)
    merits = np.where((spans > 8).all(axis=1) & (shares > _MIN_SUPPORT), shares**2 * spans.sum(axis=1), 0)
    if merits.max() > 0:
        yield corners[merits.argmax()].astype(np.float32)


def _across(corners: Array, offsets: Array) -> tuple[Array, Array]:
    """Points by side, place along it and offset outwards; and each side's outward direction."""
    sides = np.roll(corners, -1, axis=0) - corners
    normals = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
    points = corners[:, None] + _ALONG * sides[:, None]
    return points[:, :, None] + offsets[:, None] * normals[:, None, None], normals


def _sampled(image: Array, points: Array) -> Array:
    flat = points.reshape(len(points), -1, 2).astype(np.float32)
    values = cv2.remap(image, flat[..., 0], flat[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return values.reshape(*points.shape[:-1], *image.shape[2:]).astype(np.float32)


def _score(tones: Array, corners: Array) -> float:
    """A window has an edge all round, something in it, and some size."""
    across = _sampled(tones, _across(corners, np.array([-2.5, 0, 2.5]))[0])
    steps = np.linalg.norm(np.ptp(across, axis=2), axis=2)
    edges = np.sort(np.minimum(np.percentile(steps, 35, axis=1), 0.6))
    if edges[1] < 0.03:
        return 0
    down = _ALONG[:, None]
    top, bottom = (corners[a] + _ALONG * (corners[b] - corners[a]) for a, b in ((0, 1), (3, 2)))
    inside = _sampled(tones, top * (1 - down) + bottom * down)[2:-2, :, 0]
    detail = min(float(np.abs(np.diff(inside, axis=1)).mean()), 0.06) + 0.005
    share = cv2.contourArea(corners) / tones[..., 0].size
    return float(np.sqrt(edges).mean() ** 2 * detail * min(share, 0.15) ** 0.5)


def _holds(corners: Array, points: Array) -> bool:
    slack = 0.02 * np.ptp(points, axis=0).max()
    return all(cv2.pointPolygonTest(corners, point, True) > -slack for point in points.tolist())


def _are_alike(one: Array, other: Array) -> bool:
    shortest = np.linalg.norm(one - np.roll(one, 1, axis=0), axis=1).min()
    return bool(np.linalg.norm(one - other, axis=1).max() < max(4, 0.1 * shortest))


def _sharpened(grey: Array, corners: Array, reach: float) -> Array:
    """With each side moved to the steepest edge near it."""
    offsets = np.linspace(-1.5 * reach, 1.5 * reach, 25)
    points, _ = _across(corners, offsets)
    across = _sampled(grey, points)
    slopes = across[..., 4:] - across[..., :-4]
    lines = []
    for side, slope in enumerate(slopes):
        mean = slope.mean(axis=0)
        slope = slope * np.sign(mean[np.abs(mean).argmax()])
        steepest = np.where(slope.max(axis=1) > 3, slope.argmax(axis=1) + 2, len(offsets) // 2)
        edge = points[side, np.arange(len(steepest)), steepest].astype(np.float32)
        dx, dy, x, y = cv2.fitLine(edge, cv2.DIST_L1, 0, 0.01, 0.01).ravel()
        lines.append((dy, -dx, dx * y - dy * x))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    if np.abs(meetings[:, 2]).min() < 0.1:
        return corners
    return np.asarray(meetings[:, :2] / meetings[:, 2:], np.float32)
