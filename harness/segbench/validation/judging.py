"""Sets a device's spec to judge a stream of events, and draws up the record."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from segbench.device import Device
from segbench.errors import InputError, unknown
from segbench.events import End, Event, Key, Line, Tone
from segbench.sounds import fit_to_judge
from segbench.validation.ledger import Ledger
from segbench.validation.record import Clause, ClauseResult, Record
from segbench.validation.spec import Spec, is_under
from segbench.validation.timeline import Setup


def spec_of(device: Device) -> Spec:
    if device.spec is None:
        raise InputError("this device names no spec, so it cannot be validated", device.path)
    try:
        return device.spec.load(Spec)()  # type: ignore[type-abstract]
    except TypeError as error:
        raise InputError(f"the spec cannot be used: {error}", device.spec.path) from None


def choose_clauses(clauses: Sequence[Clause], prefixes: Sequence[str]) -> list[Clause]:
    ids = [clause.id for clause in clauses]
    chosen = set() if prefixes else set(ids)
    for prefix in prefixes:
        text = prefix.strip().lower()
        found = [name for name in ids if is_under(name, text)] or [
            name for name in ids if text and name.startswith(text)
        ]
        if not found:
            groups = dict.fromkeys(name.partition(".")[0] for name in ids)
            raise InputError(unknown("clause", prefix, ids if "." in text else groups))
        chosen.update(found)
    return [clause for clause in clauses if clause.id in chosen]


class Judging:
    """Give `recorded` for a trace, whose clauses about kinds of event that it lacks stay unexercised."""

    def __init__(
        self, device: Device, prefixes: Sequence[str] = (), recorded: Sequence[Event] | None = None
    ) -> None:
        self.spec = spec_of(device)
        if device.glass is None:
            raise InputError("a spec needs a glass to read", device.path)
        lines = frozenset(device.lines)
        setup = Setup(device.glass, fit_to_judge(device.sounds), device.reader, device.press_seconds, lines)
        if recorded is not None:
            kinds = {type(event) for event in recorded}
            setup = replace(setup, has_keys=Key in kinds, has_tones=Tone in kinds, has_lines=Line in kinds)
            setup = replace(setup, lines=lines | {event.line for event in recorded if type(event) is Line})
        self._name = device.name
        self.clauses = choose_clauses(self.spec.CLAUSES, prefixes)
        self.not_applicable = self.spec.not_applicable(setup)
        self.ledger = Ledger(self.spec.CLAUSES, self.spec.READINGS, (clause.id for clause in self.clauses))
        self.monitor = self.spec.monitor(setup, self.ledger)
        self._ended = False

    def __call__(self, event: Event) -> None:
        if not self._ended:
            self._ended = type(event) is End
            self.monitor.timeline(event)

    def end(self, t: float) -> None:
        self(End(t))

    def is_required(self, clause: Clause, capabilities: frozenset[str]) -> bool:
        return clause.id not in self.not_applicable and (clause.needs is None or clause.needs in capabilities)

    def record(
        self,
        origin: Mapping[str, object],
        end: float,
        capabilities: frozenset[str],
        require_all: bool = False,
    ) -> Record:
        self.end(end)
        ledger = self.ledger
        results = [
            ClauseResult(clause, "not-applicable", False, 0, 0, ())
            if clause.id in self.not_applicable
            else ledger.result(clause.id, require_all or self.is_required(clause, capabilities))
            for clause in self.clauses
        ]
        measurements = [each for each in ledger.measurements.values() if each.clause in ledger.chosen]
        readings = ledger.readings.inferred()
        return Record(
            self._name, origin, results, readings, measurements, ledger.hands, end, None, ledger.doubt
        )
