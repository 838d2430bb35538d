"""Tries one-bit flips: one thing says whether each changes behaviour, and another whether it is caught."""

import math
from dataclasses import dataclass

from segbench.device.device import Device
from segbench.device.device_ref import DeviceRef
from segbench.emulation.mutants import Mutant, Substitution
from segbench.emulation.taps import tapping
from segbench.emulation.usage import Measurement
from segbench.jobs.mutation.campaign import Baseline, MutantResult
from segbench.jobs.mutation.fixed_play import FixedPlay
from segbench.jobs.mutation.judges import Judge, SpecJudge, Verdict, Watchdog
from segbench.support.errors import NoVerdict

NEVER_RUN = "nothing ran it"
_PATIENCE, _LEAST_PATIENCE = 10, 600.0  # times the longest test of the good firmware, and seconds
_MORE_FOR_A_SPEC = 10  # which plays on for long, within limits of its own, when a clause is not exercised


@dataclass(frozen=True)
class GoodRun:
    """What the judge did with the good firmware."""

    touched: frozenset[int] | None = None
    patience: float = math.inf


def judge_the_good(device: Device, rom: bytes, judge: Judge) -> GoodRun:
    """Tests go twice, since one that fails when it is repeated would seem to catch every mutant."""
    measurement = Measurement()
    for when in ("", " a second time")[: 1 if isinstance(judge, SpecJudge) else 2]:
        with tapping(Watchdog(measurement)) as watchdog:
            verdict = judge(device, watchdog)
        if verdict.outcome != "pass":
            cause = ": ".join(filter(None, [", ".join(verdict.failed), verdict.reason]))
            what = "validation" if isinstance(judge, SpecJudge) else f"the tests{when}"
            raise NoVerdict(f"the firmware does not pass {what}, so its mutants would prove nothing\n{cause}")
    if not (touched := measurement.touched(rom)):
        raise NoVerdict("no test ran this device's ROM on the emulator, so none could catch a mutant")
    patience = max(_LEAST_PATIENCE, _PATIENCE * watchdog.longest)
    return GoodRun(touched, patience * (_MORE_FOR_A_SPEC if isinstance(judge, SpecJudge) else 1))


@dataclass(frozen=True)
class FlipTrial:
    """Call it with a flip, in any process."""

    device: DeviceRef
    rom: bytes
    reference: Baseline | FixedPlay
    judge: Judge
    good_run: GoodRun
    judges_all: bool  # or else only those that change behaviour

    def __call__(self, flip: Mutant) -> MutantResult:
        device, touched = self.device.open(), self.good_run.touched
        changes = self.reference.is_changed_by(device, flip)
        if not (changes or self.judges_all):
            return MutantResult(flip, None, changes)
        if touched is not None and flip.address not in touched:
            return MutantResult(flip, Verdict("pass", reason=NEVER_RUN), changes)
        with tapping(Watchdog(Substitution(self.rom, flip.program.rom), self.good_run.patience)) as watchdog:
            return MutantResult(flip, self.judge(device, watchdog), changes)
