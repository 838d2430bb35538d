"""Sets up and saves a matplotlib figure in which users' names stay text."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from segbench.support.files import replacing


def label(text: str, longest: int) -> str:
    """matplotlib cannot draw a control character, or what stands for a stray byte in a file's name."""
    text = "".join(letter if letter.isprintable() else "?" for letter in text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


@contextmanager
def plain_text() -> Iterator[None]:
    """Names come from users' files: a $ in one starts no formula, and a missing glyph is no error."""
    with rc_context({"text.parse_math": False, "text.usetex": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@contextmanager
def saved_figure(
    path: Path, inches: tuple[float, float], dpi: int, kind: str | None = None
) -> Iterator[Figure]:
    """Gives a figure to draw on, and then writes it as `kind`, or else as the path's suffix says."""
    with plain_text(), rc_context({"svg.fonttype": "none", "font.size": 8}):
        figure = Figure(figsize=inches, layout="constrained")
        yield figure
        with replacing(path) as scratch:
            figure.savefig(scratch, format=kind or path.suffix[1:].lower(), dpi=dpi)


def figure_png(figure: Figure) -> bytes:
    """The figure as a PNG to embed in a page. Draw it, and call this, under `plain_text`."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100)
    return image.getvalue()
