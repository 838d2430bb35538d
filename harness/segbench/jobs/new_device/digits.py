"""Finds the rows of seven-segment digits among a face's shapes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from segbench.jobs.new_device.shapes import Box, Points, Shape, box_round

_STROKES, _BARS = "abcdefg", "adg"
# From the middle bar: in half widths to the right, and in half heights down.
_PLACES = np.array([(0, -1), (1, -0.5), (1, 0.5), (0, 1), (-1, 0.5), (-1, -0.5), (0, 0)])
_NEIGHBOURS = 16
_MAX_SLANT = 0.45
_MIN_ELONGATION, _MIN_SOLIDITY = 1.1, 0.85
_TOLERANCE = 0.22  # of half a digit's height
_MAX_GAP, _MAX_MARKED_GAP = 0.9, 1.4  # between the digits of a row, of their height
_WIDE_PITCH = 1.6  # times the row's least, at which another number starts
_MAX_DOT = 0.3  # of a digit's height


@dataclass(frozen=True)
class Character:
    """A digit, which may lack some strokes, or else a mark."""

    pieces: Mapping[str, Shape]  # by stroke
    mark: str = ""

    @property
    def box(self) -> Box:
        return box_round(piece.box for piece in self.pieces.values())

    @property
    def segments(self) -> set[int]:
        return {piece.segment for piece in self.pieces.values()}


Row = list[Character]


def rows_of_digits(shapes: Sequence[Shape]) -> list[Row]:
    """Each from the left. A segment may be in several characters, as a fixed `00` is."""
    everything = [piece for shape in shapes for piece in shape.pieces]
    pieces, ink = list(filter(_is_solid, everything)), _centres(everything)
    digits = [each for each in _whole_digits(pieces) if not _holds_other_ink(each, ink)]
    spare = [each for each in pieces if not any(each in digit.pieces.values() for digit in digits)]
    for whole in list(digits):
        for side in (-1, 1):
            last = whole
            while part := _partial_digit(whole, last, side, spare):
                spare = [each for each in spare if each not in part.pieces.values()]
                digits.append(last := part)
                if len(part.pieces) <= 2:  # a 1 or a minus sign ends its row
                    break
    used = set().union(*(digit.segments for digit in digits))
    others = [shape for shape in shapes if shape.segment not in used]
    return [row for line in _lines(digits) for row in _numbers(line, others)]


def _is_solid(piece: Shape) -> bool:
    """A bar has about the area of the rectangle whose ink is spread as widely. A figure has less."""
    spread = np.linalg.det(np.cov(piece.points.T, bias=True))
    return bool(len(piece.points) > _MIN_SOLIDITY * 12 * np.sqrt(abs(spread)))


def _holds_other_ink(digit: Character, ink: Points) -> bool:
    """In both its loops, as the walls of a maze do."""
    loops = (_centres([digit.pieces[stroke] for stroke in each]).mean(0) for each in ("abfg", "cdeg"))
    reach = np.array([digit.box.width, digit.box.height / 2]) / 8
    return all((abs(ink - loop) < reach).all(1).any() for loop in loops)


def _centres(pieces: Sequence[Shape]) -> Points:
    return np.array([(each.box.x, each.box.y) for each in pieces]).reshape(-1, 2)


def _whole_digits(pieces: Sequence[Shape]) -> list[Character]:
    """Each flat piece is tried as the middle bar of an 8. Where two want one piece, the better fit has it."""
    spreads = np.array([each.points.std(0) + 0.3 for each in pieces]).reshape(-1, 2)
    is_flat = (
        spreads[:, 0] > _MIN_ELONGATION * spreads[:, 1]
    )  # an upright stroke may be as wide as it is high
    flat, upright = ([pieces[at] for at in np.flatnonzero(each).tolist()] for each in (is_flat, ~is_flat))
    if not upright:
        return []
    fits: list[tuple[float, Character]] = []
    kinds = [(each, _centres(each)) for each in (flat, upright)]
    for middle, centre in zip(*kinds[0], strict=True):
        near = [
            [each[at] for at in np.argsort(np.hypot(*(centres - centre).T))[:_NEIGHBOURS]]
            for each, centres in kinds
        ]
        fits += _eights(middle, *near)
    digits: list[Character] = []
    taken: set[Shape] = set()
    for _, digit in sorted(fits, key=lambda fit: fit[0]):
        if taken.isdisjoint(digit.pieces.values()):
            taken.update(digit.pieces.values())
            digits.append(digit)
    return digits


def _eights(middle: Shape, flat: list[Shape], upright: list[Shape]) -> Iterator[tuple[float, Character]]:
    """Any top bar and upper right stroke say where the other four must be. Gives each fit with its error."""
    g, centres = middle.box, (_centres(flat), _centres(upright))
    tops = [each.box for each in flat if abs(each.box.x - g.x) < _MAX_SLANT * (g.y - each.box.y)]
    for a, b in product(tops, (each.box for each in upright)):
        half, across = g.y - a.y, b.x - (a.x + g.x) / 2
        if not (a.y < b.y < g.y and 0.15 * half < across < 1.1 * half):
            continue
        places = (g.x, g.y) + _PLACES @ np.array([(across, 0), (g.x - a.x, half)])
        pieces = {}
        for stroke, place in zip(_STROKES, places, strict=True):
            distances = np.hypot(*(centres[stroke not in _BARS] - place).T)
            pieces[stroke] = (flat if stroke in _BARS else upright)[int(distances.argmin())]
        lengths = [
            each.box.width / (2 * across) if stroke in _BARS else each.box.height / half
            for stroke, each in pieces.items()
        ]
        is_an_eight = len(set(pieces.values())) == len(_STROKES) and 0.4 < min(lengths) <= max(lengths) < 1.6
        if is_an_eight and max(errors := _errors(list(pieces.values())) / half) < _TOLERANCE:
            yield float(errors.sum()), Character(pieces)


def _errors(strokes: Sequence[Shape]) -> Points:
    """How far each lies from its place in the 8 that fits them best."""
    centres, model = _centres(strokes), np.column_stack([_PLACES, np.ones(len(_PLACES))])
    return np.asarray(np.hypot(*(model @ np.linalg.lstsq(model, centres, rcond=None)[0] - centres).T))


def _partial_digit(whole: Character, last: Character, side: int, spare: Sequence[Shape]) -> Character | None:
    """The next beyond `last`: strokes like those of the `whole` digit, all moved along by one distance."""
    height = whole.box.height
    tolerance = _TOLERANCE * height / 2
    moves = [
        (piece.box.x - own.box.x, stroke, piece)
        for piece in spare
        for stroke, own in whole.pieces.items()
        if max(abs(piece.box.top - own.box.top), abs(piece.box.bottom - own.box.bottom)) < tolerance
        and abs(piece.box.width - own.box.width) < tolerance
        and piece.box.height > 0.7 * own.box.height  # or a colon's dots would pass for a 1
        and 0.5 < len(piece.points) / len(own.points) < 2
    ]
    found = []
    for distance, _, _ in moves:
        pieces = {stroke: piece for move, stroke, piece in moves if abs(move - distance) < tolerance}
        part, strokes = Character(pieces), "".join(sorted(pieces))
        gap = part.box.left - last.box.right if side > 0 else last.box.left - part.box.right
        is_leading = side < 0 and strokes in ("bc", "g")
        if (len(pieces) >= 5 or is_leading) and -0.2 * height < gap < _MAX_GAP * height:
            found.append((len(pieces) < 5, gap, part))
    return min(found, key=lambda each: each[:2])[2] if found else None


def _lines(digits: Sequence[Character]) -> list[Row]:
    """Digits of one size that stand side by side."""
    lines: list[Row] = []
    for digit in sorted(digits, key=lambda each: each.box.left):
        line = next((each for each in lines if _follows(each[-1], digit)), None)
        if line is None:
            lines.append([digit])
        else:
            line.append(digit)
    return lines


def _follows(before: Character, digit: Character) -> bool:
    first, second = before.box, digit.box
    height = max(first.height, second.height)
    is_alike = len(before.pieces) == 1 or abs(first.height - second.height) < 0.2 * height
    is_near = abs(first.y - second.y) < 0.15 * height and second.left - first.right < _MAX_MARKED_GAP * height
    return is_alike and is_near and (len(digit.pieces) > 2 or len(before.pieces) == 1)


def _numbers(line: Row, others: Sequence[Shape]) -> list[Row]:
    """The line with its marks, parted at any wide gap that has none."""
    pitches = [after.box.right - before.box.right for before, after in pairwise(line)]
    least = min(
        (pitch for pitch, each in zip(pitches, line, strict=False) if len(each.pieces) > 2), default=0
    )
    rows = [[line[0]]]
    for (before, after), pitch in zip(pairwise(line), pitches, strict=True):
        marks = [each for shape in others if (each := _mark(shape, before.box, after.box))]
        is_wide = after.box.left - before.box.right > _MAX_GAP * after.box.height
        if not marks and (is_wide or (len(before.pieces) > 2 and pitch > _WIDE_PITCH * least)):
            rows.append([])
        rows[-1] += [*marks, after]
    return rows


def _mark(shape: Shape, before: Box, after: Box) -> Character | None:
    """A point or a colon between two digits."""
    box, height = shape.box, after.height
    if not before.x < box.x < after.x or box.width > 2 * _MAX_DOT * height:
        return None
    if any(max(each.box.width, each.box.height) > _MAX_DOT * height for each in shape.pieces):
        return None
    if len(shape.pieces) == 1 and abs(box.y - after.bottom) < 0.2 * height:
        return Character({"a": shape}, ".")
    if len(shape.pieces) == 2 and after.top < box.top < after.y < box.bottom < after.bottom:
        return Character({"a": shape}, ":")
    return None
