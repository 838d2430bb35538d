"""Settles a pose on the ink, and says how well the face fits there."""

from dataclasses import dataclass

import numpy as np

from segbench.camera.aligning import aligned
from segbench.camera.arrays import Array, Pose, projected
from segbench.camera.measuring import Measured, Memory, measure
from segbench.camera.sight import Gauge, Pyramid

_SETTLED = 0.3  # pixels
_LOOSE_STEPS = 3
_MIN_LIT_ALONE = 6
_PULLED, _FAR = 3, 0.3
_SAME_PLACE, _SAME_SIZE, _PLAINLY_NEARER = 0.3, 0.2, 2


@dataclass(frozen=True)
class Fit:
    pose: Pose
    gauge: Gauge
    measured: Measured

    @property
    def lit(self) -> int:
        return int(self.measured.lit.sum())

    @property
    def uneven(self) -> int:
        return int(self.measured.uneven.sum())

    @property
    def is_good(self) -> bool:
        """Ink lies on the segments, and not across them."""
        return self.lit > 2 * self.uneven

    def is_proved_by_ink(self, margin: int = 4) -> bool:
        """With no help from the case: many segments are lit, and `margin` times as many as are uneven."""
        return self.lit >= max(_MIN_LIT_ALONE, margin * self.uneven)

    @property
    def has_slipped(self) -> bool:
        """So much ink lies beside the probes that other ink may have been missed altogether."""
        return bool(self.measured.askew.sum() > max(4, 0.12 * self.lit))

    def moved_from(self, expected: Pose, points: Array) -> Array:
        """How far those points of the layout lie from where that pose has them, in the layout's pixels."""
        return np.asarray(projected(np.linalg.inv(expected) @ self.pose, points) - points)

    def may_be_a_cell_out(self, expected: Pose) -> bool:
        """On a grid, the same ink fits as well a cell along. The place must be plainly the nearer one."""
        layout, lit = self.gauge.probes.layout, self.measured.lit
        if not lit.any():
            return False
        places, areas = layout.centres[lit], layout.areas[lit]
        moved = self.moved_from(expected, places).mean(0)
        steps, slack = layout.centres - places[0], _SAME_PLACE * layout.stroke
        is_near = np.linalg.norm(steps - moved, axis=1) < _PLAINLY_NEARER * np.linalg.norm(moved)
        for step in steps[is_near & (np.linalg.norm(steps, axis=1) > slack)]:
            is_there = np.abs(places[:, None] + step - layout.centres).max(-1) < slack
            if (is_there & (np.abs(layout.areas / areas[:, None] - 1) < _SAME_SIZE)).any(1).all():
                return True
        return False

    def overreaches(self, expected: Pose) -> bool:
        """Whether ink in one part has pulled far segments from their place, with no ink there to prove it."""
        layout, lit = self.gauge.probes.layout, self.measured.lit
        if not lit.any():
            return False
        moved = self.moved_from(expected, layout.centres)
        is_pulled = np.linalg.norm(moved - moved[lit].mean(0), axis=1) > _PULLED * layout.stroke
        return bool((is_pulled & (layout.apart[lit].min(0) > _FAR * layout.side)).any())

    @property
    def is_blank(self) -> bool:
        return not self.lit and self.uneven <= 0.02 * self.measured.dark.sum() > 0

    @property
    def score(self) -> float:
        """How much ink it accounts for."""
        measured, size = self.measured, np.sqrt(self.gauge.probes.layout.areas)
        ink = (measured.contrast * size)[measured.lit].sum()
        return float(ink - 0.25 * measured.memory.contrast * size[measured.uneven].sum())


def fitted(gauge: Gauge, pyramid: Pyramid, pose: Pose, memory: Memory | None, steps: int) -> Fit:
    """For a pose that is within a pixel or two. It stops as soon as the pose is still."""
    for _ in range(steps):
        measured = measure(gauge.probes, *gauge.samples(pyramid, pose), memory)
        gauge, pose, moved = aligned(gauge, measured, pose)
        if moved < _SETTLED:
            break
    return Fit(pose, gauge, measured)


def fitted_from_afar(gauge: Gauge, pyramid: Pyramid, pose: Pose, memory: Memory | None) -> Fit:
    """For a pose that may be a stroke's width out."""
    last = memory
    for step in range(4 * _LOOSE_STEPS):
        if last:  # the ink and the blur carry over, but not a contrast that was measured off the strokes
            last = Memory(memory.contrast if memory else 0, last.glass, last.ink, last.blur)
        measured = measure(gauge.probes, *gauge.samples(pyramid, pose), last)
        gauge, pose, moved = aligned(gauge, measured, pose, loose=step < _LOOSE_STEPS)
        is_still = moved < _SETTLED / 2 and last and last.blur == measured.memory.blur
        is_hopeless = measured.lit.sum() < measured.uneven.sum() / 2
        if step > _LOOSE_STEPS and (is_still or is_hopeless):
            break
        last = measured.memory
    return Fit(pose, gauge, measured)
