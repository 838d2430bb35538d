"""Chooses the window in which the stated rows of digits are, and fits them to all the photographs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from segbench.camera.arrays import Pose
from segbench.camera.survey.stills.aligning import Aligned, aligned, settled
from segbench.camera.survey.stills.row import DigitRow
from segbench.camera.survey.stills.row_search import RowSearch, Sighting, total
from segbench.camera.survey.stills.same_window import Track, tracks_through
from segbench.camera.survey.stills.stated import StatedRow, Still
from segbench.camera.survey.stills.view import View

MIN_AGREEMENT = 0.6
GOOD_AGREEMENT = 0.9
_MIN_LIKENESS = 0.3


@dataclass(frozen=True)
class Fit:
    view: View
    rows: Sequence[DigitRow]
    photographs: Sequence[Aligned]
    track: Track

    @property
    def agreement(self) -> float:
        return float(np.mean([max(0, each.agreement) for each in self.photographs]))

    def refined(self) -> "Fit":
        """The rows are moved to the photographs that agree, and then every photograph to the rows."""
        enough = min(MIN_AGREEMENT, float(np.median([each.agreement for each in self.photographs])))
        good = [each for each in self.photographs if each.agreement >= enough]
        for row in self.rows:
            row.refine([each.tone for each in good], row.stated.signs([each.still for each in good]) > 0)
        view, rows = self.view, self.rows
        return replace(
            self,
            photographs=[
                Aligned.measured(
                    view,
                    each.still,
                    each.window,
                    settled(view, each.still, each.window, each.pose, rows),
                    rows,
                )
                for each in self.photographs
            ],
        )


def fits(stills: Sequence[Still], rows: Sequence[StatedRow]) -> Iterator[Fit]:
    """One for each window that has the rows in it, the likeliest first."""
    rows = [row for row in rows if (row.signs(stills) > 0).any()]
    greys = [still.frame.grey for still in stills]
    for track, is_second_try in _tries(tracks_through([still.scene for still in stills])):
        windows = [guesses[0] for guesses in track.guesses]
        view = replace(track.view, is_negative=track.view.looks_negative(greys, windows) != is_second_try)
        poses = view.congealed(greys, windows)
        sightings = RowSearch(view, stills, poses).rows(rows)
        is_each_seen = len({each.row.name for each in sightings}) == len(rows)
        if is_each_seen and total(sightings) >= 0.3 * sum(each.wanted for each in sightings):
            yield _fitted(view, track, stills, poses, sightings)


def _tries(tracks: Iterator[Track]) -> Iterator[tuple[Track, bool]]:
    """Each window that most photographs have, or else the likeliest; and then each again."""
    usual, unusual = list[Track](), list[Track]()
    for track in tracks:
        if np.median(track.likeness) < _MIN_LIKENESS:
            unusual.append(track)
            continue
        usual.append(track)
        yield track, False
    if not usual:
        usual = [max(unusual, key=lambda track: float(np.median(track.likeness)))]
        yield usual[0], False
    yield from ((track, True) for track in usual)


def _fitted(
    view: View, track: Track, stills: Sequence[Still], poses: Sequence[Pose], sightings: Sequence[Sighting]
) -> Fit:
    rows = [DigitRow(each) for each in sightings]
    photographs = [
        Aligned.measured(view, still, guesses[0], pose, rows)
        for still, guesses, pose in zip(stills, track.guesses, poses, strict=True)
    ]
    fit = Fit(view, rows, photographs, track).refined()
    photographs = [
        one
        if one.agreement > GOOD_AGREEMENT
        else aligned(view, one.still, [(one.window, pose), *((each, each) for each in guesses)], rows)
        for one, guesses, pose in zip(fit.photographs, track.guesses, poses, strict=True)
    ]
    return replace(fit, photographs=photographs).refined().refined()
