"""Where in a film the glass is: round what changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, pose_between, projected, scaling
from segbench.camera.frames import Frame
from segbench.camera.survey.views import CHANGE, View
from segbench.camera.windows import windows_in

_MIN_LENGTH, _MAX_LENGTH = 600, 900  # of the glass, once it is straightened
_MAX_ENLARGED, _MAX_BACKDROP = 2, 2000
_AROUND = 0.22  # of that length, on each side of the backdrop
_NEAR = np.ones((3, 3), np.uint8)
_MIN_CHANGE = 12  # pixels of a thumbnail


@dataclass(frozen=True)
class Place:
    pose: Pose  # from the backdrop to the film's first frame
    size: tuple[int, int]  # of the backdrop
    glass: tuple[int, int, int, int]  # the left, top, width and height in it of all that may be ink
    within: Array  # an outline in it, outside which is no glass
    has_window: bool  # or else that outline is just round what changed
    is_negative: bool
    enlarged: float  # how many of the backdrop's pixels one of the film's spans


def find_place(views: Sequence[View], shrink: float) -> Place | None:
    """None if nothing changes. `shrink` is the size of the thumbnails, as a share of the frames'."""
    changed = _changed(views)
    if np.count_nonzero(changed) < _MIN_CHANGE:
        return None
    points = cv2.findNonZero(changed.astype(np.uint8)).reshape(-1, 2).astype(np.float32)
    window = _window_round(points, views)
    corners = _upright(cv2.boxPoints(cv2.minAreaRect(points))) if window is None else window
    sides = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1) / shrink + 1
    width, height = (sides[:2] + sides[2:]) / 2
    flat = pose_between(corners, np.array([[0, 0], [width, 0], [width, height], [0, height]]))
    near = projected(flat, points)
    out = np.abs(near / (width / 2, height / 2) - 1).max(axis=1)
    # What was taken for the window may be a box that is printed on the glass.
    low, high = extremes((each.grey for each in views), [each.unsure for each in views])
    is_negative = _is_negative(views, changed)
    levels = np.log((low if is_negative else high)[changed] + 10.0)
    is_glass = np.abs(levels - np.median(levels)) < 0.2
    is_near = (out > 1) & (out < 1.4)
    near = near[(out <= 1) | (is_near & is_glass & (np.sum(is_near & is_glass) > 0.5 * is_near.sum()))]
    length = float(np.ptp(near, axis=0).max()) + 1
    # Thin and faint ink does not show in a thumbnail, so the rest of the window is searched too.
    reach = 0.06 * length + 4 / shrink
    low = np.minimum(near.min(axis=0) - reach, np.maximum(0, near.min(axis=0) - 3 * reach))
    high = np.maximum(near.max(axis=0) + reach, np.minimum((width, height), near.max(axis=0) + 3 * reach))
    length = float((high - low).max())
    scale = min(_MAX_ENLARGED, float(np.clip(length, _MIN_LENGTH, _MAX_LENGTH)) / length)
    to_flat = flat @ scaling(shrink)
    rows, columns = changed.shape
    seen = projected(flat, np.array([[0, 0], [columns, 0], [columns, rows], [0, rows]]))
    first, last = np.minimum(low, 0), np.maximum(high, (width, height))  # a segment may yet light anywhere
    around = _AROUND * float((last - first).max())
    first = np.minimum(first, np.maximum(first - around, np.sort(seen, axis=0)[1]))
    last = np.maximum(last, np.minimum(last + around, np.sort(seen, axis=0)[2]))
    scale = min(scale, _MAX_BACKDROP / float((last - first).max()))
    (x, y), (across, down) = (
        np.floor(each * scale).astype(int).tolist() for each in (low - first, high - low)
    )
    size = np.ceil((last - first) * scale).astype(int).tolist()
    pose = np.linalg.inv(scaling(scale, *first) @ to_flat)
    hull = cv2.convexHull(np.vstack([near, projected(flat, corners)])).reshape(-1, 2)
    slack = np.sign(hull - hull.mean(axis=0)) * (reach if window is None else 1 / shrink)
    within = projected(scaling(scale, *first), hull + slack)
    return Place(
        pose, (size[0], size[1]), (x, y, across, down), within, window is not None, is_negative, scale
    )


def extremes(stack: Iterable[Array], unsure: Sequence[Array]) -> tuple[Array, Array]:
    """The second lowest and second highest of each pixel, so that one odd frame counts for nothing."""
    lowest, low = (np.full(unsure[0].shape, 255, np.uint8) for _ in range(2))
    highest, high = (np.zeros(unsure[0].shape, np.uint8) for _ in range(2))
    for image, mask in zip(stack, unsure, strict=True):
        hidden = mask.view(np.uint8) * np.uint8(255)
        raised, lowered = image | hidden, image & ~hidden
        low, lowest = np.minimum(low, np.maximum(lowest, raised)), np.minimum(lowest, raised)
        high, highest = np.maximum(high, np.minimum(highest, lowered)), np.maximum(highest, lowered)
    return low, high


def _changed(views: Sequence[View]) -> Array:
    """Ink has sharp edges, which a moving shadow lacks."""
    unsure, details = [each.unsure for each in views], [each.detail for each in views]
    change = _range(details, unsure)
    sharp = _range([cv2.addWeighted(each, 1, cv2.blur(each, (9, 9)), -1, 128) for each in details], unsure)
    change[cv2.dilate(sharp, _NEAR, iterations=2) < 0.4 * change] = 0
    strongest = float(np.sort(change, axis=None)[-_MIN_CHANGE])
    return np.asarray(change > max(1.5 * CHANGE, 0.35 * strongest))


def _range(images: Sequence[Array], unsure: Sequence[Array]) -> Array:
    """Less what a shift of a pixel would explain."""
    low, high = extremes(images, unsure)
    eroded = extremes((cv2.erode(each, _NEAR) for each in images), unsure)[1]
    dilated = extremes((cv2.dilate(each, _NEAR) for each in images), unsure)[0]
    return np.asarray(cv2.max(cv2.subtract(eroded, low), cv2.subtract(high, dilated)))


def _window_round(points: Array, views: Sequence[View]) -> Array | None:
    """The smallest that has nearly as many of the points in it as any."""
    view = min(views, key=lambda each: np.count_nonzero(each.unsure))
    blue, red = cv2.split(cv2.resize(view.colours, None, None, 0.5, 0.5, cv2.INTER_AREA))
    windows, square = (
        windows_in(Frame(0, view.grey, blue, red)),
        np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]),
    )
    shares = [
        (np.abs(projected(pose_between(each, square), points)) < 1).all(axis=1).mean() for each in windows
    ]
    good = [each for each, share in zip(windows, shares, strict=True) if share > max(0.5, max(shares) - 0.05)]
    return min(good, key=cv2.contourArea, default=None)


def _upright(corners: Array) -> Array:
    """Clockwise from the top left, and never so thin as to have no inside."""
    middle = corners.mean(axis=0)
    corners = corners[np.argsort(np.arctan2(*(corners - middle).T[::-1]))]
    ways = np.roll(corners, -1, axis=0) - corners
    corners = np.roll(corners, -int((ways[:, 0] / (np.linalg.norm(ways, axis=1) + 1e-6)).argmax()), axis=0)
    return np.asarray(corners + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]), np.float32)


def _is_negative(views: Sequence[View], changed: Array) -> bool:
    """Of the two looks of a segment, dark is the one that matches the glass beside it."""
    greys = [each.grey.astype(np.float32) + 8 for each in views]
    beside = (cv2.dilate(changed.astype(np.uint8), np.ones((9, 9), np.uint8)) > 0) & ~changed

    def spread(image: Array) -> Array:
        weights = beside.astype(np.float32)
        return np.asarray(cv2.blur(image * weights, (31, 31)) / (cv2.blur(weights, (31, 31)) + 1e-6))

    levels = [cv2.convertScaleAbs(each / (spread(each) + 1e-3), alpha=40) for each in greys]
    low, high = extremes(levels, [each.unsure for each in views])
    darker, lighter = (np.abs(np.log((each[changed] + 1.0) / 41)) for each in (low, high))
    return bool(np.median(lighter - darker) > 0)
