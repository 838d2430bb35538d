"""A lot of version 1, made on a virtual bench. To keep it small, its qualification skipped the spec.

A1 passed, A2 had bad contact, A3 failed, Ä4 failed and then passed with a waiver, and A5 was interrupted.
"""

import json
import math
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from segbench.jobs.lot.store import LotFile, Waiver
from segbench.trace.trace_file import read_trace

pytestmark = pytest.mark.usefixtures("v1_copy")

STANDBY = "electrical.standby-current"


def query(sql):
    with closing(sqlite3.connect("lot.db")) as database, database:
        return database.execute(sql).fetchall()


def report(cli):
    return json.loads(cli("lot", "report", "lot.db", "--json").out)


def test_its_figures(cli):
    found = report(cli)
    assert (found["device"], found["verdict"], found["qualification"]) == ("ht113ra", "fail", "pass")
    assert (found["first_pass_yield"], found["final_yield"]) == (1 / 3, 2 / 3)
    assert [(unit["serial"], unit["verdict"], unit["attempts"]) for unit in found["units"]] == [
        ("A1", "pass", 1),
        ("A2", "inconclusive", 1),
        ("A3", "fail", 1),
        ("Ä4", "pass", 2),
        ("A5", "inconclusive", 1),
    ]
    assert found["units"][1]["cause"].startswith("bad contact: COM1 is dead")
    assert found["failures"][0] == {"clause": STANDBY, "at_first": 2, "still": ["A3"]}


def test_its_attempts_and_waiver():
    lot = LotFile(Path("lot.db"))
    qualification, passed, _, failed, *_, interrupted = lot.attempts()
    assert (qualification.kind, qualification.started) == ("qualification", "2026-12-25T14:32:12+00:00")
    assert qualification.record.plots[0].series[0].name == "running current"
    assert (passed.operator, passed.bench, passed.record.hands) == ("Ada", "lab.toml", 3)
    assert [each.value for each in failed.record.measurements] == [5140, math.inf, -1.424]
    assert (failed.record.duration, failed.record.inconclusive) == (80.89, "screening stopped before hands")
    assert (interrupted.serial, interrupted.record) == ("A5", None)
    assert lot.waivers() == [Waiver("Ä4", STANDBY, "Grace", "A display sample", "2026-12-25T14:32:19+00:00")]


def test_a_units_result_and_trace_are_given_again(cli):
    outcome = cli("lot", "show", "lot.db", "ä4", "--json", "--report", "again")
    result = json.loads(outcome.out)
    [clause] = [clause for clause in result["clauses"] if clause["id"] == STANDBY]
    assert (outcome.status, result["unit"]) == (0, {"serial": "Ä4", "attempt": "2", "operator": "Ada"})
    assert (clause["verdict"], clause["findings"][0]["seen"]) == (
        "waived",
        "a high standby current: 12.92 µA",
    )
    assert len(read_trace(Path("again/trace.jsonl")).events) == 710


def test_the_tables_that_users_query():
    assert query("SELECT name, value, unit, low, high FROM measurements WHERE attempt = 2")[:2] == [
        ("running current", 224.3, "µA", 50, 300),
        ("standby current", 0.7722, "µA", None, 3),
    ]
    assert query("SELECT id FROM clauses WHERE attempt = 5 AND verdict = 'fail'") == [(STANDBY,)]
    assert query("SELECT role FROM instruments WHERE identity LIKE '%DP832%' AND attempt = 1") == [
        ("supply",)
    ]


def test_it_can_be_added_to(cli):
    before = query("SELECT * FROM attempts")
    screen = ("lot", "screen", "lot.db", "ht113ra", "a5", "--bench", "virtual", "--unattended")
    assert cli(*screen, "--operator", "Ada").status == 0
    assert cli("lot", "waive", "lot.db", "A3", STANDBY, "--by", "Grace", "--reason", "Agreed").status == 0
    found = report(cli)
    assert (found["units"][-1]["verdict"], found["units"][-1]["attempts"]) == ("pass", 2)
    assert found["failures"][0]["still"] == []
    assert query("SELECT * FROM attempts")[:-1] == before


def test_reading_it_changes_nothing(cli):
    before = Path("lot.db").read_bytes()
    Path("list").write_text("A1\nÄ4\n", "utf-8")
    assert cli("lot", "report", "lot.db", "--report", "page").status == 1
    assert json.loads(cli("lot", "show", "lot.db", "A1", "--json").out)["run"]["date"].startswith(
        "2026-12-25"
    )
    assert cli("lot", "screen", "lot.db", "ht113ra", "--bench", "virtual", "--serials", "list").status == 0
    assert Path("lot.db").read_bytes() == before


def test_a_new_waiver_upgrades_it_and_keeps_the_old_one(cli):
    before = query("SELECT * FROM waivers")
    assert cli("lot", "waive", "lot.db", "A3", STANDBY, "--by", "Grace", "--reason", "Agreed").status == 0
    old, new = query("SELECT * FROM waivers")
    assert ([old[:5]], old[5:], new[5:], query("PRAGMA user_version")) == (
        before,
        (None, None),
        (4, None),
        [(2,)],
    )
    assert report(cli)["units"][3] == {"serial": "Ä4", "verdict": "pass", "cause": "", "attempts": 2}


def test_its_waiver_covers_only_what_had_been_measured(cli):
    query("UPDATE attempts SET started = '2026-12-25T14:32:19+00:00' WHERE id = 6")  # as the waiver was given
    query("""UPDATE attempts SET record = replace(record, '"value": 12.92', '"value": 900') WHERE id = 6""")
    unit = report(cli)["units"][3]
    assert (unit["verdict"], "covers only standby current up to 13.18 µA" in unit["cause"]) == ("fail", True)


def test_a_lot_of_version_2(cli):
    """U21 was waived up to 15 µA, and passed its retest."""
    path = shutil.copy(Path(__file__).parent / "v2" / "lot.db", "second.db")
    [waiver] = LotFile(Path(path)).waivers()
    assert (waiver.clause, waiver.attempt, waiver.bound) == (STANDBY, 1, 15)
    found = json.loads(cli("lot", "report", path, "--json").out)
    assert found["units"] == [{"serial": "U21", "verdict": "pass", "cause": "", "attempts": 2}]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("PRAGMA user_version = 3", "lot file has version 3, which is newer"),
        (
            """UPDATE attempts SET record = replace(record, '"version": 1', '"version": 2')""",
            "result file has version 2",
        ),
        ("UPDATE attempts SET record = substr(record, 1, 99)", "is damaged"),
    ],
)
@pytest.mark.parametrize(
    "command", ["report lot.db", "screen lot.db ht113ra A1 --bench virtual --operator Ada"]
)
def test_a_newer_or_damaged_lot_is_refused_and_left_alone(cli, change, said, command):
    query(change)
    before = Path("lot.db").read_bytes()
    outcome = cli("lot", *command.split())
    assert (outcome.status, said in outcome.err, "lot.db" in outcome.err) == (2, True, True), outcome.err
    assert Path("lot.db").read_bytes() == before
