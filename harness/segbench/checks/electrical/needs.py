"""What a bench lacks for a measurement. Each function gives the reason, or None if it lacks nothing."""

from segbench.device.scenario import device_steps
from segbench.dut.session import Session


def against_playing(session: Session, step: str) -> str | None:
    if not session.device.steps.get(step):
        return f"the device file has no {step} step"
    wired = session.bench_target.bench.keys
    if unwired := [key for key in _keys_in(session, step) if key not in wired]:
        return f"the {step} step needs {unwired[0]}, which the bench cannot press"
    return None


def against_relying_on(session: Session, step: str) -> str | None:
    """A key that a person missed would be taken for the unit's fault."""
    if session.bench_target.bench.is_by_hand("keys") and _keys_in(session, step):
        return f"the keys of the {step} step would be pressed by hand"
    return None


def against_hearing(session: Session) -> str | None:
    return None if "sound" in session.bench_target.bench.parts else "the bench cannot hear the buzzer"


def _keys_in(session: Session, step: str) -> list[str]:
    steps = device_steps(session.device, step)
    return [str(each.arguments[0]) for each in steps if each.method in ("press", "press_until", "hold")]
