import json

import pytest


@pytest.fixture
def bench_file(tmp_path):
    def write(text, name="lab.toml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def judged(cli):
    """Runs a command with --json, and gives its status, its result and its clauses by id."""

    def run(*arguments):
        outcome = cli(*arguments, "--json")
        assert outcome.out, outcome.err
        outcome.result = json.loads(outcome.out)
        outcome.clauses = {clause["id"]: clause for clause in outcome.result["clauses"]}
        outcome.remarks = " ".join(outcome.result["remarks"])
        return outcome

    return run
