"""A user's pytest suite as the judge. It runs in this process, so the emulator is loaded only once."""

import io
import sys
import sysconfig
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from segbench.device.device import Device
from segbench.jobs.mutation.judges import Hung, Verdict, Watchdog
from segbench.support.errors import NO_VERDICT_MARK, InputError

# Whatever the project's settings say, a mutant's run must not record golden traces or write reports.
_OVERRIDDEN = {
    **dict.fromkeys(("segbench_coverage", "segbench_profile", "segbench_min_lines", "segbench_min_branches")),
    **{"segbench_update": False, "xmlpath": None, "htmlpath": None, "no_cov": True, "usepdb": False},
    **{"numprocesses": 0, "dist": "no", "distload": False, "tx": [], "maxfail": 0, "lf": False},
}
_KEPT_PACKAGES = ("segbench", "segbench_fixtures", "segbench_common", "ht1130")


@dataclass(frozen=True)
class SuiteJudge:
    tests: Sequence[str]
    rom: Path | None
    seed: int

    def __call__(self, device: Device, watchdog: Watchdog) -> Verdict:
        plugin, output = _Plugin(watchdog), io.StringIO()
        with (
            TemporaryDirectory() as scratch,
            _forgetting_imports(),
            redirect_stdout(output),
            redirect_stderr(output),
        ):
            arguments = [
                *self.tests,
                f"--segbench-device={device.path.resolve()}",
                *([f"--segbench-rom={self.rom.resolve()}"] if self.rom else []),
                *([f"--segbench-seed={self.seed}"] if self.seed else []),
                f"--segbench-results={scratch}/results",
                f"--basetemp={scratch}/temp",
                f"--override-ini=cache_dir={scratch}/cache",
                "--tb=line",
                "-pno:unraisableexception",  # which collects garbage five times, and would double a short run
                "-Wignore::pytest.PytestAssertRewriteWarning",  # of plugins that are already imported
            ]
            status = pytest.main(arguments, [plugin])
        if plugin.refusal:
            raise InputError(plugin.refusal)
        if plugin.verdict.outcome == "pass" and status != pytest.ExitCode.OK:
            last_words = "\n".join(output.getvalue().strip().splitlines()[-8:])
            return Verdict("inconclusive", reason=f"pytest ended with status {int(status)}:\n{last_words}")
        return plugin.verdict


class _Plugin:
    def __init__(self, watchdog: Watchdog) -> None:
        self._watchdog = watchdog
        self.verdict, self.refusal = Verdict("pass"), ""

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, object, object]:
        vars(config.option).update(_OVERRIDDEN)
        for option in ("--bench", "--segbench-from-trace"):
            if config.getoption(option):
                self.refusal = f"mutants run only on the emulator, but pytest's settings give {option}"
                raise pytest.UsageError(self.refusal)
        return (yield)

    def pytest_runtest_logstart(self) -> None:
        self._watchdog.next_test()

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # outermost, so that our own plugin has marked the report
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed and self.verdict.outcome != "fail":
            error = call.excinfo.value if call.excinfo else None
            reason = str(error or report.longrepr)
            # pytest itself calls it an error if a fixture breaks, but one may check the unit too.
            is_failure = call.when == "call" or isinstance(error, AssertionError)
            if is_failure and not isinstance(error, Hung) and not hasattr(report, NO_VERDICT_MARK):
                self.verdict = Verdict("fail", (item.nodeid,), reason=reason)
                item.session.shouldfail = "the mutant is caught"
            else:
                self.verdict = Verdict("inconclusive", reason=f"{item.nodeid}: {reason}")
        return report


@contextmanager
def _forgetting_imports() -> Iterator[None]:
    """The user's modules are imported afresh each time, or one could keep what an earlier mutant showed."""
    before, path = set(sys.modules), list(sys.path)
    try:
        yield
    finally:
        sys.path[:] = path
        libraries = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
        for name in set(sys.modules) - before:
            file = str(getattr(sys.modules[name], "__file__", None))
            is_library = file.startswith(tuple(libraries)) or "-packages" in file
            is_ours = name.partition(".")[0] in _KEPT_PACKAGES or name.startswith("segbench_user_")
            if file.endswith(".py") and not (is_library or is_ours):
                del sys.modules[name]
