"""The statements file, as people type it."""

import pytest

from segbench.device.device import load_device
from segbench.jobs.learn.annotations import Annotations
from segbench.jobs.learn.layout import GlassLayout
from segbench.jobs.learn.statements import Statement
from tests.harness.jobs.learn.glasses import write_trace

LAYOUT = GlassLayout.like(load_device("ht113ra").glass)
CLEAN = """\
digits count 2
lamps low battery, kg
from two.jsonl
at 0.5s: count 1; lit low battery
at 1.5s: count 7; lit kg
at 2.5s: count 17; lit kg; flashing low battery
"""
PICTURES = [(0, "6800"), (1, "7010"), (2, "7070"), (2.4, "7870"), (2.8, "7070"), (3.2, "7870")]


def meaning(text):
    statement = Statement()
    statement.extend(text, LAYOUT)
    return statement.complete(LAYOUT), statement.flashing


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("readout 2000", "Bank: 2,000"),
        ("readout 2000", "bank=2000;"),
        ('readout "bEt  1"', "readout BET 1"),
        ('readout "bEt  1"', "readout bEt__1"),
        ("cards 10H -- XX", "card 1 th, card2 none, CARD3 covered; card4 --; card5 blank"),
        ("cards AS KD", "Cards: A♠, K♦"),
        ("lit black_jack dollar hold1", "lit BLACK JACK, $ and HOLD 1"),
        ("lit draw_or_hold; readout 5", "lit DRAW or HOLD, bank 5"),
        ("win on; hold2 off", "WIN, hold 2 dark"),
        ("flashing dollar", "$ flashing"),
        ("readout none; cards none; lit none", "all segments off"),
    ],
)
def test_other_spellings_mean_the_same(clean, typed):
    assert meaning(typed) == meaning(clean)
    assert meaning(clean)[0]


@pytest.fixture
def learn(cli, tmp_path):
    write_trace(tmp_path / "two.jsonl", [(t, picture + "0") for t, picture in PICTURES])

    def run(text, *options, encoding="utf-8"):
        (tmp_path / "notes.txt").write_bytes(text.encode(encoding))
        result = cli("learn", tmp_path / "notes.txt", "-o", tmp_path / "unit", *options)
        if result.status == 0:
            result.glass = (tmp_path / "unit" / "glass.toml").read_text()
        return result

    return run


@pytest.mark.parametrize(
    ("typed", "encoding"),
    [
        (CLEAN.replace("\n", " \r\n\r\n"), "utf-16"),
        (CLEAN.upper().replace("TWO.JSONL", '"two.jsonl"'), "utf-8-sig"),
        (CLEAN.replace(" ", "\t").replace("\n", "  # a remark\n"), "utf-8"),
        (CLEAN.replace("at ", "").replace(".5s:", ",5 s"), "cp1252"),
        (f"Version: 1\n{CLEAN}", "utf-8"),
        (CLEAN.replace("; ", "\n    ").replace("0.5s: ", "500 ms:\n"), "utf-8"),
    ],
)
def test_a_file_as_typed_gives_the_same_map(typed, encoding, learn):
    clean = learn(CLEAN).glass
    assert 'low_battery = "s1c3"' in clean
    assert learn(typed, encoding=encoding).glass == clean


@pytest.mark.parametrize("name", ['"take #1.jsonl"', "'take #1.jsonl'", "“take #1.jsonl”"])
def test_a_hash_in_quotes_starts_no_comment(name, learn, tmp_path):
    clean = learn(CLEAN).glass
    (tmp_path / "two.jsonl").rename(tmp_path / "take #1.jsonl")
    assert learn(CLEAN.replace("two.jsonl", f'{name}  # Bob\'s "best"')).glass == clean

    notes = Annotations(tmp_path / "notes.txt", None)
    notes.read_file()
    assert learn(notes.transcript(tmp_path)).glass == clean


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("count 7", "cuont 7", 5, "did you mean count?"),
        ("count 7", "count 777", 5, "does not fit count"),
        ("count 7", "count 0.7", 5, "has no point"),
        ("count 7", "count", 5, "needs a value"),
        ("count 7", "cards AS", 5, "has 0 card places"),
        ("count 7", "kg sometimes", 5, "`kg on` or `kg off`"),
        ("count 7", "all segments on", 5, "cannot go with"),
        ("lit kg\n", "lit kilo\n", 5, "unknown lamp 'kilo'"),
        ("lit kg\n", "lit none foo\n", 5, "'none foo' has more than `none`"),
        ("lit kg\n", "flashing kg\n", 5, "nothing flashes there"),
        ("at 1.5s: ", "", 5, "start the line with its time"),
        ("at 1.5s", "at 90s", 5, "ends at 3.20 s"),
        ("at 1.5s", "at 1,500s", 5, "could mean"),
        ("at 0.5s: ", "", 4, "say which with a time"),
        ("at 1.5s", "lamps lb\nat 1.5s", 5, "before the first statement"),
        ("at 1.5s", "press DEAL\nat 1.5s", 5, "needs --live"),
        ("two.jsonl", "three.jsonl", 3, "there is no file"),
        ("two.jsonl", "two.jsonl, two.jsonl", 3, "only captures can be merged"),
        ("from two.jsonl", "", 4, "name the trace or capture first"),
        ("digits", "version 2\nsomething new\ndigits", 1, "newer than this segbench reads"),
        ("at 1.5s", "at 1.5s to 1s", 5, "ends before it begins"),
        ("at 1.5s", "word Err means fault\nat 1.5s", 5, "unknown meaning"),
        ("count 2\n", "count many\n", 1, "a count or a form"),
        (", kg\n", ", KG, kg\n", 2, "already has something called kg"),
        (", kg\n", ", <b>\n", 2, "cannot be a name"),
        (", kg\n", ", lit\n", 2, "has a meaning"),
        (", kg\n", ", kg\ncards 999\n", 3, "512 lamps and characters at most"),
        ("count 7", "x" * 10_001, 5, "over 10,000 characters"),
        ("at 1.5s: count 7; lit kg\n", "at 1.5s: kg on\n" * 1000, 1004, "over 1,000 statements"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_refused_with_its_line_and_writes_nothing(old, new, line, cause, learn, tmp_path):
    result = learn(CLEAN.replace(old, new, 1))
    assert result.status == 2
    assert f"notes.txt:{line}: " in result.err
    assert cause in result.err
    assert not (tmp_path / "unit").exists()


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", (), "there is no statement"),
        ("bank 2000", (), "first say what the glass has"),
        (CLEAN.replace("count 2", "count 6"), (), "needs 44 segments"),
        (CLEAN, ("--seed", "2"), "add --live"),
        (CLEAN, ("--clock-error", "0"), "add --live"),
        (CLEAN, ("--like", "ht999"), "unknown device"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_other_bad_input_is_refused(text, options, cause, learn):
    result = learn(text, *options)
    assert result.status == 2
    assert cause in result.err
