"""Lays photographs on one another by their stated digits alone, for a glass that has no window to go by."""

from collections.abc import Sequence

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, pose_between, projected
from segbench.camera.survey.stills.row_search import RowSearch, Sighting
from segbench.camera.survey.stills.same_window import Track
from segbench.camera.survey.stills.stated import StatedRow, Still
from segbench.camera.survey.stills.view import View, rectangle

_TURNS = (0, -9, 9)  # degrees
_PLAIN, _POOR = 0.85, 0.6  # shares of the lit strokes that are explained
_ROUND = 1.5  # how much glass is taken round the row, in digit heights


def track_by_digits(stills: Sequence[Still], rows: Sequence[StatedRow]) -> Track | None:
    if not rows:
        return None
    row = max(rows, key=lambda each: int((each.signs(stills) > 0).sum()))
    fullest = max(stills, key=lambda still: int((row.signs([still]) > 0).sum()))
    tries = [(_sought(fullest, row, is_negative), is_negative) for is_negative in (False, True)]
    (share, reference), is_negative = max(tries, key=lambda each: each[0][0])
    if share < _POOR:
        return None
    window = _window_round(reference, len(row.digits), len(rows))
    across, down = np.linalg.norm(window[[1, 3]] - window[0], axis=1)
    view, guesses, likeness = View.shaped(float(across / down)), [], []
    for still in stills:
        share, digits = _sought(still, row, is_negative)
        moved = _similarity(reference, digits)
        guesses.append([moved @ pose_between(view.corners, window)])
        likeness.append(share)
    return Track(view, guesses, np.array(likeness), has_window=False)


def _sought(still: Still, row: StatedRow, is_negative: bool) -> tuple[float, dict[int, Array]]:
    """How well the row is found, and the corners of each lit digit in the photograph."""
    height, width = still.frame.grey.shape
    shape = View.shaped(width / height)
    view, best = View(shape.width, shape.height, is_negative), (0.0, dict[int, Array]())
    for turn in _TURNS:
        turning = np.vstack([cv2.getRotationMatrix2D((width / 2, height / 2), turn, 1), [0, 0, 1]])
        pose = turning @ pose_between(view.corners, rectangle(width, height))
        for seen in RowSearch(view, [still], [pose]).whole(row):
            if seen.share > best[0]:
                best = seen.share, {at: projected(pose, _corners(seen, at)) for at in seen.centres}
        if best[0] > _PLAIN:
            break
    return best


def _corners(seen: Sighting, digit: int) -> Array:
    shape = np.array([[seen.width, 0], [-seen.slant * seen.height, seen.height]])
    return np.asarray(seen.centres[digit] + (rectangle(1, 1) @ shape))


def _similarity(ours: dict[int, Array], theirs: dict[int, Array]) -> Pose:
    shared = [at for at in ours if at in theirs]
    if not shared:
        return np.eye(3)
    one, other = (np.concatenate([each[at] for at in shared]) @ (1, 1j) for each in (ours, theirs))
    turn, shift = np.linalg.lstsq(np.column_stack([one, np.ones(len(one))]), other)[0]
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])


def _window_round(digits: dict[int, Array], count: int, rows: int) -> Array:
    """With room for the digits that are blank, for other rows and for legends."""
    first, last = digits[min(digits)], digits[max(digits)]
    way = last[1:3].mean(axis=0) - first[[0, 3]].mean(axis=0)
    way /= np.linalg.norm(way)
    axes, height = np.array([way, (-way[1], way[0])]), np.linalg.norm(first[3] - first[0])
    points = np.concatenate([first, last]) @ axes.T
    reach = height * np.array([_ROUND, _ROUND * rows])
    left, top = points.min(axis=0) - reach - (min(digits) * 0.9 * height, 0)
    right, bottom = points.max(axis=0) + reach + ((count - 1 - max(digits)) * 0.9 * height, 0)
    return np.asarray(np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) @ axes)
