"""`learn` on an imported device."""

import io
import json

import pytest

from segbench import Grid, open_dut
from segbench.device.device import load_device

NAME_THE_LAMP = "lamps win\nwait 0.2s\nlit none; digits1 100\nhold FIRE\nwait 0.2s\nlit win; grid1 ..#/...\n"


@pytest.fixture
def learn(cli, toy, tmp_path):
    def run(text, folder=toy):
        (tmp_path / "notes.txt").write_text(text)
        return cli("learn", tmp_path / "notes.txt", "--live", toy, "-o", folder)

    return run


def files_of(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


def test_in_its_own_folder_only_the_map_changes_and_the_old_one_is_kept(learn, toy):
    glass = toy / "glass.toml"
    glass.write_text(glass.read_text().replace("digits1 =", "# my remark\nScore ="))
    before, old = files_of(toy), load_device(toy).glass
    result = learn(NAME_THE_LAMP.replace("digits1", "score"))
    assert "win takes the place of lamp1." in result.out
    assert "COMPLETE" in result.out
    after, new = files_of(toy), load_device(toy).glass
    assert after.pop("glass.backup.toml") == before.pop("glass.toml")
    assert b"# my remark" in after.pop("glass.toml")
    assert after == before
    assert (new.lamps, new.text, new.grids) == ({"win": 14, "lamp2": 15}, old.text, old.grids)

    again = files_of(toy)
    assert learn(NAME_THE_LAMP.replace("digits1", "score")).status == 0
    assert files_of(toy) == again


def test_another_folder_gets_the_same_board_and_face(learn, toy, tmp_path):
    before = files_of(toy)
    for _ in range(2):
        assert learn(NAME_THE_LAMP, tmp_path / "named").status == 0
    assert files_of(toy) == before
    assert load_device(tmp_path / "named").face.path.samefile(toy / "face.svg")
    with open_dut(tmp_path / "named") as dut:
        dut.hold("FIRE")
        dut.expect(lit="win", digits1="100")
        assert dut.fields["grid1"] == Grid(["..#", "..."])


def test_a_trace_needs_only_the_folder(cli, toy, tmp_path):
    (tmp_path / "s").write_text("wait 1s\nhold FIRE\nwait 1s\n")
    assert cli("run", toy, tmp_path / "s", "--trace", tmp_path / "t.jsonl").status == 0
    (tmp_path / "notes.txt").write_text("lamps win\nfrom t.jsonl\nat 1.5s: win on\n")
    report = json.loads(cli("learn", tmp_path / "notes.txt", "-o", toy, "--json").out)
    assert report["replaced"] == {"lamp1": "win"}
    assert load_device(toy).unit


def test_typing_keeps_one_backup(cli, toy, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(NAME_THE_LAMP))
    assert cli("learn", "-", "--live", toy, "-o", toy).status == 0
    assert [each.name for each in toy.glob("glass.backup*")] == ["glass.backup.toml"]
    assert "win" in load_device(toy).glass.lamps


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wait 1s\ndigits1 700", "reads digits1[0] as 1 then, not 7"),
        ("wait 1s\ngrid1 #../...", "reads grid1[0,0] as dark then, not lit"),
        ("wait 1s\nlamp1 on", "reads lamp1 as dark then, not lit"),
        ("digits level 1\nwait 1s\nlevel 1", "needs 7 segments, but only 2 are free"),
    ],
)
def test_a_statement_that_the_map_contradicts_changes_nothing(learn, toy, text, cause):
    before, result = files_of(toy), learn(text)
    assert (result.status, files_of(toy)) == (2, before)
    assert cause in result.err


def test_partial_fields_of_two_runs_keep_their_own_groups_and_fonts(learn, toy):
    assert "PARTIAL" in learn("without digits1\ndigits score 800\nwait 1s\nscore 100").out
    assert "PARTIAL" in learn("grid grid1 2 rows of 3\nhold FIRE\nwait 1s\ngrid1 ..#/...").out
    glass = load_device(toy).glass
    assert glass.read("68" + "0" * 30).text == {"score": "100"}
    assert glass.read("6844" + "0" * 28).grids["grid1"][0, 2] == "#"
