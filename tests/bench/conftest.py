import json

import pytest

from segbench.device import load_device
from segbench.validation.judging import spec_of
from segbench.validation.mutation.mutants import named_faults


@pytest.fixture
def bench_file(tmp_path):
    def write(text, name="lab.toml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def faulty_rom(tmp_path):
    def write(name):
        device = load_device("ht113ra")
        [mutant] = named_faults(
            device.firmware_source(), [each.id for each in spec_of(device).CLAUSES], [name]
        )
        (tmp_path / "faulty.bin").write_bytes(mutant.program.rom)
        return tmp_path / "faulty.bin"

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
