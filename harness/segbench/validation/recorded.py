"""Validates a recorded trace against its device's spec."""

from dataclasses import replace

from segbench.device import Device
from segbench.errors import InputError
from segbench.events import Supply
from segbench.trace import Trace
from segbench.validation.judging import Judging
from segbench.validation.record import Record
from segbench.validation.runner import Limits
from segbench.validation.symbols import could_stack


def validate_trace(device: Device, trace: Trace, limits: Limits) -> Record:
    if device.glass and trace.panel and trace.panel.digits != device.glass.panel.digits:
        sizes = f"{trace.panel.digits} digits, but those of {device.name} have {device.glass.panel.digits}"
        raise InputError(f"the trace's pictures have {sizes}", trace.path)
    judging = Judging(device, limits.clauses, trace.events)
    ledger, stopped = judging.ledger, None
    start = end = trace.events[0].t if trace.events else 0.0
    for event in trace.events:
        if limits.seconds is not None and event.t - start > limits.seconds:
            stopped = f"the limit of {limits.seconds:g} s was reached"
        elif limits.hands is not None and ledger.hands >= limits.hands:
            stopped = f"the limit of {limits.hands:,} hands was reached"
        elif type(event) is Supply and trace.header.get("target") == "bench":
            stopped = "the supply was varied, and a bench cannot see when that stops the unit"
        elif limits.stop_at and (failed := ledger.awaited_failure(limits.stop_at)):
            stopped = f"{failed} failed"
        if stopped:
            break
        judging(event)
        end = event.t
    stacked = limits.stacking and could_stack(trace)
    record = judging.record(trace.origin, end, frozenset({"stacking"} if stacked else ()), limits.require_all)
    return replace(record, stopped=stopped)
