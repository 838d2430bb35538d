"""Finds the glass in a frame: the case and the window say roughly where, and the ink says exactly."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, magnification, pose_between, projected
from segbench.camera.features import matched_poses
from segbench.camera.fitting import Fit, fitted_from_afar
from segbench.camera.frames import Frame
from segbench.camera.hiding import Cover
from segbench.camera.layout import Layout
from segbench.camera.likeness import likelier, likeness
from segbench.camera.measuring import measure
from segbench.camera.overruns import stray_ink
from segbench.camera.searching import PARALLAX, best_shifts
from segbench.camera.sight import Gauge, Pyramid, scale_of
from segbench.camera.windows import windows_in

THINNEST_STROKE = 1.1  # pixels
_MAX_GUESSES = 5
_MAX_SQUASH = 1.6  # of a glass seen from one side
_FAR_CORNER = 0.5  # how small it may look, against the whole
_ALIKE = 0.45  # how like the face's backdrop a frame must be, to be taken for it with little ink
_ALIKE_IF_BLANK, _WELL_ALIKE, _SURELY_ALIKE = 0.6, 0.7, 0.85
_CLOSE_BEHIND = 0.2  # in a film, a place that is less alike than the best by more is not worth the time
_LIKELIER = 0.04
_MAX_STRAY = 0.15  # ink between the segments, as a share of that on them
_MIN_LIT = 2
_STRETCH = 0.12
_FILLS = 0.6  # segments that span so much of a face show that it is of pictures cut down to the glass


@dataclass(frozen=True)
class Guess:
    pose: Pose
    window: Array  # its corners in the frame, if they are known
    likeness: float  # of the frame round it to the face's backdrop, up to 1
    is_upright: bool = True

    @property
    def weight(self) -> float:
        """A row of digits fits nearly as well upside down, or a place to the left."""
        return (1 + max(0, self.likeness)) * (1 if self.is_upright else 0.8)


@dataclass(frozen=True)
class Found:
    fit: Fit
    guess: Guess
    pyramid: Pyramid
    merit: float

    def cover(self) -> Cover:
        return Cover(self.fit.gauge.probes.layout, projected(np.linalg.inv(self.fit.pose), self.guess.window))

    @property
    def is_credible(self) -> bool:
        fit = self.fit
        if fit.lit and self.leaves_no_doubt:
            return True
        if self.guess.likeness > _ALIKE:
            return fit.is_good and fit.lit >= _MIN_LIT
        return fit.is_proved_by_ink()

    @property
    def leaves_no_doubt(self) -> bool:
        return self.guess.likeness > _ALIKE_IF_BLANK and (self.fit.is_blank or not self.fit.uneven)

    @property
    def is_plain(self) -> bool:
        """So good that no other need be tried."""
        return self.guess.likeness > _ALIKE and self.fit.is_proved_by_ink(10)


class Search:
    """`found` has each credible place, best first."""

    def __init__(
        self,
        layout: Layout,
        frame: Frame,
        hint: Pose | None = None,
        thorough: bool = False,
        is_certain: bool = False,
    ) -> None:
        self._is_certain = is_certain
        self._layout, self._frame, self._hint = layout, frame, hint
        self._plain = Pyramid(frame, False)
        self._windows: list[Array] | None = None
        self._guessed: list[Guess] = []
        self.found: list[Found] = []
        self.likeliest: Guess | None = None  # even if its ink did not fit
        for is_negative in (bool(layout.is_negative), not layout.is_negative):
            self._try(Pyramid(frame, is_negative), thorough)
            if any(each.fit.lit or not thorough for each in self.found):
                break
        if any(each.fit.is_blank and each.guess.likeness > _SURELY_ALIKE for each in self.found):
            # Printed lines may pass for ink, in a place that the case speaks against.
            self.found = [each for each in self.found if each.guess.likeness > _SURELY_ALIKE]
        self.found = [each for each in self.found if not (thorough and self._is_belied(each))]
        self.found.sort(key=lambda each: -each.merit)

    def _is_belied(self, found: Found) -> bool:
        """A row of digits fits as well one place along, so the case must not speak for another place."""
        best, layout = self.likeliest, self._layout
        if best is None or best.likeness < found.guess.likeness + _LIKELIER:
            return False
        moved = found.fit.moved_from(best.pose, layout.corners.mean(0))
        return bool(np.abs(moved).max() > 2 * PARALLAX * layout.side)

    def _try(self, pyramid: Pyramid, thorough: bool) -> None:
        if thorough or not self.likeliest:  # the case looks the same, whichever way the glass is
            self._guessed = self._guesses(pyramid)
        guesses = self._guessed
        if guesses and guesses[0].likeness > (self.likeliest.likeness if self.likeliest else _ALIKE):
            self.likeliest = guesses[0]
        layout = self._layout
        usable = [each for each in guesses if scale_of(layout, each.pose) * layout.stroke >= THINNEST_STROKE]
        if not thorough and self.likeliest and self.likeliest.likeness > _ALIKE_IF_BLANK:
            usable = [each for each in usable if each.likeness > self.likeliest.likeness - _CLOSE_BEHIND]
        for stretch in (0, _STRETCH):
            for guess in usable[: _MAX_GUESSES if thorough else 1 if stretch else 3]:
                gauge = Gauge.at(layout, guess.pose)
                matches = best_shifts(layout, pyramid, guess.pose, 3 if thorough else 2, stretch)
                # Seen the other way round, faint ink would pass for none.
                if guess.likeness > _ALIKE_IF_BLANK and pyramid.is_negative == layout.is_negative:
                    self._consider_blank(guess, gauge, pyramid)
                for match in matches:
                    if match is matches[0] or match.score > 0.7 * matches[0].score:
                        fit = fitted_from_afar(gauge, pyramid, match.pose, None)
                        self._consider(fit, guess, pyramid, match.shift)
                # In a film, a place that leaves no doubt will do, since a later doubt starts a new search.
                if any(each.is_plain or (each.leaves_no_doubt and not thorough) for each in self.found):
                    return
            if any(each.fit.lit for each in self.found):
                return

    def _consider(self, fit: Fit, guess: Guess, pyramid: Pyramid, shift: float) -> None:
        found = Found(fit, guess, pyramid, fit.score * guess.weight * (1 - 0.05 * shift**2))
        if not (found.is_credible and _is_a_view(self._layout, fit.pose)):
            return
        if fit.may_be_a_cell_out(guess.pose) or fit.overreaches(guess.pose):
            return
        # At the wrong size, some strokes may still fall on segments.
        if guess.likeness > _SURELY_ALIKE or stray_ink(pyramid, fit) <= max(1, _MAX_STRAY * fit.lit):
            self.found.append(found)

    def _consider_blank(self, guess: Guess, gauge: Gauge, pyramid: Pyramid) -> None:
        """With no ink to slide on to, the segments are where the case puts them."""
        fit = Fit(guess.pose, gauge, measure(gauge.probes, *gauge.samples(pyramid, guess.pose), None))
        if fit.is_blank:
            self.found.append(Found(fit, guess, pyramid, 0))

    def _guesses(self, pyramid: Pyramid) -> list[Guess]:
        layout = self._layout
        if self._is_certain and self._hint is not None:  # a person has said so, whatever the case looks like
            return [Guess(self._hint, projected(self._hint, layout.windows[:1]).reshape(-1, 2), 1)]
        guesses = [
            Guess(pose, window, likeness(layout, self._plain, pose), is_upright)
            for pose, window, is_upright in self._poses(pyramid)
            if _is_a_view(layout, pose)
        ]
        if guesses and (better := self._refined(max(guesses, key=lambda each: each.weight))):
            guesses.append(better)
        kept: list[Guess] = []
        for guess in sorted(guesses, key=lambda each: -each.weight):
            apart = (projected(np.linalg.inv(each.pose) @ guess.pose, layout.corners) for each in kept)
            if all(np.abs(each - layout.corners).max() > 0.01 * layout.side for each in apart):
                kept.append(guess)
        return kept

    def _refined(self, guess: Guess) -> Guess | None:
        """A window's edge may be hard to see, and then its corner is a row of a grid out."""
        if guess.likeness <= _ALIKE:
            return None
        pose = likelier(self._layout, self._plain, guess.pose)
        alike = likeness(self._layout, self._plain, pose)
        if not (alike > max(guess.likeness + _LIKELIER, _WELL_ALIKE) and _is_a_view(self._layout, pose)):
            return None
        return Guess(pose, projected(pose @ np.linalg.inv(guess.pose), guess.window), alike, guess.is_upright)

    def _poses(self, pyramid: Pyramid) -> Iterator[tuple[Pose, Array, bool]]:
        layout = self._layout
        hinted = [] if self._hint is None else [self._hint]
        for pose in hinted + matched_poses(layout.feature_points, layout.feature_descriptors, pyramid[0]):
            yield pose, projected(pose, layout.windows[:1]).reshape(-1, 2), True
        view = projected(np.linalg.inv(layout.to_view), _corners_of(layout.view))
        if not len(layout.windows) and layout.side > _FILLS * np.ptp(view, axis=0).max():
            yield pose_between(view, _corners_of(self._frame.grey)), np.zeros((0, 2), np.float32), True
        if self._windows is None:
            self._windows = windows_in(self._frame)
        middle = layout.corners.mean(0)
        outlines = list(layout.windows) or [middle + (layout.corners - middle) * 1.1]
        for window in self._windows:
            for outline in outlines:
                for turns in range(4):
                    yield pose_between(outline, np.roll(window, -turns, 0)), window, not turns


def _corners_of(image: Array) -> Array:
    return np.asarray(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * image.shape[::-1] - 0.5)


def _is_a_view(layout: Layout, pose: Pose) -> bool:
    """Whether a camera could see a flat glass so: not mirrored, folded or squashed."""
    if not np.isfinite(pose).all() or abs(np.linalg.det(pose)) < 1e-12:
        return False
    corners = projected(pose, layout.corners)
    if not cv2.isContourConvex(corners) or cv2.contourArea(corners, True) <= 0:
        return False
    least = magnification(pose, layout.corners) / scale_of(layout, pose)
    return bool(least.mean() > _MAX_SQUASH**-0.5 and least.min() > _FAR_CORNER)
