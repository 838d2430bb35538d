"""The cross-check's two clauses."""

from collections.abc import Sequence
from itertools import pairwise

from segbench.crosscheck.follower import Follower
from segbench.crosscheck.reference import Reference
from segbench.crosscheck.script import Script
from segbench.crosscheck.state import State
from segbench.crosscheck.steps import Step
from segbench.diff.compare import Difference
from segbench.errors import NoVerdict
from segbench.events import Key
from segbench.fields import shown
from segbench.progress import Progress
from segbench.validation.ledger import Ledger
from segbench.validation.record import Clause, Finding

STATE = Clause(
    "crosscheck.state",
    "Cross-check",
    "Given the same keys and cards, the unit settles in the same state of the game as the emulator.",
)
EXACT = Clause(
    "crosscheck.exact",
    "Cross-check",
    "The unit, declared to run the same ROM, shows the same segments and plays the same notes on time.",
)


def exact_finding(difference: Difference) -> Finding:
    late = f", but {difference.late_by:+.3f} s later" if difference.late_by else ""
    ours, theirs = difference.pictures
    expected, seen = (f"{difference.channel} {value}" for value in difference.values)
    return Finding(difference.t_b, expected, seen + late, theirs, ours)


def follow_steps(
    steps: Sequence[Step], reference: Reference, script: Script, ledger: Ledger, progress: Progress
) -> list[str]:
    """Stops at the first divergence. Returns remarks."""
    follower, in_step, followed = Follower(reference, script), False, 0
    effective = {
        key
        for before, step in pairwise(steps)
        if before.state.differences(step.state)
        for key in _keys_in(step)
    }
    for number, step in enumerate(steps):
        progress("following with the emulator", number / len(steps))
        if not step.state.readable:
            ledger.cannot_tell(_unreadable(step))
            return []
        if not in_step and not step.restarts(reference.reset_keys):
            continue
        try:
            nearest = follower.follow(step)
        except NoVerdict as trouble:
            ledger.cannot_tell(str(trouble))
            return []
        if nearest and step.state.is_garbled:
            ledger.cannot_tell(_unreadable(step))
            return []
        if nearest and step.sure and (in_step or not followed):
            ledger.violated(STATE.id, _finding(step, nearest))
            return [f"The unit and the emulator agreed at {followed:,} settled states before they parted."]
        if nearest and in_step and (idle := _keys_in(step) - effective):
            ledger.cannot_tell(
                f"at {step.t:.2f} s the emulator parted from the unit after {', '.join(sorted(idle))}, which "
                "never had an effect on the unit: either the key is dead, or its switch is off"
            )
        in_step = nearest is None
        if nearest:
            follower.start_over()
        else:
            followed += 1
            ledger.passes[STATE.id] += isinstance(step.inputs[-1], Key)
    remarks = [f"The unit and the emulator agreed at {followed:,} settled states."]
    if followed < len(steps):
        lost = (
            f"{len(steps) - followed:,} of {len(steps):,} states were not compared: the emulator can join "
            "in only at a restart, and may lose step after keys pressed together or while the unit is busy"
        )
        if followed < len(steps) / 2:
            ledger.cannot_tell(lost)
        else:
            remarks.append(f"{lost}.")
    return remarks


def _keys_in(step: Step) -> set[str]:
    return {each.key for each in step.inputs if type(each) is Key}


def _unreadable(step: Step) -> str:
    return f"the glass could not be read at {step.t:.2f} s; try `segbench bench check`"


def _finding(step: Step, ours: State) -> Finding:
    names = step.state.differences(ours)
    expected, seen = (
        ", ".join(f"{name} {shown(state.fields[name])}" for name in names) for state in (ours, step.state)
    )
    cause = f"after {step.key or 'switching on'}, as on the emulator, "
    return Finding(step.t, cause + expected, seen, step.state.picture, ours.picture)
