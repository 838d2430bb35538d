import json
from types import SimpleNamespace

import pytest


@pytest.fixture(autouse=True)
def no_pause_on_closing(monkeypatch):
    """pyserial sleeps 0.3 s after closing a socket, for servers that are slower than ours to notice."""
    monkeypatch.setattr("serial.urlhandler.protocol_socket.time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.fixture(autouse=True)
def pyvisa_py(monkeypatch):
    """Not a maker's VISA library, which takes long to look for."""
    monkeypatch.setenv("PYVISA_LIBRARY", "@py")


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
