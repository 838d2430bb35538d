"""Plays the unit what the ROM says will show the segments that it has yet to show.

A segment is at fault only once good units could not have missed it so often. Games draw random numbers, so
that is a matter of odds, which are taken from emulators that differ as good units do.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from segbench.checks.wiring.sightings import Proof, Sightings, lasting_pictures
from segbench.checks.wiring.trials import Trials
from segbench.emulation.variants import Trial
from segbench.target import DISCHARGE_SECONDS
from segbench.trace.picture import bits, differing, union

_EMULATORS = 24
_FIRST_EMULATORS = 6
_EXPLORED_SECONDS_A_SECOND = 20  # of emulated play, for each second that the unit may take
_MIN_CHANCE = 0.15  # of showing something new, for a trial to be worth its time
_SURE_CHANCE = 0.85  # a trial below this may hang on something that the unit does the same way each time
# The odds that a good unit would have missed it so often.
_WORTH_OVERTIME, _SUSPECT, _FAULTY = 0.05, 1e-4, 1e-7
_IDLE_SECONDS = 6.0
_MIN_FIT = 0.8
_MAX_PICTURES_TRIED = 20


@dataclass(eq=False)
class _Candidate:
    trial: Trial
    hoped_for: set[Proof]  # what it showed when it was found
    runs: list[Sightings] = field(default_factory=list)  # since, and so not chosen for their luck
    shown: Counter[Proof] = field(default_factory=Counter)
    played: int = 0  # on the unit

    def chance(self, proof: Proof) -> float:
        """That the unit shows it next time, having missed it so far."""
        if not self.runs:
            return 0.5 * (proof in self.hoped_for)
        return self.shown[proof] / (len(self.runs) + self.played)

    def odds_of_missing(self, proof: Proof) -> float:
        """Every time, by the rule of succession."""
        runs, misses = len(self.runs), len(self.runs) - self.shown[proof]
        return prod((misses + count + 1) / (runs + count + 2) for count in range(self.played))


class SegmentTrials:
    """Finds and plays trials that must light, darken or separate the segments still in doubt."""

    def __init__(self, trials: Trials, keys: Sequence[str], unit: Callable[[], Sightings]) -> None:
        """`unit` gives all that the unit has shown so far."""
        self._trials, self._keys, self._unit = trials, keys, unit
        self._panel = trials.device.face.panel
        self._idle = _Candidate(Trial((), _IDLE_SECONDS), set())  # so that there is always something to fit
        self._candidates = [self._idle]
        self._lacking: set[Proof] = set()

    def run(self, proofs: Iterable[Proof], seconds: float) -> None:
        session = self._trials.session
        self._lacking = set(proofs)
        self._find_candidates(seconds)
        self._play(self._idle)
        deadline = session.time + seconds
        while session.time < deadline + 2 * seconds:
            wanted = self._lacking.difference(self.faulty)
            if session.time >= deadline:
                wanted = {proof for proof in wanted if self._odds(proof) < _WORTH_OVERTIME}
            if (best := self._best_for(wanted)) is None:
                return
            self._play(best)

    @property
    def lacking(self) -> list[Proof]:
        return sorted(self._lacking)

    @property
    def faulty(self) -> list[Proof]:
        return [proof for proof in self.lacking if self._odds(proof, _SURE_CHANCE) < _FAULTY]

    @property
    def suspect(self) -> list[Proof]:
        """Faulty ones too."""
        return [proof for proof in self.lacking if self._odds(proof) < _SUSPECT]

    def expected_picture(self, proof: Proof, ignoring: int = 0) -> str | None:
        """One of the ROM's that shows it, even with the segments in the mask `ignoring` dark."""
        played = sorted(self._played(), key=lambda each: each.odds_of_missing(proof))
        for picture in (
            each for candidate in played for run in candidate.runs for each in sorted(run.pictures)
        ):
            masked = f"{bits(picture)[0] & ~ignoring:0{len(picture)}x}"[::-1]
            if Sightings(self._panel, [masked]).has(proof):
                return picture
        return None

    def nearest_pictures(self, proof: Proof) -> tuple[str, str]:
        """One of the unit's, and one of the ROM's that shows it, which are as alike as any."""
        best = min(self._played(), key=lambda each: each.odds_of_missing(proof))
        run = next(run for run in best.runs if run.has(proof))
        expected = [each for each in sorted(run.pictures) if Sightings(self._panel, [each]).has(proof)]
        pairs = product(sorted(self._unit().pictures), expected[:_MAX_PICTURES_TRIED])
        return min(pairs, key=lambda pair: differing(*pair).bit_count())

    def fits_rom(self, ignoring: int) -> bool:
        """Whether the unit showed the pictures that every emulator did, but for the segments in that mask."""
        unit, device = self._unit().pictures, self._trials.device
        on_glass = device.mapped or device.face.drawn()
        # A pin with no segment may show RAM that the ROM never sets.
        ignoring |= ~on_glass | union(bits(picture)[1] for picture in unit)

        def masked(pictures: Iterable[str]) -> set[int]:
            return {bits(picture)[0] & ~ignoring for picture in pictures}

        sure = {
            picture
            for candidate in self._played()
            for picture in set.intersection(*(masked(run.pictures) for run in candidate.runs))
        }
        return len(sure & (masked(unit) | {0})) >= _MIN_FIT * len(sure) > 0

    def _find_candidates(self, seconds: float) -> None:
        exploration = self._trials.explored(self._keys, _EXPLORED_SECONDS_A_SECOND * seconds)
        leads = [(trial, self._on_emulator(trial)) for trial in exploration.leads]
        for trial, sightings in (*leads, *exploration.played):
            if proofs := set(filter(sightings.has, self._lacking)):
                self._candidates.append(_Candidate(trial, proofs))

    def _on_emulator(self, trial: Trial) -> Sightings:
        pictures = lasting_pictures(self._trials.variants.play(trial))
        return Sightings(self._panel, (each.lcd for each in pictures))

    def _played(self) -> list[_Candidate]:
        return [candidate for candidate in self._candidates if candidate.played]

    def _odds(self, proof: Proof, least_chance: float = _MIN_CHANCE) -> float:
        return prod(
            each.odds_of_missing(proof)
            for each in self._played()
            if each.shown[proof] >= least_chance * len(each.runs)
        )

    def _best_for(self, wanted: set[Proof]) -> _Candidate | None:
        """A candidate that looks best is tried on more emulators, until the best one has had them all."""
        while True:
            gains = {each: self._gain(each, wanted) for each in self._candidates}
            best = max(gains, key=lambda each: gains[each] / (each.trial.seconds + DISCHARGE_SECONDS))
            if not gains[best]:
                return None
            if len(best.runs) == _EMULATORS:
                return best
            self._emulate(best, _EMULATORS if best.runs else _FIRST_EMULATORS)

    def _emulate(self, candidate: _Candidate, runs: int) -> None:
        while len(candidate.runs) < runs:
            candidate.runs.append(self._on_emulator(candidate.trial))
            candidate.shown.update(filter(candidate.runs[-1].has, self._lacking))

    def _play(self, candidate: _Candidate) -> None:
        self._emulate(candidate, _EMULATORS)
        self._trials.on_unit(candidate.trial)
        candidate.played += 1
        self._lacking.intersection_update(self._unit().lacking())

    def _gain(self, candidate: _Candidate, wanted: set[Proof]) -> float:
        proofs = wanted.intersection(candidate.shown if candidate.runs else candidate.hoped_for)
        # One sure trial is worth more than several lucky ones, since only it can convict.
        return sum(chance**2 for chance in map(candidate.chance, proofs) if chance >= _MIN_CHANCE)
