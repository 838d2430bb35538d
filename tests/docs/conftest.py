import pytest

from tests.docs.runner import Runner


@pytest.fixture
def runner(cli, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Runner(cli, capsys) as runner:
        yield runner
