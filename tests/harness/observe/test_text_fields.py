"""`expect` on a text field, from Python and from a scenario."""

import pytest

from segbench.device.device import load_device
from segbench.device.scenario import expect_line
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.support.errors import InputError, UnitFailure

GLYPHS = {" ": 0, "#": 1, "a": 2, "c": 3, "C": 4, ",": 5, "5": 6, '"': 7, "'": 8}
CELLS = 7


@pytest.fixture
def showing(tmp_path):
    """Makes a unit whose field `row` shows this text, from its first cell on."""
    strokes = {
        glyph: "".join(name for bit, name in enumerate("abcd") if code >> bit & 1)
        for glyph, code in GLYPHS.items()
    }
    glyphs = [f'{name} = "\\u{ord(glyph):04x}"' for glyph, name in strokes.items() if name]
    cells = [f"{{ font = 'f', at = 's{n}c0 s{n}c1 s{n}c2 s{n}c3' }}" for n in range(CELLS)]
    (tmp_path / "glass.toml").write_text(
        f"segs = 32\ncoms = 4\n[fonts.f]\nstrokes = 'abcd'\nglyphs = {{ {', '.join(glyphs)} }}\n"
        f"[text]\nrow = [{', '.join(cells)}]"
    )
    (tmp_path / "device.toml").write_text("name = 'toy'\nboard = 'ht113ra'\nglass = 'glass.toml'")

    def unit(text):
        writes = [f"MOV [{0xE0 + place}],{GLYPHS[glyph]}" for place, glyph in enumerate(text)]
        (tmp_path / "toy.asm").write_text("\n".join([*writes, "loop", "endloop"]))
        dut = Session.emulated(load_device(tmp_path), EmulatorOptions(rom=tmp_path / "toy.asm"))
        dut.wait(0.5)
        assert dut.fields["row"] == text.ljust(CELLS).lstrip()
        return dut

    return unit


def is_met(expect):
    try:
        expect()
    except UnitFailure:
        return False
    return True


def play(dut, folder, line):
    (folder / "s").write_text(line, "utf-8")
    dut.play(folder / "s")


CASES = [
    ("  #   #", "#   #", True),
    ("  #   #", " #   #", True),
    ("  #   #", "# #", False),
    ("    # #", "#   #", False),
    ("    5  ", "5  ", True),
    ("    5  ", "5", False),
    ("      5", "5 ", False),
    ("    5,5", "5,5", True),
    ("    5 5", "5,5", False),
    ("      a", "A", True),
    ("      c", "C", False),
    ("       ", "", True),
    ("      5", "", False),
]


@pytest.mark.parametrize(("shown", "expected", "met"), CASES)
def test_text_matches_cell_for_cell_past_the_leading_blanks(showing, tmp_path, shown, expected, met):
    dut = showing(shown)
    assert is_met(lambda: dut.expect(row=expected, within=0)) == met
    assert is_met(lambda: play(dut, tmp_path, f'expect row "{expected}" within 0 s  # "why"')) == met


@pytest.mark.parametrize(
    ("shown", "line", "met"),
    [
        ("  5   5", "expect row 5   5", True),
        ("  5   5", "expect row 5 5", False),
        ("    5  ", "expect row 5  # with no quotes, the blanks at the end are free", True),
        ("       ", "expect row none", True),
        ("    # #", "Expect\tROW = '# #'", True),
        ("    # #", "expect row “# #”", True),
    ],
)
def test_a_scenario_may_write_it_in_other_ways(showing, tmp_path, shown, line, met):
    assert is_met(lambda: play(showing(shown), tmp_path, line)) == met


@pytest.mark.parametrize(
    "line", ["expect row # #", "expect row 5 #", 'expect row "# #', 'expect row "5', 'expect row 5"']
)
def test_a_line_that_could_be_misread_is_refused(showing, tmp_path, line):
    with pytest.raises(InputError, match="quote"):
        play(showing("      5"), tmp_path, line)


def test_a_failure_shows_the_blanks(showing):
    with pytest.raises(UnitFailure, match='expected row "# #" within 0 s, but saw row "#   #"'):
        showing("  #   #").expect(row="# #", within=0)


@pytest.mark.parametrize("shown", ["#  # # ", "5'5 \"  ", '5" # 5 ', "5' # 5 ", "       "])
def test_a_recording_can_write_any_reading(showing, tmp_path, shown):
    dut = showing(shown)
    line = expect_line("row", dut.fields["row"], dut.device)
    assert is_met(lambda: play(dut, tmp_path, line))
    assert not is_met(lambda: play(showing(shown[:-1] + "a"), tmp_path, line))
