"""A stored result and a soak that is yet to be finished."""

import json
import math
from dataclasses import replace
from pathlib import Path

import pytest

from segbench.report.result import read_result, record_from, result_content

pytestmark = pytest.mark.usefixtures("v1_copy")

SOAK = ["soak", "tally", "--rom=soak/counts_down.bin", "--report=soak", "--jobs=1", "--seed=5"]
SOAK += ["--supply=2.4V", "--supply=3V"]


def holds(new, old):
    """Whether all that was stored is there. A later release may add keys."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("file", ["result.json", "soak/result.json"])
def test_a_result_opens_whole(cli, file):
    shown = cli("show", file, "--json")
    assert shown.status == 1
    assert holds(json.loads(shown.out), json.loads(Path(file).read_text()))


def test_a_result_is_shown_as_it_was(cli):
    assert "high standby current: 30." in " ".join(cli("show", "result.json").out.split())
    assert "failures/count.up.scenario shows it in 4 steps" in cli("show", "soak").out


def test_what_json_cannot_hold_comes_back():
    record, labels = read_result(Path("result.json"))
    first, second = record.measurements[:2]
    odd = replace(
        record,
        measurements=[replace(first, value=math.inf), replace(second, value=math.nan)],
        stopped="early",
    )
    again = record_from(json.loads(json.dumps(result_content(odd, labels), allow_nan=False)))
    assert [str(each.value) for each in again.measurements] == ["inf", "nan"]
    assert (again.stopped, again.remarks, labels["serial"]) == ("early", record.remarks, "U-007")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer than this segbench reads"),
        ("segbench-result", "segbench-trace", "not a result file"),
        ('"verdict": "fail"', '"verdict": "pass"', "its verdict is not that of its clauses"),
        ('"checks": 1', '"checks": "one"', "clauses.0.checks"),
        ('"clauses"', '"klauses"', "'clauses' is missing"),
        ('"duration"', '"duration": NaN, "was"', "its duration is not a number"),
        ('"hands"', "hands", "not valid JSON"),
    ],
)
def test_a_result_that_cannot_be_read_is_refused(cli, old, new, cause):
    Path("result.json").write_text(Path("result.json").read_text().replace(old, new, 1))
    shown = cli("show", "result.json")
    assert (shown.status, shown.out, cause in shown.err) == (2, "", True)


def test_a_soak_opens_whole_and_goes_on(cli):
    stored = json.loads(Path("soak/result.json").read_text())
    same = json.loads(cli(*SOAK, "--hands", 50, "--json").out)
    for result in (stored, same):
        counts = {each["id"]: (each["checks"], each["violations"]) for each in result["clauses"]}
        assert (result["hands"], counts["count.start"], counts["count.up"]) == (50, (50, 0), (57, 57))
    assert same["soak"]["corners"] == stored["soak"]["corners"]
    longer = cli(*SOAK, "--hands", 80, "--json")
    assert (longer.status, json.loads(longer.out)["hands"]) == (1, 80)
    assert "going on from the 40 hands" in longer.err


def test_a_soaks_scenario_still_fails(cli):
    command = Path("soak/failures/count.up.scenario").read_text().splitlines()[1].split()[2:]
    result = cli(*command)
    assert (result.status, "count.up" in result.out) == (1, True)


def test_a_newer_soak_is_refused_and_left_alone(cli):
    progress = Path("soak/progress.json")
    progress.write_text(newer := progress.read_text().replace('"version": 1', '"version": 2'))
    result = cli(*SOAK, "--hands", 80)
    assert (result.status, "newer than this segbench reads" in result.err) == (2, True)
    assert progress.read_text() == newer
