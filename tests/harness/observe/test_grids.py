"""Grids in the glass map."""

import json

import pytest

from segbench import Grid, InputError
from segbench.observe.field_text import describe_fields, json_fields
from segbench.observe.lcd.glass import load_glass
from segbench.observe.observer import Observer
from segbench.observe.reader import Reader
from segbench.trace.events import Picture
from segbench.trace.picture import picture_of

ROWS = '["- s0c0 -", "s1c0 s1c1 s1c2"]'


@pytest.fixture
def glass_with(tmp_path):
    def load(grids, more=""):
        path = tmp_path / "glass.toml"
        path.write_text(f'segs = 3\ncoms = 4\n{more}\n[lamps]\nwin = "s2c0"\n[grids]\n{grids}\n')
        return load_glass(path)

    return load


@pytest.mark.parametrize("rows", [ROWS, '"""\n  -, S0C0, -\n  s1c0 s1c1 s1c2\n"""'])
def test_a_grid_is_read_as_rows_and_its_cells_are_no_lamps(glass_with, rows):
    glass = glass_with(f"arrow = {rows}")
    screen = glass.read("151")
    assert screen.grids == {"arrow": Grid([" # ", "#.#"])}
    assert screen.lit == {"win"}
    assert not screen.unreadable
    assert glass.labels[6] == "arrow[1,2]"
    assert glass.read("171").all_on
    assert not screen.all_on


def test_a_grid_is_a_value():
    grid = Grid([" #", "#.?"])
    assert (grid.height, grid.width, grid.count, grid[1, 0], grid[-1, -1]) == (2, 3, 2, "#", "?")
    assert {grid} == {Grid(" # \n#.?")}
    assert str(grid) == " # \n#.?"
    with pytest.raises(AttributeError):
        grid.rows = ()
    with pytest.raises(ValueError, match="not 'x'"):
        Grid(["x"])


def test_a_cell_that_a_camera_missed_is_unknown(glass_with):
    glass, picture = glass_with(f"arrow = {ROWS}"), picture_of(0x10, 0x20, 3)
    assert glass.read(picture).grids["arrow"].rows == (" . ", "#?.")
    assert glass.read(picture).unreadable == ("part of arrow was not probed",)
    assert glass.unknown_in(picture) == ["arrow"]


def test_cells_that_a_partial_map_cannot_tell_apart_are_read_only_when_alike(glass_with):
    glass = glass_with('bar = ["group1 group1 s1c0"]', '[undecided]\ngroup1 = "s0c0 s0c1"')
    assert [str(glass.read(each).grids["bar"]) for each in ("300", "010", "100")] == ["##.", "..#", "??."]
    assert glass.read("100").unreadable == ("bar is not mapped well enough for this picture",)


def test_a_grid_is_a_field_that_can_be_written(glass_with):
    observer = Observer(glass_with(f"arrow = {ROWS}"), {}, Reader)
    assert observer.fields(0)["arrow"] is None
    observer(Picture(0, "150"))
    fields = observer.fields(0)
    assert json.loads(json.dumps(json_fields(fields)))["arrow"] == [" # ", "#.#"]
    assert describe_fields(fields).endswith("  arrow:\n     # \n    #.#")


@pytest.mark.parametrize(
    ("grids", "cause"),
    [
        ('a = ["s0c0 s0c1", "s1c0"]', r"grids.a\[1\]: this row has 1 cells, but the first has 2"),
        ('a = ["s0c0 s2c0"]', "s2c0 already belongs to win"),
        ('a = ["s9c0"]', "not on a glass of 3 SEGs"),
        ("a = []", "needs rows of segments"),
        ('win = ["s0c0"]', "the name win is taken"),
        ('lit = ["s0c0"]', "the name lit is taken"),
        (f'a = ["s0c0{" -" * 256}"]', "at most 256"),
    ],
)
def test_a_bad_grid_is_refused(glass_with, grids, cause):
    with pytest.raises(InputError, match=cause):
        glass_with(grids)
