"""A mutation campaign from end to end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from segbench.device.device import Device
from segbench.device.device_ref import DeviceRef
from segbench.device.scenario import load_scenario
from segbench.emulation.firmware import SOURCE_SUFFIXES, Firmware, load_firmware
from segbench.emulation.mutants import Mutant, all_flips, bit_flips, named_faults
from segbench.emulation.programs import has_source, program_of
from segbench.jobs.mutation.campaign import Baseline, MutantResult, run_baseline, try_fault
from segbench.jobs.mutation.fixed_play import FixedPlay, fixed_play
from segbench.jobs.mutation.flips import FlipTrial, GoodRun, judge_the_good
from segbench.jobs.mutation.judges import Judge, ScenarioJudge, SpecJudge
from segbench.jobs.mutation.summary import MutationSummary
from segbench.support.errors import InputError
from segbench.support.progress import Progress
from segbench.support.workers.base import Workers
from segbench.validation.runner import clauses_of


@dataclass(frozen=True)
class Request:
    flips: int
    changing: int | None  # in place of `flips`: as many as it takes for this many to change behaviour
    tests: Sequence[str]
    scenarios: Sequence[Path]
    plays: Sequence[Path]
    faults: Sequence[str]
    rom: Path | None
    seed: int
    depth: int


def run_mutation(device: Device, request: Request, workers: Workers, show: Progress) -> MutationSummary:
    unit, seed, ref = device.emulated(), request.seed, DeviceRef.of(device)
    firmware = load_firmware(request.rom or unit.firmware, unit.model)
    program = program_of(firmware, unit.model, unit.firmware)
    firmware = replace(firmware, built_symbols=program.symbols)
    judge = _judge(device, firmware, request)
    is_by_spec = isinstance(judge, SpecJudge)

    show("planting the named faults", 0)
    faults = []
    if is_by_spec and firmware.path.suffix.lower() in SOURCE_SUFFIXES:
        faults = named_faults(firmware.path, [clause.id for clause in clauses_of(device)], request.faults)
    elif request.faults:
        raise InputError("named faults are planted in the source, and this is a ROM image", firmware.path)

    show("judging the good firmware", 0)
    # The spec's own play can be repeated with the same cards, where any other would be dealt new ones.
    has_cards = any(variable.IS_QUEUED for variable in unit.variables.values())
    replays = device.spec and has_source(program) and (is_by_spec or has_cards) and not request.plays
    good_run = GoodRun() if replays and is_by_spec else judge_the_good(device, firmware.rom, judge)
    reference: Baseline | FixedPlay = (
        run_baseline(device, program, seed) if replays else fixed_play(device, firmware, seed, request.plays)
    )
    executed = reference.coverage.executed
    flips: Iterable[Mutant] = (
        all_flips(program, executed, seed)
        if request.changing
        else bit_flips(program, executed, request.flips, seed)
    )

    results: list[MutantResult] = []
    total = len(faults) + (request.changing or request.flips)
    for result in workers.map(partial(try_fault, ref, seed, request.depth), faults):
        results.append(result)
        show(result.mutant.name, len(results) / total)
    done = len(results)
    for result in workers.map(
        FlipTrial(ref, firmware.rom, reference, judge, good_run, not request.changing), flips
    ):
        results.append(result)
        done += result.verdict is not None
        show(result.mutant.name, done / total)
        if done == total:
            break
    return MutationSummary(program, reference.coverage, results, isinstance(reference, FixedPlay))


def _judge(device: Device, firmware: Firmware, request: Request) -> Judge:
    for scenario in (*request.scenarios, *request.plays):
        steps = load_scenario(scenario, device)  # refuses a bad one before any work is done
        if scenario in request.scenarios and not any(step.is_a_check for step in steps):
            raise InputError("the scenario has no `expect` or other check, so it can catch nothing", scenario)
    if request.tests:
        from segbench.jobs.mutation.suite import SuiteJudge

        for test in request.tests:
            if not test or not Path(test.partition("::")[0]).exists():
                raise InputError(f"--tests takes a file, a folder or a test's id, and there is no {test!r}")
        return SuiteJudge(request.tests, request.rom, request.seed)
    if request.scenarios:
        return ScenarioJudge(firmware, request.seed, request.scenarios)
    if not device.spec:
        raise InputError("this device has no spec; give --tests or --scenario to judge by", device.path)
    clauses_of(device)  # refuses a bad spec
    return SpecJudge(firmware, request.seed, request.depth)
