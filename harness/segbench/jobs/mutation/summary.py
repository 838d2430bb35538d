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

    @property
    def every_named_fault_caught(self) -> bool:
        return all(trial.caught for trial in self.trials if trial.mutant.aimed_at)

    def json(self) -> dict[str, Any]:
        return {
            **coverage_json(self.program, self.coverage),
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
        lines = list(dict.fromkeys(lines))
        lines += [
            f"Survived: {each['name']} in {each['where']} ({_fate(each)})"
            for each in changing
            if not each["caught"]
        ]
        lines += [
            f"MISSED: {each['name']} did not fail {each['aimed_at']} ({_fate(each)})"
            for each in faults
            if not each["caught"]
        ]
        shares = {
            "Instructions executed": (found["instructions"], len(found["instructions_not_executed"])),
            "Branch directions seen": (found["branch_directions"], len(found["branch_directions_not_seen"])),
            "Named faults caught": (len(faults), _missed(faults)),
            "Flips caught, of those that change behaviour": (len(changing), _missed(changing)),
            "  by a failed clause, not just by withholding the verdict": (
                len(changing),
                sum(flip["verdict"] != "fail" for flip in changing),
            ),
            "Flips caught, of all": (len(flips), _missed(flips)),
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


def _fate(trial: dict[str, Any]) -> str:
    remarks = [f"{verdict} {', '.join(trial[verdict])}" for verdict in ("failed", "noted") if trial[verdict]]
    return "; ".join([trial["verdict"], *remarks])


def _trial_json(trial: MutantResult) -> dict[str, Any]:
    mutant = trial.mutant
    kind = (
        {"aimed_at": mutant.aimed_at} if mutant.aimed_at else {"changes_behaviour": trial.changes_behaviour}
    )
    result = {"caught": trial.caught, "verdict": trial.outcome, "failed": trial.failed, "noted": trial.noted}
    return {"name": mutant.name, "where": mutant.where, **kind, **result}
