"""Fields as text for people, and as JSON for programs."""

import textwrap
from collections.abc import Mapping

from segbench.observe.fields import written
from segbench.observe.lcd.grid import Grid


def describe_fields(fields: Mapping[str, object]) -> str:
    """Those that have a value, packed into indented lines. Each grid is drawn below them."""
    parts = [
        f"{name}: {written(value)}".replace(" ", "\0")  # so that no line breaks inside a field
        for name, value in fields.items()
        if value not in (None, "", (), frozenset()) and not isinstance(value, Grid)
    ]
    text = textwrap.fill(
        "   ".join(parts),
        100,
        initial_indent="  ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    grids = [
        f"  {name}:\n{textwrap.indent(str(value), '    ')}"
        for name, value in fields.items()
        if isinstance(value, Grid)
    ]
    return "\n".join(filter(None, [text.replace("\0", " "), *grids]))


def describe_moment(t: float, fields: Mapping[str, object]) -> str:
    return f"At {t:.3f} s the unit showed:\n{describe_fields(fields)}"


def json_fields(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: _as_json(value) for name, value in fields.items()}


def _as_json(value: object) -> object:
    if isinstance(value, Grid):
        return list(value.rows)
    return sorted(value) if isinstance(value, frozenset) else value
