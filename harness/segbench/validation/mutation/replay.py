"""Tells whether a mutant behaves differently at all, by giving it the keys and cards of a good run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ht1130.board.board import Board
from segbench.device import Device
from segbench.emulation.target import EmulatorTarget
from segbench.events import Event, Key, Line, Picture, Power, Stacked, Tone
from segbench.session import Session
from segbench.sounds import Listener

_COMPARE_EVERY = 200  # inputs


@dataclass(frozen=True)
class Script:
    inputs: Sequence[Event]
    cards: Sequence[str]
    duration: float


# What a person could tell apart, in order but without times: the Reader's fields, the sounds, the lines.
Behaviour = tuple[list[object], list[object], list[object]]


def emulator_of(session: Session) -> EmulatorTarget:
    assert isinstance(session.target, EmulatorTarget)
    return session.target


def board_of(session: Session) -> Board:
    return emulator_of(session).board


class ScriptRecorder:
    """Notes every input to a session, and every card that it draws, stacked or not."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._inputs: list[Event] = []
        self._cards = emulator_of(session).log_cards()
        session.listen(self._note)

    def _note(self, event: Event) -> None:
        if isinstance(event, Key | Power) or (isinstance(event, Stacked) and event.stacked == "bank"):
            self._inputs.append(event)

    def script(self) -> Script:
        return Script(self._inputs, self._cards, self._session.time)


class _Watcher:
    def __init__(self, device: Device) -> None:
        self.behaviour: Behaviour = [], [], []
        self._glass, self._reader = device.glass, device.reader()
        self._listener = Listener(device.sounds, lambda heard: self.behaviour[1].append(heard.name))

    def __call__(self, event: Event) -> None:
        fields, _, lines = self.behaviour
        if type(event) is Picture and self._glass:
            self._reader.see(event.t, self._glass.read(event.lcd))
            reading = tuple(self._reader.read().values())
            if not fields or reading != fields[-1]:
                fields.append(reading)
        elif type(event) is Tone:
            self._listener.hear(event)
        elif type(event) is Line and event.on:
            lines.append(event.line)


def _replaying(session: Session, script: Script) -> Iterator[Behaviour]:
    watcher = _Watcher(session.device)
    session.listen(watcher)
    if script.cards:
        session.stack_deck(script.cards)
    for count, event in enumerate(script.inputs, 1):
        # A bank is asked for before it is replaced, and that is the moment to repeat.
        early = 0.001 if isinstance(event, Stacked) else 0
        session.wait(max(event.t - early - session.time, 0))
        if isinstance(event, Key):
            session.target.set_key(event.key, event.down)
        elif isinstance(event, Power):
            session.power(event.power)
        elif isinstance(event, Stacked):
            session.stack_bank(int(event.value))
        if count % _COMPARE_EVERY == 0:
            yield watcher.behaviour
    session.wait(max(script.duration - session.time, 0))
    yield watcher.behaviour


def behaviour_in_replay(session: Session, script: Script) -> Behaviour:
    *_, behaviour = _replaying(session, script)
    return behaviour


def changes_behaviour(session: Session, script: Script, good: Behaviour) -> bool:
    for behaviour in _replaying(session, script):
        if any(seen != expected[: len(seen)] for seen, expected in zip(behaviour, good, strict=True)):
            return True
    return behaviour != good
