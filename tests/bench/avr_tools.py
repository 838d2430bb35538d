"""Marks the tests that need avr-gcc and simavr. Without those they skip, except in CI, where they fail."""

import os

import pytest

from segbench_fixtures.virtual.simavr import missing_tools

_MISSING = missing_tools()

needs_simavr = pytest.mark.skipif(bool(_MISSING) and not os.environ.get("CI"), reason=_MISSING or "")
