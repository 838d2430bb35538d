"""How fast the player and its debugger can go, by CPU time. Run as `python -m tests.benchmarks.player`."""

import time

from segbench.device.device import load_device
from segbench.device.step import NANOSECONDS
from segbench.emulation.target import EmulatorOptions
from segbench.player.scripts import PlayOptions, Scripts
from segbench.player.unit import PlayedUnit

TICKS = 50  # in a second


def cost(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def play(unit, seconds, speed):
    """In ticks of the length that the page's speed gives, with a key each two seconds."""
    keys = [key for key in unit.keys if key not in ("RESET", "ONOFF")]
    for tick in range(seconds * TICKS // speed):
        if tick * speed % (2 * TICKS) == 0:
            unit.inputs.set_key(None, keys[unit.recording.presses % len(keys)], True)
            unit.inputs.let_go(None)
        unit.advance(speed * NANOSECONDS // TICKS)
        unit.fields(), unit.clauses.view()


def main():
    for name in ("ht113ra", "las-vegas"):
        setup = PlayOptions(load_device(name), EmulatorOptions(), None)
        unit = PlayedUnit(setup, lambda tone: None)
        debugger = unit.debugger
        print(f"{name}: an hour's play at {3600 / cost(play, unit, 3600, 100):.0f} times real time")
        print(f"  saving it, {cost(Scripts, setup, unit.recording.actions()):.1f} s")
        debugger.view(paused=True)
        print(f"  a step back, {1000 * cost(lambda d: (d.move(-1), d.view(True)), debugger):.0f} ms")
        debugger.return_to_the_present()
        debugger.set_stop("reset", False, True)
        print(f"  with a breakpoint, {60 / cost(play, unit, 60, 20):.0f} times real time")
        debugger.set_stop("s0c0", True, True)
        before = unit.now
        spent = cost(play, unit, 20, 4)
        print(f"  watching a segment, {(unit.now - before) / NANOSECONDS / spent:.1f} times real time")


if __name__ == "__main__":
    main()
