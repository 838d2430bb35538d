"""Tells what a picture shows by itself from what a Reader remembers, which a missed picture can spoil."""

from typing import Any

from segbench.observe.reader_feed import ReaderFeed
from segbench.spec.event_assembler import Setup
from segbench.spec.view import View
from segbench.trace.events import Picture


def alone(view: View, setup: Setup) -> dict[str, Any]:
    """Its fields, by a Reader that has seen no other picture."""
    if not view.picture:
        return {}
    feed = ReaderFeed(setup.glass, setup.reader)
    feed.take(Picture(view.t, view.picture))
    return {**view.glass.text, **view.glass.grids, **feed.read()}


def plain_fields(view: View, setup: Setup) -> dict[str, Any]:
    """Those that owe nothing to earlier pictures."""
    fields = alone(view, setup)
    return {name: value for name, value in fields.items() if value is not None and value == view[name]}


def has_plainly_moved(before: View, view: View, setup: Setup) -> bool:
    """Whether an animation has begun, or the state has changed, whatever pictures came unseen."""
    if not setup.shortest_picture:
        return True
    was, now = plain_fields(before, setup), plain_fields(view, setup)
    return any(
        was[name] != now[name] and () not in (was[name], now[name])  # a unit may show its hands in turn
        for name in was.keys() & now.keys() & {*view.state, "ready"}
    )
