"""Marks the tests that need the AVR tools. Without those they skip, except in CI, where they fail."""

from segbench_fixtures.virtual.simavr import missing_tools
from tests.outside import needs_program, needs_tool

needs_simavr = needs_tool(missing_tools())
needs_avrdude = needs_program("avrdude")
