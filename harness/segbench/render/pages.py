"""Renders a page that needs no other file, and in which whatever came from a user stays text."""

import base64
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from segbench.render.wording import printable


def render_page(template: Path, **values: object) -> str:
    pages = Environment(
        loader=FileSystemLoader([template.parent, Path(__file__).parent]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return printable(pages.get_template(template.name).render(**values))


def inline_jpeg(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def inline_png(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
