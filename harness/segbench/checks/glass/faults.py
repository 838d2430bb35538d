"""Decides from the looks at a glass which segments are faulty, which good, and which could not be judged."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from segbench.camera.arrays import Array
from segbench.checks.glass.clauses import FAINT, MISSING, VISIBLE
from segbench.checks.glass.close_up import CloseUp
from segbench.checks.glass.looks import SHOWS, Look, Looks
from segbench.spec.record import Clause

HARDLY = 0.2  # the share under which nothing shows
_CLEAR = 0.6
_MIN_LOOKS, _MIN_LOOKS_IN_PLAY = 3, 5


class Spoilt(NamedTuple):
    """A picture that could be read if one of these segments, which never changed, were the other way."""

    places: list[int]
    are_lit: bool
    look: Look


class Fault(NamedTuple):
    clause: Clause
    places: list[int]  # in the layout's arrays; several if it is only known to be one of them
    share: float
    look: Look


class Diagnosis:
    """Only a segment that is known to be driven can be missing, and only one that is not, always visible.

    Glare lowers a share, so a segment is weak only if its share would be low even without it.
    """

    def __init__(self, looks: Looks, low: float, high: float, spoilt: Sequence[Spoilt] = ()) -> None:
        self._looks, self._low, self._high = looks, max(low, HARDLY), high
        self._close_ups: dict[float, CloseUp] = {}
        self.misplaced: Array = np.zeros_like(looks.used)
        self.faults = [fault for fault in self._faults(spoilt) if self._has_no_other_cause(fault)]
        left = looks.used.copy()
        left[[place for fault in self.faults for place in fault.places]] = False
        self.strong, self.clear = left & (looks.strongest >= self._low), left & (looks.weakest <= high)
        # A game need not light every segment, nor put every one out.
        self.never_lit = left & ~self.strong & (looks.shown < _MIN_LOOKS) & ("all" not in looks.last)
        self.never_lit &= (looks.seen > 0) & ~self.misplaced
        self.never_dark = self.strong & ~self.clear & ("none" not in looks.last)
        self.unclear = left & ~((self.strong | self.never_lit) & (self.clear | self.never_dark))
        for each in spoilt:
            self.unclear[each.places] |= left[each.places]

    def _faults(self, spoilt: Sequence[Spoilt]) -> Iterator[Fault]:
        looks = self._looks
        is_weak, is_on = looks.at_most < self._low, looks.weakest > self._high
        is_weak &= looks.seen >= _MIN_LOOKS
        changes = (looks.shown >= _MIN_LOOKS_IN_PLAY) & (looks.strongest - looks.weakest > SHOWS)
        named = np.zeros_like(looks.used)
        for place in map(int, np.flatnonzero(looks.used)):
            if is_on[place] and looks.undriven[place] >= _MIN_LOOKS:
                yield self._visible([place], looks.last["none"])
            elif is_weak[place] and looks.driven[place] >= _MIN_LOOKS:
                yield self._weak([place], looks.last["all"])
            elif is_weak[place] and changes[place] and place in looks.when_weak:
                yield self._weak([place], looks.when_weak[place])
            else:
                continue
            named[place] = True
        is_stuck_on = (looks.weakest_with_power > self._high) & (looks.seen >= _MIN_LOOKS)
        for places, are_lit, look in spoilt:
            if not named[places].any() and (is_stuck_on if are_lit else is_weak)[places].all():
                yield (self._visible if are_lit else self._weak)(places, look)

    def _weak(self, places: list[int], look: Look) -> Fault:
        share = float(self._looks.strongest[places].max())
        return Fault(MISSING if share < HARDLY else FAINT, places, share, look)

    def _visible(self, places: list[int], look: Look) -> Fault:
        return Fault(VISIBLE, places, float(self._looks.weakest_with_power[places].min()), look)

    def _has_no_other_cause(self, fault: Fault) -> bool:
        if fault.clause is VISIBLE:
            return True
        if (t := fault.look.frame.t) not in self._close_ups:
            self._close_ups[t] = CloseUp(self._looks.layout, fault.look)
        close_up = self._close_ups[t]
        clearness = min(map(close_up.clearness, fault.places))
        if clearness < _CLEAR or fault.share >= self._low * clearness:
            return False
        self.misplaced[fault.places] = list(map(close_up.has_stray_ink, fault.places))
        return not self.misplaced[fault.places].any()
