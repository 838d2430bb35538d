"""A validation on the emulator needs the firmware's symbols, unless the user has said that there are none."""

from dataclasses import replace

from segbench.dut.session import Session
from segbench.spec.record import Record
from segbench.support.errors import MissingCapability, MissingSymbols
from segbench.trace.events import Stacked
from segbench.trace.trace_file import Trace
from segbench.validation.judging import spec_of


def could_stack(trace: Trace) -> bool:
    """Whether the clauses that need stacking are required of a recording."""
    if trace.header.get("target") == "emulator" and trace.header.get("symbols") != "none":
        return True
    return any(type(event) is Stacked for event in trace.events)


def requiring_symbols(record: Record, session: Session) -> Record:
    """Withholds a pass if stacking was left out only for want of them. A failure stands."""
    try:
        session.target.require("stacking")
    except MissingSymbols as missing:
        device = session.device
        if device.emulated().variables or any(each.needs == "stacking" for each in spec_of(device).CLAUSES):
            clauses = [
                replace(each, required=True)
                if each.clause.needs == "stacking" and each.verdict == "unexercised"
                else each
                for each in record.clauses
            ]
            reason = f"{missing}. If this ROM has no symbols, give --no-symbols to test the rest"
            return replace(record, clauses=clauses, inconclusive=record.inconclusive or reason)
    except MissingCapability:
        pass  # a bench has none to miss, or the user has said so
    return record
