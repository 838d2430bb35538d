import json

import pytest


@pytest.fixture
def trace(tmp_path):
    """Writes a trace of these events, each a time and the rest of its line."""

    def write(*events, **header):
        lines = [{"format": "segbench-trace", "version": 1, **header}]
        lines += [{"t": t, **({"lcd": rest} if isinstance(rest, str) else rest)} for t, rest in events]
        path = tmp_path / "trace.jsonl"
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return path

    return write


@pytest.fixture(scope="session")
def tour(tmp_path_factory):
    from segbench import open_dut
    from segbench.device.device import load_device

    path = tmp_path_factory.mktemp("tour") / "tour.jsonl"
    with open_dut("ht113ra", trace=path) as dut:
        dut.play(load_device("ht113ra").tour)
    return path
