"""Real games played at random, in step with BrickEmuPy's own core."""

import re
from random import Random

import pytest

from ht1130 import Chip
from tests.benchmarks.peer import peer_core
from tests.outside import DUMPS, PEER, needs_peer


@needs_peer
@pytest.mark.parametrize("name", DUMPS)
def test_random_keys_leave_the_same_state(name):
    peer, brick = peer_core(name)
    mask, banked = brick["mask_options"], brick["core"] == "HTG12N0"
    options = {"timer_divider": mask["timer_clock_div"], "wake": mask["port_wakeup"]}
    if banked:  # its crystal would tick at once, and at fractions of a clock
        peer._rtc_counter = peer._rtc_div = 400_000
        options |= {"model": "htg12n0", "rtc_period": 400_000}
    chip = Chip((PEER / "assets" / f"{name}.bin").read_bytes(), **options)
    buttons = {
        key: each for key, each in brick["peripherals"]["direct_input"].items() if each["port"] != "RES"
    }
    random, clock, states = Random(name), 0, set()
    for press in range(90):
        # These keys are kept for the end, or some games would spend the test standing still.
        keys = [key for key in buttons if not re.search("Off|Pause", key) or chip.halted or press > 80]
        button = buttons[random.choice(keys)]
        for level in (0, 1):
            peer.port_handler(button["port"], button["mask"], -level)
            chip.set_port(button["port"], 15 if level else 15 ^ 1 << button["mask"])
            until = clock + 8 * random.randrange(4_000, 12_000)
            while clock < until:
                clock += peer.clock()
            chip.run_until(clock)
            theirs = peer.examine()
            ours = chip.clock, chip.pc, chip.a, chip.timer, chip.halted, tuple(chip.ram)
            assert ours == (clock, *(theirs[key] for key in ("PC", "ACC", "TC", "HALT", "RAM")))
            states.add(bytes(chip.display))
    assert len(states) > 5
