"""What the tests give to workers, which must be able to import it."""

import os
import time
from pathlib import Path


def square(number):
    time.sleep(0.2 if number == 0 else 0)  # so that the first is not the first to end
    return number * number


def square_but_die_once(marker, number):
    if number == 5 and not Path(marker).exists():
        Path(marker).touch()
        os._exit(9)
    return number * number


def die(number):
    os._exit(9)


def refuse(number):
    raise ValueError(f"not {number}")
