"""Learning HT113RAs whose wiring, and even shapes, are not ours."""

import io
import json
import random
from pathlib import Path

import pytest

from segbench.device.device import built_in_devices, load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions, EmulatorTarget
from segbench.jobs.learn.annotations import Annotations
from segbench.jobs.learn.layout import GlassLayout
from segbench.jobs.learn.lesson import learn_from
from segbench.observe.lcd.glass import load_glass
from segbench.trace.events import Picture
from tests.harness.jobs.learn.glasses import (
    STOCK,
    described,
    misreadings,
    permutation,
    play,
    shuffled,
    stranger,
    write_notes,
    write_trace,
)

STATEMENTS = Path(__file__).with_name("ht113ra.statements")


def learn_live(redraw, folder, more=()):
    """From an emulated unit whose pictures are redrawn before anything sees them."""

    def target(sink):
        def rewired(event):
            sink(Picture(event.t, redraw(event.lcd)) if isinstance(event, Picture) else event)

        return EmulatorTarget(STOCK.unit, EmulatorOptions(), rewired)

    with Session(STOCK, target) as session:
        annotations = Annotations(STATEMENTS, GlassLayout.like(STOCK.glass), session)
        annotations.read_file()
        for line in more:
            annotations.read_line(line, 0)
    return learn_from(annotations, folder, STOCK)


def readings(device, redraw):
    observer, rows = device.observer(), []
    for picture in play(seed=7):
        observer(Picture(picture.t, redraw(picture.lcd)))
        rows.append({**observer.fields(picture.t), "lcd": None})
    return rows


@pytest.fixture(scope="module")
def stock_readings():
    rows = readings(STOCK, lambda picture: picture)
    assert {row["screen"] for row in rows} >= {"move", "holding", "won", "guessing", "shuffling", "result"}
    assert {row["result"] for row in rows} == {None, "win", "lose", "tie"}
    assert len({card for row in rows for card in row["cards"]}) == 52 + 2
    return rows


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_shuffled_segment_is_recovered_and_the_stock_reader_reads_new_play(
    seed, tmp_path, stock_readings
):
    order = permutation(seed)
    lesson = learn_live(lambda picture: shuffled(picture, order), tmp_path)
    assert (lesson.statements, lesson.placed, lesson.doubts, lesson.unexplained) == (18, 128, [], [])

    learned = load_device(tmp_path)
    assert learned.glass.lamps == {name: order[segment] for name, segment in STOCK.glass.lamps.items()}
    for name, cells in STOCK.glass.text.items():
        for true, found in zip(cells, learned.glass.text[name], strict=True):
            assert set(found.strokes) == {order[segment] for segment in true.strokes}
            assert found.glyphs == {
                sum(1 << order[segment] for segment in true.strokes if mask >> segment & 1): glyph
                for mask, glyph in true.glyphs.items()
            }
    assert readings(learned, lambda picture: shuffled(picture, order)) == stock_readings


def test_a_glass_with_other_shapes_is_read_by_the_stock_reader(tmp_path, stock_readings):
    redraw = stranger(seed=4)
    more = []  # with other shapes, the same hands leave some strokes confused
    for bank, hand in [(351234, "AS 2H 3D AC 2S"), (513412, "3S AD 6H AS 4D")]:
        more += [
            "wait 3s",
            f"stack bank {bank + 1}",
            f"stack deck {hand} 2C 4D 7H 9S JC",
            "press DEAL",
            "wait 4s",
        ]
        more += [f"bank {bank}; cards {hand}; lit poker player $ draw or hold", "press DEAL", "wait 4s"]
    lesson = learn_live(redraw, tmp_path, more)
    assert (lesson.statements, lesson.doubts) == (20, [])
    assert readings(load_device(tmp_path), redraw) == stock_readings


def learn_from_fair_play(redraw, seed, folder):
    """With no stacking, as on a real unit: a person states pictures that the map cannot read."""
    looks, unread = [], sorted({(redraw(picture.lcd), described(picture.lcd)) for picture in play(seed)})
    while unread:
        looks += random.Random(len(looks)).sample(unread, min(3, len(unread)))
        annotations = Annotations(write_notes(folder, looks), GlassLayout.like(STOCK.glass))
        annotations.read_file()
        lesson = learn_from(annotations, folder / "unit", STOCK)
        glass = load_glass(folder / "unit" / "glass.toml")
        unread = [look for look in unread if glass.read(look[0]).unreadable]
    return lesson, glass


def test_fair_play_gives_a_map_that_reads_nearly_all_of_other_play(tmp_path):
    redraw = stranger(seed=5)
    lesson, glass = learn_from_fair_play(redraw, 1, tmp_path)
    assert lesson.statements < 80
    assert {"readout[0]", "readout[1]"} <= {doubt.about for doubt in lesson.doubts}  # no bank is so large
    unseen = {picture.lcd: STOCK.glass.read(picture.lcd) for picture in play(seed=7)}
    assert not any(misreadings(glass, redraw(lcd), true.lit, true.text) for lcd, true in unseen.items())
    assert sum(not glass.read(redraw(lcd)).unreadable for lcd in unseen) > 0.9 * len(unseen)


@pytest.mark.parametrize("count", [1, 3, 8, 15, 30])
@pytest.mark.parametrize("glass", ["shuffled", "stranger"])
def test_a_partial_map_reads_what_was_stated_and_misreads_nothing(count, glass, cli, tmp_path):
    order = permutation(count)
    redraw = stranger(count) if glass == "stranger" else lambda picture: shuffled(picture, order)
    pictures = sorted({picture.lcd for picture in play(seed=7)})
    stated = random.Random(count).sample(pictures, count)
    notes = write_notes(tmp_path, [(redraw(picture), described(picture)) for picture in stated])
    result = cli("learn", notes, "--like", "ht113ra", "-o", tmp_path / "unit", "--json")
    assert result.status == 0, result.err
    assert not json.loads(result.out)["complete"]

    learned = load_glass(tmp_path / "unit" / "glass.toml")
    for picture in pictures:
        truth = STOCK.glass.read(picture)
        assert misreadings(learned, redraw(picture), truth.lit, truth.text) == []
    for picture in stated:
        assert learned.read(redraw(picture)).text == STOCK.glass.read(picture).text


def test_the_hint_gives_no_wiring_and_no_shapes(cli, tmp_path):
    notes = write_notes(tmp_path, [(play(seed=7)[0].lcd, "all segments on")])
    write_trace(tmp_path / "seen.jsonl", [(0, "f" * 32)])
    report = json.loads(cli("learn", notes, "--like", "ht113ra", "-o", tmp_path / "unit", "--json").out)
    assert report["placed"] == 0
    unseen = {doubt["about"]: "".join(doubt["show"]) for doubt in report["doubts"]}
    assert (unseen["digits"], unseen["ranks"]) == ("679", "A67910JQKXX")


def test_a_live_emulator_gives_a_device_that_diff_and_export_use(cli, tmp_path):
    unit, trace = tmp_path / "unit", tmp_path / "tour.jsonl"
    assert "COMPLETE" in cli("learn", STATEMENTS, "--live", "ht113ra", "-o", unit).out
    assert cli("run", "ht113ra", "--trace", trace).status == 0

    other = tmp_path / "other.jsonl"
    other.write_text(trace.read_text().replace("0000000000fffb0", "0000000000fffa0"))
    compared = cli("diff", trace, other, "--device", unit, "--png", tmp_path / "diff.png")
    assert compared.status == 1
    assert "readout[2].a" in compared.out
    assert cli("export", trace, "--device", unit, "-o", tmp_path / "fields.csv").status == 0
    assert ",holding,yes,poker,2715," in (tmp_path / "fields.csv").read_text()
    assert cli("export", trace, "--device", unit, "--to", "1s", "-o", tmp_path / "face.gif").status == 0


def test_typed_statements_survive_mistakes_and_can_be_learned_from_again(cli, tmp_path, monkeypatch):
    lines = ["wait 0.5s", "press START", "wait 1s", "bnak 2000", "bank 1111", "undo", "bank 2000"]
    lines += ["flashing $", "wait 1s", "bank 7777", "press BET_U", "readout bEt 1", "done", "never read"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    typed = cli("learn", "-", "--live", "ht113ra", "--seed", "3", "-o", tmp_path / "unit")
    assert typed.status == 0
    assert typed.out.startswith("From 2 statements, ")
    assert "typed:4: unknown name 'bnak'" in typed.err
    assert "line 10: bank 7777" in typed.err

    assert (
        cli("learn", tmp_path / "unit" / "live1.txt", "--like", "ht113ra", "-o", tmp_path / "again").status
        == 0
    )
    assert (tmp_path / "again" / "glass.toml").read_text() == (tmp_path / "unit" / "glass.toml").read_text()


def test_typed_statements_name_other_recordings_from_their_own_folder(cli, tmp_path, monkeypatch):
    (here := tmp_path / "here").mkdir()
    write_trace(here / "all.jsonl", [(0, "f" * 32)])
    monkeypatch.chdir(here)
    monkeypatch.setattr("sys.stdin", io.StringIO("from all.jsonl\nall segments on\n"))
    typed = cli("learn", "-", "--live", "ht113ra", "-o", "unit")
    announced = {line.removeprefix("Wrote ") for line in typed.out.splitlines() if line.startswith("Wrote ")}
    assert announced == set(map(str, Path("unit").iterdir()))

    monkeypatch.chdir(tmp_path)
    here.rename("moved")
    assert Path("moved/unit/live1.txt").read_text().startswith("version 1\n")
    assert cli("learn", "moved/unit/live1.txt", "--like", "ht113ra", "-o", "again").status == 0


def test_words_are_taken_from_a_learned_hint_unless_others_are_stated(cli, tmp_path):
    def words_learned(name, like, head):
        notes = write_notes(tmp_path, [("f" * 32, "all segments on")], head)
        assert cli("learn", notes, "--like", like, "-o", tmp_path / name).status == 0
        return load_device(tmp_path / name).reader.WORDS

    assert words_learned("first", "ht113ra", "word PUSH means tie") == {"PUSH": "tie"}
    assert words_learned("second", tmp_path / "first", "") == {"PUSH": "tie"}
    assert words_learned("third", tmp_path / "first", 'word E"En means tie') == {'E"En': "tie"}
    with (tmp_path / "first" / "reader.py").open("a") as reader:
        reader.write("    WORDS = {'MINE': 'other'}\n")
    assert words_learned("fourth", tmp_path / "first", "") == {"MINE": "other"}


@pytest.mark.parametrize("name", built_in_devices())
def test_a_built_in_hint_is_named_and_not_imported(name, cli, tmp_path):
    like = load_device(name)
    panel = like.face.panel
    notes = write_notes(tmp_path, [("0" * panel.digits, "all segments off")], coms=panel.coms)
    result = cli("learn", notes, "--like", name, "-o", tmp_path / "unit", "--json")
    assert sorted(json.loads(result.out)["written"]) == ["device.toml", "face.svg", "glass.toml"], result.err
    learned = load_device(tmp_path / "unit")
    assert (learned.reader, learned.spec.path) == (like.reader, like.spec.path)
    assert ".py" not in learned.path.read_text()


@pytest.mark.parametrize(
    ("step", "cause"),
    [("press JUMP", "unknown key"), ("expect bank 2000", "use `wait`"), ("stack cards", "stack deck")],
)
def test_a_bad_step_names_its_line(step, cause, cli, tmp_path):
    (tmp_path / "notes.txt").write_text(f"wait 1s\n{step}\n")
    result = cli("learn", tmp_path / "notes.txt", "--live", "ht113ra", "-o", tmp_path / "unit")
    assert result.status == 2
    assert "notes.txt:2: " in result.err
    assert cause in result.err


def test_captures_in_two_passes_teach_what_their_trace_does(cli, tmp_path):
    pictures = sorted({picture.lcd for picture in play(seed=7)})[::100]
    notes = write_notes(tmp_path, [(picture, described(picture)) for picture in pictures])
    assert cli("learn", notes, "--like", "ht113ra", "-o", tmp_path / "traced").status == 0

    for name, probed in {"left.sr": range(20), "right.vcd": range(12, 32)}.items():
        seen = [
            "".join(digit if seg in probed else "?" for seg, digit in enumerate(each)) for each in pictures
        ]
        half = write_trace(tmp_path / "half.jsonl", [(t + 0.125, picture) for t, picture in enumerate(seen)])
        assert cli("export", half, "-o", tmp_path / name).status == 0
    text = notes.read_text().replace("seen.jsonl", "left.sr, right.vcd").replace("s: ", ".2s: ")
    notes.write_text(text)
    result = cli("learn", notes, "--like", "ht113ra", "-o", tmp_path / "captured")
    assert result.status == 0, result.err
    glasses = [(tmp_path / name / "glass.toml").read_text() for name in ("traced", "captured")]
    assert glasses[0] == glasses[1]

    decoded = cli("decode", tmp_path / "left.sr", tmp_path / "right.vcd", "--device", tmp_path / "captured")
    assert decoded.status == 0
    assert STOCK.glass.read(pictures[3]).text["readout"] in decoded.out
