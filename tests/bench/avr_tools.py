"""Marks the tests that need the AVR tools. Without those they skip, except in CI, where they fail."""

import os
import shutil

import pytest

from segbench_fixtures.virtual.simavr import missing_tools


def _needs(remedy):
    """The remedy is None if nothing is missing."""
    return pytest.mark.skipif(bool(remedy) and not os.environ.get("CI"), reason=remedy or "")


needs_simavr = _needs(missing_tools())
needs_avrdude = _needs(
    None if shutil.which("avrdude") else "install avrdude (on Debian: apt install avrdude)"
)
