"""Runs the Hypothesis state machine on a good unit."""

from collections import Counter

from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from segbench.emulation.target import EmulatorOptions
from tests.harness.validation.machine import machine_for

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    phases=[Phase.generate, Phase.shrink],
    suppress_health_check=[HealthCheck.too_slow],
)


def clauses_passed_under_any_key(device, folder, clock_error=None, examples=15, steps=30):
    """Fails if any clause is broken, even an assumption."""
    checks = Counter()
    machine = machine_for(
        device,
        EmulatorOptions(clock_error=clock_error),
        folder / "failure.scenario",
        assumptions_too=True,
        on_pass=lambda judging: checks.update(judging.scoreboard.passes),
    )
    run_state_machine_as_test(
        machine, settings=settings(SEEDED, max_examples=examples, stateful_step_count=steps)
    )
    return set(checks)
