"""The fixtures may not import the harness, so their errors become bad input here."""

from collections.abc import Iterator
from contextlib import contextmanager

from segbench.support.errors import InputError
from segbench_fixtures.errors import CaptureError


@contextmanager
def as_bad_input() -> Iterator[None]:
    try:
        yield
    except CaptureError as error:
        raise InputError(error.cause, error.path, error.line) from None
