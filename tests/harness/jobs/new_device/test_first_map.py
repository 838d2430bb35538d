"""A first glass map from a face's geometry."""

import pytest

from segbench.jobs.new_device.first_map import first_map
from segbench.observe.lcd.glass import load_glass
from segbench.trace.picture import picture_of
from tests.harness.jobs.new_device.faces import PANEL, PITCH, Drawing


@pytest.fixture
def mapped(tmp_path):
    def work_out(drawing):
        (tmp_path / "glass.toml").write_text(first_map(drawing.face(tmp_path)).toml())
        return load_glass(tmp_path / "glass.toml")

    return work_out


def read(glass, *lit):
    return glass.read(picture_of(sum(1 << each for each in lit), 0, PANEL.digits))


def test_a_slanted_row_with_a_leading_one_a_colon_and_fixed_zeros(mapped):
    drawing = Drawing()
    one = drawing.strokes(20, 20, "bc", slant=12)
    first = drawing.digit(20 + PITCH, 20, slant=12)
    colon = drawing.add('<circle cx="135" cy="45" r="4"/><circle cx="129" cy="73" r="4"/>')
    second = drawing.digit(40 + 2 * PITCH, 20, slant=12)
    zeros = drawing.strokes(40 + 3 * PITCH, 20, "abcdef", slant=12, repeats=2)
    apart = drawing.digit(500, 20, slant=12)
    glass = mapped(drawing)
    lit = [one, *map(first.get, "abdeg"), colon, *map(second.get, "bcfg"), zeros, *map(apart.get, "abc")]
    assert read(glass, *lit).text == {"digits1": "12:400", "digits2": "7"}
    assert read(glass, *map(second.get, "acdfg")).text == {"digits1": "5", "digits2": ""}
    assert not glass.lamps


def test_a_sign_a_point_and_a_digit_whose_strokes_share_a_segment(mapped):
    drawing = Drawing()
    minus = drawing.strokes(20, 20, "g")
    tens = drawing.digit(20 + PITCH, 20, groups="ad b c e f g")
    point = drawing.add('<circle cx="129" cy="92" r="4"/>')
    units = drawing.digit(20 + 2 * PITCH, 20)
    screen = read(
        mapped(drawing), minus, *map(tens.get, ["ad", "b", "c", "g"]), point, units["b"], units["c"]
    )
    assert screen.text == {"digits1": "-3.1"}


def test_arrays_become_grids_from_the_largest_and_scattered_dots_stay_lamps(mapped):
    drawing = Drawing()
    small = drawing.grid(150, 20, ".##/###")
    large = drawing.grid(20, 20, "####/####/####")
    bar = drawing.grid(20, 200, "#####", size=10)
    dots = [(300, 20), (340, 31), (395, 22), (310, 90), (372, 77), (420, 120)]
    lamps = [drawing.add(f'<circle cx="{x}" cy="{y}" r="7"/>') for x, y in dots]
    glass = mapped(drawing)
    screen = read(glass, large[0][3], large[2][0], small[0][0], bar[0][1])
    assert {name: grid.rows for name, grid in screen.grids.items()} == {
        "grid1": ("...#", "....", "#..."),
        "grid2": (" #.", "..."),
        "grid3": (".#...",),
    }
    assert sorted(glass.lamps.values()) == lamps
    assert not glass.text


def test_the_walls_of_a_maze_are_no_digit(mapped):
    drawing = Drawing()
    drawing.digit(20, 20)
    for y in (41, 75):
        drawing.add(f'<circle cx="42" cy="{y}" r="6"/>')
    glass = mapped(drawing)
    assert (len(glass.lamps), glass.text) == (9, {})


def test_a_segment_that_draws_nothing_is_still_a_lamp(mapped):
    drawing = Drawing()
    drawing.add("")
    assert mapped(drawing).lamps == {"lamp1": 0}
