"""Plays a device's `[steps]` on a unit that may be faulty, or not fully wired."""

import logging

from segbench.dut.session import Session
from segbench.support.errors import MissingCapability, NoVerdict, UnitFailure


def attempt(session: Session, step: str, restart: bool = True) -> str | None:
    """Why the unit did not get through the step, if it did not."""
    logging.getLogger(__name__).info("playing the device's step %s", step)
    try:
        session.perform(step, restart)
    except (UnitFailure, NoVerdict, MissingCapability) as error:
        session.wait(0)  # raises again if it was the bench that failed
        return str(error).partition("\n")[0]
    return None
