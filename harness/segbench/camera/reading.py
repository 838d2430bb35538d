"""What one frame shows of a glass."""

from dataclasses import dataclass, field

import numpy as np

from segbench.camera.arrays import Array, Pose


@dataclass(frozen=True)
class Reading:
    """The arrays have an item for each of `segments`."""

    t: float
    segments: Array  # the numbers of those that the face has
    lit: Array
    dark: Array  # one that is neither is unsure
    contrast: Array  # how much darker each is than the glass beside it, from 0 to 1; NaN if it cannot be seen
    level: Array  # its contrast as a share of what a lit segment would have there; or NaN
    pose: Pose | None = None  # of the segments; None if the glass was not found
    troubles: dict[str, str] = field(default_factory=dict)
    """What is wrong with the picture, as advice, by kind: glare, blur, small, dark, hidden, stray or lost."""
    is_rest_bare: bool = False
    """Whether the glass was searched for the segments that the face cannot place, and none is lit."""

    def unknown_of(self, unseen: int) -> int:
        return 0 if self.is_rest_bare else unseen

    @property
    def confidence(self) -> Array:
        """From 0 for an unsure segment to 1 for one that is just as a lit or a dark one should be."""
        return np.where(self.lit | self.dark, np.clip(np.abs(self.level - 0.45) / 0.45, 0.05, 1), 0)
