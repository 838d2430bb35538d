"""Tests a key on a unit of which nothing is known, by starting it alike with the key and without."""

from segbench.dut.session import Session
from segbench.trace.events import Event, Picture
from segbench.trace.picture import bits, each_segment

_PAIRS = 10  # in each, the odds that chance shows something with the key alone are 1 in 4 at most
_START_SECONDS, _WATCHED_SECONDS = 1.5, 1.0
_MARGIN_SECONDS = 0.3  # more of the unit is watched without the key, since the link may delay a press


def changes_the_start(session: Session, key: str) -> bool:
    """A key that works only on the opening screen is pressed there too seldom in random play."""
    only_with_key = _shown(session, key)
    for _ in range(_PAIRS):
        if only_with_key:
            only_with_key &= _shown(session, key) - _shown(session, None)
    return bool(only_with_key)


def _shown(session: Session, key: str | None) -> set[int | str]:
    """The pictures, and the segments that were lit."""
    events: list[Event] = []
    session.restart()
    margin = 0 if key else _MARGIN_SECONDS
    session.wait(_START_SECONDS - margin)
    end = session.time + _WATCHED_SECONDS + 2 * margin
    with session.listening(events.append):
        if key:
            session.press(key)
        session.wait(max(0, end - session.time))
    pictures = {event.lcd for event in events if type(event) is Picture}
    return {*pictures, *(segment for picture in pictures for segment in each_segment(bits(picture)[0]))}
