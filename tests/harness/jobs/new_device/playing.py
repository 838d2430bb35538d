from random import Random

from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.trace.events import Key


def random_play(path, buttons, presses):
    """Every event, with keys given as their places on the board, since import renames them."""
    device, random, events = load_device(path), Random(1), []
    with Session.emulated(device, EmulatorOptions()) as session:
        session.listen(events.append)
        session.wait(2)
        for _ in range(presses):
            session.press(random.choice(buttons))
            session.wait(random.choice((0.05, 0.3, 1)))
    return [
        (each.t, device.keys.index(each.key), each.down) if type(each) is Key else each for each in events
    ]
