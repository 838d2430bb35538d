"""What a person says of some photographs, in the terms that finding their segments needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.frames import Frame
from segbench.camera.survey.stills.same_window import Scene

STROKES = "abcdefg"


@dataclass(frozen=True)
class Still:
    frame: Frame
    lit: Mapping[str, bool]  # by a stroke's or a lamp's label; nothing is said of those that are missing
    is_all_on: bool = False

    @cached_property
    def scene(self) -> Scene:
        return Scene(self.frame)


class StatedPlace(NamedTuple):
    form: str  # `8` for a digit, or else the mark: one of `.,:-1`
    labels: tuple[str, ...]  # of a digit's seven strokes, or of the mark

    @property
    def strokes(self) -> tuple[str, ...]:
        """As a digit's seven, with no label for one that it lacks. A leading 1 is the right of a digit."""
        return self.labels if self.form == "8" else ("", *self.labels * 2, "", "", "", "")


class StatedRow(NamedTuple):
    name: str
    places: tuple[StatedPlace, ...]

    @property
    def digits(self) -> list[StatedPlace]:
        return [place for place in self.places if place.form in "18"]

    @property
    def marks_before(self) -> Array:
        """For each digit, how many marks stand to its left."""
        is_mark = np.array([place.form not in "18" for place in self.places])
        return np.asarray(np.cumsum(is_mark)[~is_mark])

    def signs(self, stills: Sequence[Still]) -> Array:
        """By photograph, digit and stroke."""
        labels = [label for place in self.digits for label in place.strokes]
        return signs_of(labels, stills).reshape(len(stills), -1, len(STROKES))

    def parted(self) -> list["StatedRow"]:
        """The runs of digits between its marks, since those after a point may be smaller."""
        starts = [at for at, place in enumerate(self.places) if at and place.form in ".,:"]
        runs = (self.places[a:b] for a, b in zip([0, *starts], [*starts, None], strict=True))
        return [row for run in runs if (row := StatedRow(self.name, run)).digits]


def signs_of(labels: Sequence[str], stills: Sequence[Still]) -> Array:
    """By photograph and label: 1 for lit, -1 for dark, and 0 if nothing is said."""
    signs = {True: 1, False: -1, None: 0}
    return np.array([[signs[still.lit.get(label)] for label in labels] for still in stills], np.float32)
