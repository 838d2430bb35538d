"""Holds a film still against one of its frames, with no knowledge of what is in it."""

from operator import itemgetter

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected, scaling

_SIDE = 640  # of the images that are compared
_MIN_POINTS, _EDGE_POINTS = 12, 5000
_MIN_SHARE = 0.12  # of the first frame's corners that must be found again
_SLACK = 1.5  # in pixels


class Steadier:
    def __init__(self, grey: Array) -> None:
        small, self._to_small = _detail(grey)
        self._reference = small
        self._edges = _Edges(small)
        corners = cv2.goodFeaturesToTrack(small, 200, 0.02, 14)
        self._corners = np.zeros((0, 1, 2), np.float32) if corners is None else corners
        self._features = cv2.SIFT.create(800)
        self._described: tuple[Array, Array] | None = None
        self._last: Pose | None = np.eye(3)

    @property
    def has_a_hold(self) -> bool:
        return len(self._corners) >= _MIN_POINTS

    def pose(self, grey: Array, may_search: bool = True) -> Pose | None:
        """From the first frame to this one."""
        small, to_small = _detail(grey)
        found = None if self._last is None else self._followed(small, self._last)
        if found is None and may_search and (rough := self._searched(small)) is not None:
            found = self._followed(small, rough)
        if found is None:
            return None
        self._last = found
        self._edges.learn(small, found)
        return np.asarray(np.linalg.inv(to_small) @ found @ self._to_small)

    def _followed(self, small: Array, guess: Pose) -> Pose | None:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        held = cv2.warpPerspective(small, guess, self._reference.shape[::-1], None, flags, borderValue=(128,))
        moved, is_found, _ = cv2.calcOpticalFlowPyrLK(
            self._reference, held, self._corners, None, winSize=(15, 15), maxLevel=3
        )
        kept = is_found.ravel() > 0
        least = max(_MIN_POINTS, _MIN_SHARE * len(self._corners))
        step = _fitted(self._corners[kept], moved[kept], _SLACK, least)
        if step is None:
            return None
        return max((self._edges.fitted(small, each) for each in (guess @ step, guess)), key=itemgetter(0))[1]

    def _searched(self, small: Array) -> Pose | None:
        self._described = self._described or self._describe(self._reference)
        (points, marks), (its_points, its_marks) = self._described, self._describe(small)
        if min(len(points), len(its_points)) < _MIN_POINTS:
            return None
        pairs = cv2.BFMatcher().knnMatch(marks, its_marks, 2)
        good = [best for best, second in pairs if best.distance < 0.8 * second.distance]
        ours, theirs = points[[each.queryIdx for each in good]], its_points[[each.trainIdx for each in good]]
        return _fitted(ours, theirs, 2 * _SLACK, _MIN_POINTS)

    def _describe(self, small: Array) -> tuple[Array, Array]:
        points, marks = self._features.detectAndCompute(small, None)
        return np.array([each.pt for each in points], np.float32), marks


class _Edges:
    """Most corners are ink, which comes and goes. A window's sides stay, but have no corners to follow."""

    def __init__(self, small: Array) -> None:
        soft = _softened(small)
        dx, dy = (cv2.Sobel(soft, cv2.CV_32F, *way, scale=1 / 8) for way in ((1, 0), (0, 1)))
        steep = np.hypot(dx, dy)
        rows, columns = np.nonzero(steep > 2)
        every = len(rows) // _EDGE_POINTS + 1
        rows, columns = rows[::every], columns[::every]
        self._points = np.column_stack([columns, rows]).astype(np.float32)
        self._levels, self._steep = soft[rows, columns], steep[rows, columns]
        self._trust = np.ones(len(rows), np.float32)
        self._centred = scaling(2 / max(small.shape), small.shape[1] / 2, small.shape[0] / 2)
        x, y = projected(self._centred, self._points).T
        dx, dy = (each[rows, columns] / self._steep * max(small.shape) / 2 for each in (dx, dy))
        out = -dx * x - dy * y
        self._terms = np.column_stack([dx * x, dx * y, dx, dy * x, dy * y, dy, out * x, out * y])

    def fitted(self, small: Array, pose: Pose) -> tuple[float, Pose]:
        """How well they fit, and where."""
        soft = _softened(small)
        for slack in (2, 1.5, 1, 0.7, 0.7):
            astray = self._astray(soft, pose)
            weights = self._trust**2 * np.minimum(self._steep, 8) / (1 + (astray / slack) ** 2) ** 2
            weighted = self._terms.T * weights
            normal = weighted @ self._terms
            step = np.linalg.solve(normal + np.eye(8) * (1e-5 * normal.trace() + 1), weighted @ astray)
            pose = pose @ np.linalg.inv((np.eye(3) + np.append(step, 0).reshape(3, 3)) @ self._centred)
            pose = pose @ self._centred
        return float(weights.sum()), pose

    def learn(self, small: Array, pose: Pose) -> None:
        is_there = np.abs(self._astray(_softened(small), pose)) < 1
        self._trust += np.where(is_there, 0.01 * (1 - self._trust), -0.15 * self._trust)

    def _astray(self, soft: Array, pose: Pose) -> Array:
        """In pixels, across each edge."""
        if not len(self._points):
            return self._levels
        seen = cv2.remap(
            soft, projected(pose, self._points)[None], None, cv2.INTER_LINEAR, borderValue=(-1e4,)
        )
        return np.asarray((seen[0] - self._levels) / self._steep)


def _softened(small: Array) -> Array:
    return cv2.GaussianBlur(small.astype(np.float32), (0, 0), 1.5)


def _fitted(points: Array, seen: Array, slack: float, least: float) -> Pose | None:
    if len(points) < least:
        return None
    pose, agree = cv2.findHomography(points, seen, cv2.RANSAC, slack)
    if pose is None or agree.sum() < least:
        return None
    box = cv2.boxPoints(cv2.minAreaRect(points))
    moved = projected(pose, box)
    change = cv2.contourArea(moved, True) / (cv2.contourArea(box, True) or 1)
    return np.asarray(pose) if cv2.isContourConvex(moved) and 0.1 < change < 10 else None


def _detail(grey: Array) -> tuple[Array, Pose]:
    """Small, and the same in any light."""
    scale = min(1, _SIDE / max(grey.shape))
    small = cv2.add(cv2.resize(grey, None, None, scale, scale, cv2.INTER_AREA), np.full(1, 12.0))
    return cv2.divide(small, cv2.blur(small, (21, 21)), scale=128), scaling(scale)
