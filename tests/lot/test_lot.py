import csv
import io
import json
import shlex
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from campaigns.virtual_lot import BENCH, problems_of_lot
from segbench.errors import InputError
from segbench.lot.serials import read_serials
from segbench.lot.store import LotFile
from segbench.lot.summary import Distribution
from segbench.trace import read_trace
from segbench.validation.record import Clause, ClauseResult, Measurement, Record
from tests.outside import ROOT
from tests.test_docs import examples

PASSED = Record("ht113ra", {}, [ClauseResult(Clause("a", "", ""), "pass", True, 1, 0, ())], (), (), 0, 1.0)


@pytest.fixture
def lot(tmp_path):
    return tmp_path / "lot.db"


@pytest.fixture
def screen(cli, lot, monkeypatch):
    def run(*arguments, typed="", bench=BENCH):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return cli("lot", "screen", lot, "ht113ra", "--bench", bench, "--operator", "Bench 1", *arguments)

    return run


def rows(lot, query):
    with closing(sqlite3.connect(lot)) as database:
        return database.execute(query).fetchall()


def test_just_the_faulty_units_fail_each_for_its_cause(tmp_path):
    assert problems_of_lot(tmp_path, ["U01", "U07", "U13", "U18", "U21", "U29", "U34", "U42"]) == []


def test_the_manuals_commands(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("segbench.bench.job.STAGES", ("wiring", "electrical"))  # the rest have their own test
    commands = examples("docs/lot.md", "sh")[0].replace("docs/", f"{ROOT.as_posix()}/docs/").splitlines()
    assert [cli(*shlex.split(command)[1:]).status for command in commands] == [0, 1, 0, 0, 1, 1]
    found = json.loads(cli("lot", "report", "june.db", "--json").out)
    assert (found["qualification"], found["first_pass_yield"], found["final_yield"]) == ("pass", 0.5, 0.5)
    assert {unit["serial"]: unit["verdict"] for unit in found["units"]}["U21"] == "inconclusive"
    assert cli(*shlex.split(commands[2].replace("U18", "u21"))[1:]).status == 0
    assert json.loads(cli("lot", "report", "june.db", "--json").out)["final_yield"] == 0.75
    assert "A display sample" in (tmp_path / "june" / "lot.html").read_text("utf-8")
    assert "stuck off" in (tmp_path / "u07" / "report.html").read_text("utf-8")
    assert read_trace(tmp_path / "u07" / "trace.jsonl").header["bench"] == "virtual"
    assert rows("june.db", "SELECT DISTINCT role FROM instruments") == [("supply",), ("meter",)]


def test_the_operator_is_asked_and_hostile_text_stays_text(cli, screen, lot, tmp_path):
    serial = '=HYPERLINK("x")<script>\';--'
    outcome = screen(typed=f"{serial}\nYES\nperhaps\nn\nskip\n\n")
    assert (outcome.status, "operator.glass" in outcome.out) == (1, True)
    asked = rows(lot, "SELECT verdict FROM clauses WHERE id LIKE 'operator.%'")
    assert asked == [("pass",), ("fail",), ("unexercised",)]
    cli("lot", "report", lot, "--report", tmp_path)
    for table in ("units.csv", "attempts.csv"):
        [row] = csv.DictReader(io.StringIO((tmp_path / table).read_text("utf-8-sig")))
        assert row["serial"] == f"'{serial}"
    assert "<script>" not in (tmp_path / "lot.html").read_text("utf-8")


def test_a_killed_lot_resumes_and_loses_nothing(screen, lot, tmp_path):
    (tmp_path / "list").write_text("A\nB\nC\n")
    command = [sys.executable, "-m", "segbench", "lot", "screen", lot, "ht113ra", "--bench", BENCH]
    with subprocess.Popen(
        [*command, "--serials", tmp_path / "list"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as run:
        run.stdin.write(b"y\ny\ny\n")  # so that it waits for ever in B's questions
        run.stdin.flush()
        assert run.stdout.readline().startswith(b"A: PASS")
        while len(LotFile(lot).attempts()) < 2:
            assert run.poll() is None
            time.sleep(0.05)
        run.kill()
    assert screen("--serials", tmp_path / "list", "--unattended").status == 0
    kept = rows(lot, "SELECT serial, number, verdict FROM attempts")
    assert kept == [("A", 1, "pass"), ("B", 1, None), ("B", 2, "pass"), ("C", 1, "pass")]


def test_several_benches_write_at_once_and_no_attempt_is_overwritten(lot):
    def bench(name):
        file = LotFile(lot, "ht113ra")
        for _ in range(10):
            file.finish(file.begin("screening", "Same", name, name), PASSED, name.encode())

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(bench, "abcd"))
    file = LotFile(lot)
    attempts = file.attempts("SAME")
    assert [each.number for each in attempts] == list(range(1, 41))
    assert all(file.trace(each.id) == each.operator.encode() for each in attempts)


def test_outliers_stand_out_from_the_median():
    values = [1.0, 1.1, 0.9, 1.05, 0.95, 1.0, 1.02, 2.5, float("inf")]
    found = Distribution("", [(str(n), Measurement("", v, "", None, 3, "")) for n, v in enumerate(values)])
    assert [serial for serial, _, _ in found.outliers()] == ["7", "8"]


@pytest.mark.parametrize(
    "text",
    [
        "007\r\n\r\n A 2 \r\n",
        "\ufeffSerial No.\n007\nA 2",
        'Delivery 4;;\n\nbox;S/N;note\n1;007;"x;y"\n1;A 2;\n;;\n',
        "sep=,\nserial_number,box\n007,1\nA 2,1\nTotal,2",
        '"007",\n"A 2",',
    ],
)
def test_a_list_as_people_save_it(tmp_path, text):
    (tmp_path / "list").write_bytes(text.encode())
    assert read_serials(tmp_path / "list") == ["007", "A 2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b", "list:1: .*several values"),
        ("serial\n1.23457E+15", "has rounded"),
        ("\n", "no serial"),
        ("x" * 201, "200"),
    ],
)
def test_a_bad_list(tmp_path, text, cause):
    (tmp_path / "list").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_serials(tmp_path / "list")


def test_what_is_not_this_lot_is_refused_and_left_alone(cli, screen, lot, tmp_path):
    assert "no such lot" in cli("lot", "report", lot).err
    lot.write_text("notes " * 100)
    assert ("not a database" in screen("A").err, lot.read_text()) == (True, "notes " * 100)
    lot.unlink()
    LotFile(lot, "las-vegas")
    assert "a lot of las-vegas" in screen("A").err
    assert "unknown serial number" in cli("lot", "show", lot, "A").err
    assert cli("lot", "report", lot, "--report", tmp_path).status == 3
    rows(lot, "PRAGMA user_version = 2")
    assert "upgrade segbench" in cli("lot", "report", lot).err


def test_a_real_bench_will_not_test_one_unit_under_many_names(screen, tmp_path):
    (tmp_path / "lab.toml").write_text("[fixture]\nport = 'absent'")
    assert "no one would change" in screen("A", "B", "--unattended", bench=tmp_path / "lab.toml").err
    assert screen("A", bench=tmp_path / "lab.toml").status == 3
    assert rows(tmp_path / "lot.db", "SELECT * FROM attempts") == []
