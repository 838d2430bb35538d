"""Chooses the window in which the stated rows of digits are, and fits them to all the photographs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from segbench.camera.arrays import Pose, magnification, pose_between
from segbench.camera.survey.stills.aligning import Aligned, aligned, settled
from segbench.camera.survey.stills.no_window import track_by_digits
from segbench.camera.survey.stills.row import DigitRow
from segbench.camera.survey.stills.row_search import RowSearch, Sighting, total
from segbench.camera.survey.stills.same_window import Track, tracks_through
from segbench.camera.survey.stills.stated import StatedRow, Still
from segbench.camera.survey.stills.view import View

MIN_AGREEMENT = 0.6
GOOD_AGREEMENT = 0.9
_MIN_LIKENESS = 0.3
_PROMISING, _HOPELESS = 0.55, 0.3  # shares of the lit strokes that a search explains
_AMPLE, _MAX_ZOOM = 90, 1.8  # a digit's height in the view, and how far that is enlarged to reach it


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
        view, rows, photographs = self.view, self.rows, []
        usual = float(np.median([each.strength for each in good if each.strength] or [0]))
        for each in self.photographs:
            pose = settled(view, each.still, each.window, each.pose, rows)
            photographs.append(Aligned.measured(view, each.still, each.window, pose, rows, usual))
        return replace(self, photographs=photographs)


class _Lead(NamedTuple):
    """A window in which the rows may be."""

    share: float  # of the lit strokes that are explained
    view: View
    track: Track
    poses: Sequence[Pose]
    sightings: Sequence[Sighting]


def fits(stills: Sequence[Still], rows: Sequence[StatedRow]) -> Iterator[Fit]:
    """One for each window that has the rows in it, the likeliest first."""
    rows = [row for row in rows if (row.signs(stills) > 0).any()]
    greys, doubtful = [still.frame.grey for still in stills], []
    for track, is_second_try in _tries(_tracks(stills, rows)):
        windows = [guesses[0] for guesses in track.guesses]
        view = replace(track.view, is_negative=track.view.looks_negative(greys, windows) != is_second_try)
        poses = view.congealed(greys, windows)
        sightings = RowSearch(view, stills, poses).rows(rows)
        if len({each.row.name for each in sightings}) < len(rows):
            continue
        share = total(sightings) / sum(each.wanted for each in sightings) if rows else 1
        lead = _Lead(share, view, track, poses, sightings)
        if share >= _PROMISING:
            yield _fitted(_enlarged(lead), stills)
        elif share >= _HOPELESS:
            doubtful.append(lead)
    for lead in sorted(doubtful, key=lambda each: -each.share):
        yield _fitted(_enlarged(lead), stills)


def _tracks(stills: Sequence[Still], rows: Sequence[StatedRow]) -> Iterator[Track]:
    tracks = tracks_through([still.scene for still in stills])
    yield from (track for track in tracks if np.median(track.likeness) >= _MIN_LIKENESS)
    if track := track_by_digits(stills, rows):
        yield track


def _tries(tracks: Iterator[Track]) -> Iterator[tuple[Track, bool]]:
    """Each track, and then the likeliest again: turned, and with light and dark the other way round."""
    tried = []
    for track in tracks:
        tried.append(track)
        yield track, False
    windows = [track for track in tried if track.has_window][:2]
    yield from ((track.turned(turns), False) for track in windows for turns in (1, 3, 2))
    yield from ((track, True) for track in windows + [each for each in tried if not each.has_window])


def _enlarged(lead: _Lead) -> _Lead:
    """So that small digits have as many pixels as the photographs can give them."""
    old, smallest = lead.view, min((each.height for each in lead.sightings), default=_AMPLE)
    detail = np.median([magnification(pose, old.corners).mean() for pose in lead.poses])
    zoom = float(min(_AMPLE / smallest, detail, _MAX_ZOOM))
    if zoom < 1.2:
        return lead
    view = replace(old, width=round(old.width * zoom), height=round(old.height * zoom))
    back = pose_between(view.corners, old.corners)
    track = lead.track.seen_in(view, back)
    sightings = [each.enlarged(np.linalg.inv(back)) for each in lead.sightings]
    return _Lead(lead.share, view, track, [each @ back for each in lead.poses], sightings)


def _fitted(lead: _Lead, stills: Sequence[Still]) -> Fit:
    _, view, track, poses, sightings = lead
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
