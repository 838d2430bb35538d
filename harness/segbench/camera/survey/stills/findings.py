"""Finds a glass's segments in a few photographs, from what each is said to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.linalg import matrix_rank

from segbench.camera.arrays import Array
from segbench.camera.survey.found import Piece, Survey
from segbench.camera.survey.stills.aligning import DARK, LIT, Aligned
from segbench.camera.survey.stills.backdrop import backdrop_of
from segbench.camera.survey.stills.guards import guards
from segbench.camera.survey.stills.legends import Legends, Shape
from segbench.camera.survey.stills.marks import marks_of, undeclared_points
from segbench.camera.survey.stills.row import DigitRow
from segbench.camera.survey.stills.row_fit import GOOD_AGREEMENT, MIN_AGREEMENT, Fit, fits
from segbench.camera.survey.stills.stated import StatedRow, Still, signs_of
from segbench.camera.survey.stills.stroke_shapes import stroke_outlines

_MAX_FITS = 4
_FAIR = 0.8  # agreement, below which the strokes may be in the wrong places
_PLAINLY_LIT, _PLAINLY_DARK = 0.6, 0.18  # only such a level contradicts a statement


@dataclass(frozen=True)
class Findings:
    survey: Survey
    levels: dict[int, Array]  # of each piece, by the number of each photograph that the glass was found in
    missing: list[str]  # the labels of what is said to be lit, but was not found
    has_window: bool

    def lit(self, photograph: int) -> Array:
        return self.levels[photograph] > LIT

    def dark(self, photograph: int) -> Array:
        return self.levels[photograph] < DARK

    def sure(self, photograph: int) -> set[str | None]:
        """The labels of what is lit or dark. A level well below 0 comes of ink that lies beside its place."""
        plain = self.lit(photograph) | (np.abs(self.levels[photograph]) < _PLAINLY_DARK)
        return {self.survey.pieces[at].stroke for at in np.flatnonzero(plain).tolist()}

    def contradicted(self, photograph: int, still: Still) -> list[str]:
        """The labels of what is plainly not as stated."""
        labels, levels = [piece.stroke or "" for piece in self.survey.pieces], self.levels[photograph]
        signs = signs_of(labels, [still])[0]
        wrong = ((signs > 0) & (levels < _PLAINLY_DARK)) | ((signs < 0) & (levels > _PLAINLY_LIT))
        return [labels[at] for at in np.flatnonzero(wrong)]


def survey_stills(
    stills: Sequence[Still], rows: Sequence[StatedRow], lamps: Sequence[str]
) -> Findings | None:
    """None if the stated digits are nowhere to be found."""
    tried: list[tuple[float, Findings]] = []
    for fit in fits(stills, rows):
        used = [at for at, each in enumerate(fit.photographs) if _is_usable(each, fit.track.likeness, at)]
        if 2 * len(used) < len(stills) or np.median([fit.photographs[at].agreement for at in used]) < _FAIR:
            continue
        findings = _findings(fit, used, rows, lamps)
        if fit.agreement >= GOOD_AGREEMENT and not findings.missing:
            return findings
        tried.append((fit.agreement - 0.1 * len(findings.missing) - 0.02 * len(tried), findings))
        if len(tried) == _MAX_FITS:
            break
    return max(tried, key=lambda each: each[0])[1] if tried else None


def _is_usable(photograph: Aligned, likeness: Array, at: int) -> bool:
    has_digits = any((levels > LIT).sum() > 6 for levels in photograph.levels)
    is_alike = likeness[at] > 0.4 * np.median(likeness)
    return photograph.agreement >= MIN_AGREEMENT and bool(has_digits or is_alike)


def _findings(fit: Fit, used: Sequence[int], rows: Sequence[StatedRow], lamps: Sequence[str]) -> Findings:
    view, photographs = fit.view, [fit.photographs[at] for at in used]
    shapes, missing = _shapes(replace(fit, photographs=photographs), rows, lamps)
    pieces = [Piece.traced(shape.mask, stroke=shape.label) for shape in shapes]
    levels = [shape.levels for shape in shapes]
    strokes: dict[str, list[tuple[Array, Array]]] = {}
    for index, row in enumerate(fit.rows):
        measured = np.array([each.levels[index] for each in photographs])
        outlines = stroke_outlines(view, row, [each.tone for each in photographs], measured)
        for digit, stroke in np.argwhere(_is_placed(row, fit, [each.still for each in photographs])):
            if label := row.stated.digits[digit].strokes[stroke]:
                strokes.setdefault(label, []).append((outlines[stroke][digit], measured[:, digit, stroke]))
    pieces[:0] = [Piece([ring for ring, _ in parts], label) for label, parts in strokes.items()]
    levels[:0] = [np.mean([each for _, each in parts], axis=0) for parts in strokes.values()]

    inked = np.zeros(view.size[::-1], np.uint8)
    for row in fit.rows:
        inked |= row.cover(view.size)
    for piece in pieces:
        rings = [ring.round().astype(np.int32) for ring in piece.rings]
        cv2.polylines(cv2.fillPoly(inked, rings, (1,)), rings, True, (1,), 11)
    for piece, level in guards(view, fit.rows, rows, photographs, inked > 0):
        pieces.append(piece)
        levels.append(level)
    image, origin = backdrop_of(view, photographs, fit.track.likeness[list(used)], inked > 0)
    pieces = [replace(piece, rings=[ring + origin for ring in piece.rings]) for piece in pieces]
    survey = Survey(image, view.corners + origin, view.is_negative, pieces, is_window_blank=True)
    by_photograph = dict(zip(used, np.reshape(levels, (-1, len(used))).T, strict=True))
    return Findings(survey, by_photograph, missing, fit.track.has_window)


def _is_placed(row: DigitRow, fit: Fit, stills: Sequence[Still]) -> Array:
    """Which strokes the photographs fix. One in a wrong place would read as dark, and so mislead."""
    seen = np.asarray((row.stated.signs(stills) > 0).any(axis=0))
    a, b, c, d, e, f, g = np.asarray(seen.any(axis=0))
    if not ((b or c) and (e or f) and sum((a, d, g)) >= 2):
        return np.asarray(seen)
    # A digit that was never lit follows from the pitch of the others, and from the room that a mark takes.
    steps = np.column_stack([np.ones(row.count), np.arange(row.count), row.stated.marks_before])
    known = steps[seen.any(axis=1)]
    follows = np.array([matrix_rank(np.vstack([known, each])) == matrix_rank(known) for each in steps])
    follows &= [place.form == "8" for place in row.stated.digits]  # a leading 1 may stand nearer
    points = row.points(np.array([0.5]))[:, :, 0]
    is_in_window = ((points > fit.view.corners[0]) & (points < fit.view.corners[2])).all(axis=-1)
    return np.asarray(seen | (is_in_window & follows[:, None]))


def _shapes(fit: Fit, rows: Sequence[StatedRow], lamps: Sequence[str]) -> tuple[list[Shape], list[str]]:
    """All but the digits' strokes, and the labels of those that should have been found."""
    stills = [each.still for each in fit.photographs]
    legends = Legends(fit.view, fit.photographs, fit.rows)
    shapes = [shape for row in rows for shape in marks_of(row, fit.rows, legends, fit.view, stills)]
    marks = [place.labels[0] for row in rows for place in row.places if place.form not in "18"]
    named = {shape.label for shape in shapes}
    missing = [mark for mark in marks if mark not in named and (signs_of([mark], stills) > 0).any()]
    signs = dict(zip(lamps, signs_of(lamps, stills).T, strict=True))
    for alike in _indistinguishable({lamp: each for lamp, each in signs.items() if (each > 0).any()}):
        own = signs[alike[0]]
        if len(alike) == 1 and (shape := legends.lamp(alike[0])):
            shapes.append(shape)
        elif found := legends.unnamed(own > 0, is_constant=not (own < 0).any()):
            shapes += found
        elif not all(stills[at].is_all_on for at in np.flatnonzero(own > 0)):
            missing += alike
    shapes += [*legends.changing(), *undeclared_points(fit.rows, legends, fit.view)]
    return shapes, missing


def _indistinguishable(signs: dict[str, Array]) -> Iterator[list[str]]:
    """Groups of lamps of which no photograph has one lit and another dark, the best known first."""
    left = sorted(signs, key=lambda lamp: (not (signs[lamp] < 0).any(), -np.abs(signs[lamp]).sum()))
    while left:
        alike = [lamp for lamp in left if not (signs[lamp] * signs[left[0]] < 0).any()]
        alike = [lamp for lamp in alike if (signs[lamp] < 0).any() == (signs[left[0]] < 0).any()]
        left = [lamp for lamp in left if lamp not in alike]
        yield alike
