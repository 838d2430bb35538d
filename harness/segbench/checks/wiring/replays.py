"""What emulators show when they are given the keys that a unit was."""

from collections.abc import Iterable, Iterator, Sequence

from segbench.checks.wiring.sightings import Proof, Sightings, lasting_pictures
from segbench.device.device import Device
from segbench.emulation.variants import Trial, Variants

_EMULATORS = 8


class Replays:
    """Each is as long as the unit's play, so it is run only when it is needed, and only once."""

    def __init__(self, device: Device, trials: Sequence[Trial]) -> None:
        self._done: list[Sightings] = []
        self._to_come = _play(device, trials)

    def shown_by_all(self, proofs: Iterable[Proof]) -> set[Proof]:
        left, runs = set(proofs), self._runs()
        while left and (run := next(runs, None)):
            left = set(filter(run.has, left))
        return left

    def any_shows(self, proof: Proof) -> bool:
        return any(run.has(proof) for run in self._runs())

    def _runs(self) -> Iterator[Sightings]:
        yield from self._done
        for run in self._to_come:
            self._done.append(run)
            yield run


def _play(device: Device, trials: Sequence[Trial]) -> Iterator[Sightings]:
    variants = Variants(device.emulated())
    for _ in range(_EMULATORS):
        pictures = (picture.lcd for trial in trials for picture in lasting_pictures(variants.play(trial)))
        yield Sightings(device.face.panel, pictures)
