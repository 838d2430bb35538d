"""Sets up and saves a matplotlib figure."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from segbench.files import replacing


@contextmanager
def saved_figure(
    path: Path, inches: tuple[float, float], dpi: int, kind: str | None = None
) -> Iterator[Figure]:
    """Gives a figure to draw on, and then writes it as `kind`, or else as the path's suffix says."""
    # Names come from users' files: a $ in one starts no formula, and a missing glyph is no error.
    with (
        rc_context({"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "font.size": 8}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=inches, layout="constrained")
        yield figure
        with replacing(path) as scratch:
            figure.savefig(scratch, format=kind or path.suffix[1:].lower(), dpi=dpi)
