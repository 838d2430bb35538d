import io
import sys

import pytest

from tests.campaigns.virtual_lot import BENCH


@pytest.fixture
def lot(tmp_path):
    return tmp_path / "lot.db"


@pytest.fixture
def screen(cli, lot, monkeypatch):
    def run(*arguments, typed="", bench=BENCH):
        piped = io.StringIO(typed) if isinstance(typed, str) else io.TextIOWrapper(io.BytesIO(typed))
        monkeypatch.setattr(sys, "stdin", piped)
        return cli("lot", "screen", lot, "ht113ra", "--bench", bench, "--operator", "Bench 1", *arguments)

    return run


@pytest.fixture
def waive(cli, lot):
    return lambda *arguments: cli("lot", "waive", lot, *arguments, "--by", "Grace", "--reason", "Agreed")
