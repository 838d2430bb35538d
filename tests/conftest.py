from types import SimpleNamespace

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from segbench.device import load_device
from segbench.validation.judging import spec_of
from segbench.validation.mutation.mutants import named_faults
from tests.skips import pytest_terminal_summary  # noqa: F401 (pytest finds the hook by its name)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
# Hypothesis also draws constants from the source of whichever modules are loaded, so that its examples would
# depend on which tests a worker ran before. It has no setting to turn that off.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEGBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cli(capsys):
    """Runs the segbench command in this process, and gives its status, output and errors."""
    from campaigns.commands import raise_any_crash
    from segbench.cli import run_command

    def run(*arguments, may_crash=False):
        capsys.readouterr()
        status = run_command([str(argument) for argument in arguments])
        outcome = SimpleNamespace(status=status, **capsys.readouterr()._asdict())
        if not may_crash:
            raise_any_crash(outcome.err)
        return outcome

    return run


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
