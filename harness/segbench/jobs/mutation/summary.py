"""What a mutation campaign found, as text and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from segbench.emulation.mutants import Coverage, Program, coverage_json
from segbench.jobs.mutation.campaign import MutantResult


@dataclass(frozen=True)
class MutationSummary:
    program: Program
    coverage: Coverage
    trials: Sequence[MutantResult]
    is_fixed_play: bool = False  # whether the coverage is of that, and not of the spec's own play

    @property
    def every_named_fault_caught(self) -> bool:
        return all(trial.caught for trial in self.trials if trial.mutant.aimed_at)

    def json(self) -> dict[str, Any]:
        return {
            **coverage_json(self.program, self.coverage),
            "behaviour_from": "random play" if self.is_fixed_play else "validation",
            "faults": [_trial_json(trial) for trial in self.trials if trial.mutant.aimed_at],
            "flips": [_trial_json(trial) for trial in self.trials if not trial.mutant.aimed_at],
        }

    def text(self) -> str:
        found = self.json()
        faults, flips = found["faults"], found["flips"]
        changing = [flip for flip in flips if flip["changes_behaviour"]]
        lines = [f"Never executed: {each['source']}" for each in found["instructions_not_executed"]]
        lines += [
            f"Jump never {_missing_way(each)}: {each['source']}"
            for each in found["branch_directions_not_seen"]
        ]
        lines = [] if self.is_fixed_play else list(dict.fromkeys(lines))  # those say nothing of the tests
        play = " by the random play" * self.is_fixed_play
        judged = [flip for flip in flips if flip["verdict"]]
        lines += [
            f"{'Survived' if each['verdict'] == 'pass' else 'No verdict'}: {each['name']} in {each['where']}"
            f" ({'; '.join([each['change'], *_remarks(each)])})"
            for each in sorted(changing, key=lambda flip: flip["address"])
            if not each["caught"]
        ]
        lines += [
            f"MISSED: {each['name']} did not fail {each['aimed_at']}"
            f" ({'; '.join([each['verdict'], *_remarks(each)])})"
            for each in faults
            if not each["caught"]
        ]
        shares = {
            f"Instructions executed{play}": (found["instructions"], len(found["instructions_not_executed"])),
            f"Branch directions seen{play}": (
                found["branch_directions"],
                len(found["branch_directions_not_seen"]),
            ),
            "Named faults caught": (len(faults), _missed(faults)),
            "Flips that change behaviour": (len(flips), len(flips) - len(changing)),
            "Flips caught, of those that change behaviour": (len(changing), _missed(changing)),
            "  not caught, but gave no verdict": (
                len(changing),
                sum(flip["verdict"] != "inconclusive" for flip in changing),
            ),
            "Flips caught, of all": (len(flips) * (judged == flips), _missed(flips)),
        }
        lines += [""] * bool(lines)
        lines += [
            f"{name}: {total - missed:,} of {total:,} ({(total - missed) / total:.1%})"
            for name, (total, missed) in shares.items()
            if total
        ]
        return "\n".join(lines)


def _missing_way(branch: dict[str, Any]) -> str:
    return "taken" if branch["direction"] == "taken" else "passed"


def _missed(trials: list[dict[str, Any]]) -> int:
    return sum(not trial["caught"] for trial in trials)


def _remarks(trial: dict[str, Any]) -> list[str]:
    remarks = [f"{verdict} {', '.join(trial[verdict])}" for verdict in ("failed", "noted") if trial[verdict]]
    return [*remarks, *(trial["reason"] or "").splitlines()[:1]]


def _trial_json(trial: MutantResult) -> dict[str, Any]:
    mutant, verdict = trial.mutant, trial.verdict
    flip = {"address": mutant.address, "change": mutant.change, "changes_behaviour": trial.changes_behaviour}
    result = {
        "caught": trial.caught,
        "verdict": verdict and verdict.outcome,
        "failed": verdict.failed if verdict else (),
        "noted": verdict.noted if verdict else (),
        "reason": verdict and verdict.reason,
    }
    kind = {"aimed_at": mutant.aimed_at} if mutant.aimed_at else flip
    return {"name": mutant.name, "where": mutant.where, **kind, **result}
