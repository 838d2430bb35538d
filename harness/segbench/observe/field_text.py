"""Fields as text for people, and as JSON for programs."""

import textwrap
from collections.abc import Mapping

from segbench.observe.fields import written


def describe_fields(fields: Mapping[str, object]) -> str:
    """Those that have a value, packed into indented lines."""
    parts = [
        f"{name}: {written(value)}".replace(" ", "\0")  # so that no line breaks inside a field
        for name, value in fields.items()
        if value not in (None, "", (), frozenset())
    ]
    text = textwrap.fill(
        "   ".join(parts),
        100,
        initial_indent="  ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return text.replace("\0", " ")


def describe_moment(t: float, fields: Mapping[str, object]) -> str:
    return f"At {t:.3f} s the unit showed:\n{describe_fields(fields)}"


def json_fields(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: sorted(value) if isinstance(value, frozenset) else value for name, value in fields.items()}
