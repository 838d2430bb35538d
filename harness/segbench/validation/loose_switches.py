"""A bench's trace shows that a switch closed, and not that the press reached the unit."""

from collections.abc import Callable
from dataclasses import replace

from segbench.bench.key_watch import KeyWatch
from segbench.device.device import Device
from segbench.spec.record import Record, given, withdrawn
from segbench.target import Unproven
from segbench.trace.events import Key
from segbench.trace.probes import count_kinds
from segbench.trace.trace_file import Trace


def despite_loose_switches(device: Device, trace: Trace, judge: Callable[[Trace], Record]) -> Record:
    """A failure must stand even if the keys that showed no effect were never pressed."""
    record = judge(trace)
    if trace.header.get("target") != "bench" or record.outcome != "fail":
        return record
    watch = KeyWatch(device, trace.coverage.stated)
    for event in trace.events:
        watch(event)
    idle = sorted({event.key for event in trace.events if type(event) is Key} - watch.proven)
    for keys in [[key] for key in idle] + [idle] * (len(idle) > 1):
        events = [event for event in trace.events if type(event) is not Key or event.key not in keys]
        standing = given("fail", judge(replace(trace, events=events, counts=count_kinds(events))))
        lost = [name for name in given("fail", record) if name not in standing]
        record = withdrawn(record, lost, Unproven(dict.fromkeys(keys, 0.0)).key_doubt)
        if record.outcome != "fail":
            break
    return record
