"""Whose a report folder is, and what a run may take away from it."""

import json
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest

from segbench.dut.session import Session
from segbench.support.errors import NoVerdict

pytestmark = pytest.mark.usefixtures("samples")
VALIDATE = "validate", "tally", "--report", "r"
BY_COMMAND = {
    "validate": "validate tally",
    "crosscheck": "crosscheck tally --from-trace trace.jsonl",
    "bench check": "bench check tally --bench virtual",
    "soak": "soak tally --hands 1 --jobs 1",
    "lot show": "lot show lot.db ä4",
    "lot report": "lot report lot.db",
}


@pytest.fixture(scope="module")
def first_pass(tmp_path_factory):
    return tmp_path_factory.mktemp("pass") / "r"


@pytest.fixture
def passed(cli, first_pass):
    """The folder r, with a pass in it."""
    if not first_pass.exists():
        assert cli(*VALIDATE).status == 0
        shutil.copytree("r", first_pass)
    return Path(shutil.copytree(first_pass, "r", dirs_exist_ok=True))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*.*")}


def as_the_release_wrote(folder):
    for path in folder.glob(".*"):
        path.unlink()
    result = json.loads((folder / "result.json").read_text())
    del result["run"]
    (folder / "result.json").write_text(json.dumps(result))


def test_every_file_gives_the_date_the_version_and_the_command(cli, passed):
    run = json.loads((passed / "result.json").read_text())["run"]
    assert (run["segbench"], run["command"]) == (version("segbench"), "segbench validate tally --report r")
    for name in ("report.html", "junit.xml", "trace.html"):
        assert all(fact in (passed / name).read_text("utf-8") for fact in run.values())
    assert json.loads(cli("show", "r", "--json").out)["run"] == run
    assert json.loads(cli("show", "result.json", "--json").out)["run"] is None


@pytest.mark.parametrize("is_marked", [True, False])
@pytest.mark.parametrize("options", ["--rom broken.asm", "--bench gone.toml", "--from-trace gone.jsonl"])
def test_bad_input_leaves_no_verdict_in_place_of_a_pass(cli, passed, options, is_marked):
    if not is_marked:
        as_the_release_wrote(passed)
    Path("broken.asm").write_text("MOVE A,1\n")
    (passed / "notes.txt").write_text("mine")
    assert cli(*VALIDATE, *options.split()).status == 2
    left, shown = contents(passed), cli("show", "r")
    assert left.keys() == {"result.json", "junit.xml", "report.html", "notes.txt"}
    assert (b'errors="1"' in left["junit.xml"], b"NO VERDICT" in left["report.html"]) == (True, True)
    assert (shown.status, f"did not finish: {options.split()[1]}" in shown.out) == (3, True)


def test_a_soak_whose_rom_no_longer_assembles_leaves_no_pass_but_keeps_its_progress(cli):
    soak = *BY_COMMAND["soak"].split(), "--report", "r"
    assert cli(*soak).status == 0
    progress = Path("r/progress.json").read_bytes()
    Path("tally/tally.asm").write_text("MOVE A,1\n")
    assert (cli(*soak).status, cli("show", "r").status) == (2, 3)
    assert Path("r/progress.json").read_bytes() == progress


def test_a_second_run_is_refused_before_it_opens_a_bench(cli, passed, monkeypatch):
    others, opened = [], []

    def lose_the_bench(*_):
        opened.append(contents("r"))
        others.extend(cli(*line.split(), "--report", "r") for line in BY_COMMAND.values())
        opened.append(contents("r"))
        raise NoVerdict("the bench is gone")

    monkeypatch.setattr(Session, "opened", lose_the_bench)
    assert cli(*VALIDATE, "--bench", "virtual").status == 3
    assert [(each.status, "another run is writing" in each.err) for each in others] == [(2, True)] * 6
    assert opened[0] == opened[1]
    assert json.loads(opened[0]["result.json"])["verdict"] == "inconclusive"
    assert "the bench is gone" in cli("show", "r").out


@pytest.mark.parametrize("is_marked", [True, False])
@pytest.mark.parametrize("command", list(BY_COMMAND)[1:])
def test_one_kind_of_report_never_replaces_another(cli, passed, command, is_marked):
    if not is_marked:
        as_the_release_wrote(passed)
    before, refused = contents("r"), cli(*BY_COMMAND[command].split(), "--report", "r")
    assert (refused.status, "that of `segbench validate`" in refused.err, contents("r")) == (2, True, before)


@pytest.mark.parametrize(
    ("command", "clause", "more"),
    [
        ("crosscheck", "crosscheck.state", {}),
        ("bench check", "wiring.keys", {}),
        ("lot show", "wiring.keys", {"unit": {"attempt": "1"}}),
        ("soak", "count.up", {"soak": {}}),
        ("validate", "wiring.keys", {"stopped": "it did not go on to: spec"}),
    ],
)
def test_a_result_of_the_release_tells_its_kind(cli, command, clause, more):
    Path("r").mkdir()
    result = json.loads(Path("result.json").read_text()) | {"clauses": [{"id": clause}], "stopped": None}
    Path("r/result.json").write_text(json.dumps(result | more))
    assert f"that of `segbench {command}`" in cli("lot", "report", "lot.db", "--report", "r").err


@pytest.mark.parametrize("name", ["junit.xml", "result.json", "trace.jsonl"])
@pytest.mark.parametrize("had_a_report", [True, False])
def test_a_users_own_file_is_never_lost(cli, request, name, had_a_report):
    folder = request.getfixturevalue("passed") if had_a_report else Path("r")
    folder.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    refused = cli(*VALIDATE)
    assert (refused.status, "move it" in refused.err, contents("r")) == (2, True, {name: b"mine"})


@pytest.mark.parametrize("typed", ["r/trace.jsnl", "rr/trace.jsonl", "r/result.json", "r"])
def test_a_slip_in_naming_the_folders_trace_does_not_cost_it(cli, passed, typed):
    trace = contents("r")["trace.jsonl"]
    assert (cli(*VALIDATE, "--from-trace", typed).status, contents("r")["trace.jsonl"]) == (2, trace)


def test_a_recordings_report_stands_beside_its_own_trace_or_none(cli, passed):
    trace = contents("r")["trace.jsonl"]
    assert cli(*VALIDATE, "--from-trace", "r/trace.jsonl").status == 0
    assert contents("r")["trace.jsonl"] == trace
    Path("other.jsonl").write_bytes(trace)
    assert cli(*VALIDATE, "--from-trace", "other.jsonl").status == 0
    assert "trace.jsonl" not in contents("r")
