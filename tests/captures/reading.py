"""Reads a whole capture into one table."""

import numpy as np

from segbench_fixtures.captures.opening import open_captures


def every_row(path, rate=None):
    """The capture, its times, and its values, a column a channel."""
    (capture,) = open_captures([path], rate)
    blocks = list(capture.blocks())
    times = np.concatenate([block.times for block in blocks])
    return capture, times, np.vstack([block.values(capture.channels) for block in blocks])
