"""The seven real dumps, imported."""

import re
from functools import cache

import pytest

from segbench import open_dut
from segbench.device.device import load_device
from segbench.jobs.new_device.importing import import_brick
from segbench.trace.events import Picture, Tone
from tests.harness.jobs.new_device.playing import random_play
from tests.outside import DUMPS, PEER, needs_peer

pytestmark = needs_peer
# The rows of digits, and each grid's rows and columns.
FOUND = {
    "GA888": (["88800"], [(12, 8), (2, 4)]),
    "Keychain55in1": (["88800"], [(12, 8), (2, 4)]),
    "KeychainPinBall": (["18880"], []),
    "E23PlusMarkII96in1": (["1888800", "18", "18"], [(20, 10), (4, 4)]),
    "E88_8in1": (["1888800", "18", "18"], [(20, 10), (4, 4)]),
    "SpaceIntruderTK150I": (["888800", "8"], [(13, 10), (12, 10), (1, 10), (1, 10), (1, 10)]),
    "MickeyVGS": ([], [(16, 31)]),
}


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    return cache(lambda name: import_brick(PEER / "assets" / f"{name}.brick", tmp_path_factory.mktemp(name)))


@pytest.mark.parametrize("name", DUMPS)
def test_it_plays_as_its_brick_does_and_every_picture_can_be_read(imported, name):
    brick, folder, found = PEER / "assets" / f"{name}.brick", imported(name).folder, imported(name).found
    buttons = [
        key for key in load_device(brick).keys for _ in range(1 if re.search("Reset|Off", key) else 20)
    ]
    events = random_play(folder, buttons, 200)
    assert events == random_play(brick, buttons, 200)
    assert len({each.tone for each in events if type(each) is Tone}) > 2

    sizes = [(len(rows), len(rows[0])) for rows in found.grids.values()]
    assert (list(map(found.form, found.text)), sizes) == FOUND[name]
    device = load_device(folder)
    assert device.mapped == device.face.drawn()
    pictures = {each.lcd for each in events if type(each) is Picture}
    unreadable = [each for each in pictures if device.glass.read(each).unreadable]
    assert len(pictures) > 50
    assert len(unreadable) < len(pictures) / 20  # a scan can catch a digit half written


def lit_cells(dut):
    rows = dut.fields["grid1"].rows
    return {(row, column) for row, line in enumerate(rows) for column, cell in enumerate(line) if cell == "#"}


@pytest.mark.parametrize(
    ("name", "start"), [("GA888", "ROTATE"), ("E23PlusMarkII96in1", "START"), ("E88_8in1", "START")]
)
def test_a_piece_falls_down_the_playfield_and_goes_left(imported, name, start):
    with open_dut(imported(name).folder) as dut:
        dut.wait(2)
        dut.press(start)
        dut.wait(7.5)
        before = lit_cells(dut)
        dut.press("LEFT")
        dut.wait(2)
        after = lit_cells(dut)
    top, new_top = min(before)[0], min(after)[0]
    assert new_top > top
    assert after == {(row + new_top - top, column - 1) for row, column in before}


def test_the_racket_is_at_the_bottom_and_goes_left_and_the_score_counts_up(imported):
    with open_dut(imported("Keychain55in1").folder) as dut:
        dut.wait(2)
        dut.press("START_ROTATE")
        dut.wait(2)
        dut.press("START_ROTATE")
        dut.expect(digits1="00")
        dut.wait(1.5)
        before = dut.fields["grid1"].rows[-1]
        dut.press("LEFT")
        after = dut.fields["grid1"].rows[-1]
        assert "###" in before
        assert after.index("###") < before.index("###")
        dut.expect(digits1="500", within=5)
