"""Finds one and the same window in each of several photographs."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, pose_between, projected, scaling
from segbench.camera.frames import Frame
from segbench.camera.survey.stills.view import View, rectangle, warped
from segbench.camera.windows import windows_in

_SMALL = 800  # the longer side of a photograph, for comparing it with another
_THUMBNAIL, _SURROUND = 56, 12
_MIN_MATCHES = 10
_MAX_GUESSES = 3
_PLAINLY_ALIKE = 0.62  # so that no time need be spent on features


class Track(NamedTuple):
    """One quadrilateral through all the photographs."""

    view: View
    guesses: list[list[Pose]]  # for each photograph, the likeliest first
    likeness: Array  # of each photograph's first guess to the reference, up to 1
    has_window: bool

    def seen_in(self, view: View, back: Pose) -> "Track":
        """`back` leads from that view to this one."""
        return self._replace(view=view, guesses=[[each @ back for each in some] for some in self.guesses])

    def turned(self, turns: int) -> "Track":
        view = View(self.view.height, self.view.width) if turns % 2 else self.view
        return self.seen_in(view, pose_between(view.corners, np.roll(self.view.corners, turns, axis=0)))


class Scene:
    """The windows and the features of one photograph."""

    def __init__(self, frame: Frame) -> None:
        scale = min(1, _SMALL / max(frame.grey.shape))
        self._small = cv2.resize(frame.grey, None, None, scale, scale, cv2.INTER_AREA)
        self._shrinking = scaling(scale)
        self.whole = rectangle(*frame.grey.shape[::-1])
        self.windows = windows_in(frame)
        # A phone that is held flat may save a photograph any way up.
        self.turned = [np.roll(each, turn, axis=0) for each in self.windows for turn in range(4)]
        self.looks = np.array([self.look(each) for each in self.turned or [self.whole]])

    def look(self, corners: Array) -> Array:
        """The edges in and round a quadrilateral, as a unit vector."""
        side = 2 * (_THUMBNAIL + 2 * _SURROUND)
        pose = pose_between(rectangle(2 * _THUMBNAIL, 2 * _THUMBNAIL) + 2 * _SURROUND, corners)
        image = warped(self._small, self._shrinking @ pose, (side, side))
        tone = cv2.GaussianBlur(np.log(image + np.float32(12)), (0, 0), 1.5)
        edges = np.stack([cv2.Sobel(tone, cv2.CV_32F, dx, 1 - dx) for dx in (0, 1)], axis=-1)
        edges = np.abs(edges) / (np.abs(edges) + 0.25)
        edges = (cv2.GaussianBlur(edges, (0, 0), 1.5) - cv2.GaussianBlur(edges, (0, 0), 8))[::2, ::2]
        return np.asarray(edges.ravel() / (np.linalg.norm(edges) + 1e-6))

    @cached_property
    def _features(self) -> tuple[Array, Array | None]:
        points, descriptors = cv2.SIFT.create(1500, 3, 0.02).detectAndCompute(self._small, None)
        places = np.array([each.pt for each in points], np.float32)
        return projected(np.linalg.inv(self._shrinking), places), descriptors

    def pose_from(self, other: "Scene") -> Pose | None:
        (theirs, their_looks), (ours, our_looks) = other._features, self._features
        if their_looks is None or our_looks is None or min(len(theirs), len(ours)) < _MIN_MATCHES:
            return None
        pairs = cv2.BFMatcher().knnMatch(their_looks, our_looks, 2)
        good = np.array([(a.queryIdx, a.trainIdx) for a, b in pairs if a.distance < 0.8 * b.distance])
        if len(good) < _MIN_MATCHES:
            return None
        pose, fit = cv2.findHomography(
            theirs[good[:, 0]], ours[good[:, 1]], cv2.RANSAC, 3 / self._shrinking[0, 0]
        )
        return pose if pose is not None and fit.sum() >= _MIN_MATCHES else None


def tracks_through(photographs: Sequence[Scene]) -> Iterator[Track]:
    """Each window of the most typical photograph, and last the whole of that, for a glass that has none."""
    reference = _most_typical(photographs)
    pose_of = cache(lambda each: np.eye(3) if each is reference else each.pose_from(reference))
    for window in [*_innermost_first(reference.windows), reference.whole]:
        look, guesses, likeness = reference.look(window), [], []
        for photograph in photographs:
            others = [window * (photograph.whole[2] + 0.5) / (reference.whole[2] + 0.5)]  # from a stand
            is_plain = photograph.turned and (photograph.looks @ look).max() > _PLAINLY_ALIKE
            pose = None if is_plain else pose_of(photograph)
            if pose is not None and _is_plausible(moved := projected(pose, window)):
                others.append(moved)
            corners = [*photograph.turned, *others]
            looks = [*photograph.looks[: len(photograph.turned)], *map(photograph.look, others)]
            scores = np.array(looks) @ look
            scores[: len(photograph.turned)] -= 0.05 * (np.arange(len(photograph.turned)) % 4 > 0)
            guesses.append([corners[at] for at in np.argsort(-scores)[:_MAX_GUESSES]])
            likeness.append(scores.max())
        view = View.shaped(float(np.clip(np.median([_aspect(each[0]) for each in guesses]), 0.1, 12)))
        yield Track(
            view,
            [[pose_between(view.corners, corners) for corners in each] for each in guesses],
            np.array(likeness),
            has_window=window is not reference.whole,
        )


def _most_typical(photographs: Sequence[Scene]) -> Scene:
    """The one whose likeliest window the others have too, and the same way up."""
    firsts = np.array([each.looks[0] for each in photographs])
    scores = sum((firsts @ each.looks[::4][:3].T).max(axis=1) for each in photographs)
    return photographs[int(np.argmax(scores))]


def _innermost_first(windows: Sequence[Array]) -> list[Array]:
    """A case or a bezel may look more like a window than the window in it does."""
    ordered: list[Array] = []
    for window in windows:
        around = (
            at
            for at, outer in enumerate(ordered)
            if cv2.contourArea(window) > 0.12 * cv2.contourArea(outer)
            and all(cv2.pointPolygonTest(outer, corner.tolist(), True) > 3 for corner in window)
        )
        ordered.insert(next(around, len(ordered)), window)
    return ordered


def _is_plausible(corners: Array) -> bool:
    return bool(cv2.isContourConvex(corners) and 400 < cv2.contourArea(corners, True) < 1e8)


def _aspect(corners: Array) -> float:
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    return float((top + bottom) / (left + right))
