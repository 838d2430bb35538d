"""The coverage and the profile of every emulated unit that the tests open."""

import pickle
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from segbench.pytest_plugin.status import NO_VERDICT
from segbench.support.errors import InputError
from segbench.support.quantities import parse_percent

_FILES = "--segbench-coverage", "--segbench-profile"
_MINIMUMS = {"lines": "--segbench-min-lines", "branches": "--segbench-min-branches"}
_FROM_A_WORKER = "segbench_usages"


def add_options(group: pytest.OptionGroup) -> None:
    group.addoption(_FILES[0], metavar="FILE", help="write the firmware's coverage here, as LCOV")
    group.addoption(_FILES[1], metavar="FILE", help="write each routine's cycles here, in callgrind's format")
    for kind, option in _MINIMUMS.items():
        group.addoption(option, metavar="PERCENT", help=f"fail if fewer of any ROM's {kind} are covered")


def measure_if_asked(config: pytest.Config) -> None:
    if any(config.getoption(option) is not None for option in (*_FILES, *_MINIMUMS.values())):
        try:
            config.pluginmanager.register(CoveragePlugin(config))
        except InputError as error:
            raise pytest.UsageError(str(error)) from None


def _file(config: pytest.Config, option: str) -> Path | None:
    if (name := config.getoption(option)) == "":  # as from an unset variable
        raise InputError(f"{option} is empty; give it a file to write")
    return None if name is None else Path(config.invocation_params.dir, name)


def _percent(option: str, text: str) -> float:
    if not 0 <= (percent := parse_percent(text)) <= 100:
        raise InputError(f"{option} must be from 0 to 100, not {text}")
    if 0 < percent < 1 and "%" not in text:
        raise InputError(f"{option} is in percent; write {100 * percent:g}, or {text}% if that is meant")
    return percent


class CoveragePlugin:
    def __init__(self, config: pytest.Config) -> None:
        from segbench.coverage.results import Outputs
        from segbench.emulation.taps import tapping
        from segbench.emulation.usage import Measurement

        self._minimums = {
            kind: _percent(option, text)
            for kind, option in _MINIMUMS.items()
            if (text := config.getoption(option)) is not None
        }
        self._outputs = Outputs(*(_file(config, option) for option in _FILES))
        self._is_worker, self._runs_tests = (
            hasattr(config, "workerinput"),
            not config.getoption("collectonly"),
        )
        if self._runs_tests and not self._is_worker:
            self._outputs.claim()
        stack = ExitStack()
        self._measurement = stack.enter_context(tapping(Measurement(profiling=bool(self._outputs.profile))))
        config.add_cleanup(stack.close)
        self._lines: list[str] = []
        self._lost_a_worker = False

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if sent := getattr(node, "workeroutput", {}).get(_FROM_A_WORKER):
            self._measurement.add(pickle.loads(sent))
            node.workeroutput[_FROM_A_WORKER] = pickle.dumps(
                []
            )  # a worker that stops the run goes down twice
        else:
            self._lost_a_worker = True

    @pytest.hookimpl(trylast=True)  # after the session's fixtures have been torn down
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._is_worker:
            session.config.workeroutput[_FROM_A_WORKER] = pickle.dumps(self._measurement.usages())  # type: ignore[attr-defined]
        elif self._runs_tests:
            try:
                status = self._conclude()
            except InputError as error:
                self._lines.append(f"No verdict: {error}")
                status = NO_VERDICT
            if session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = status

    def _conclude(self) -> int:
        from segbench.coverage.results import Results

        results = Results(self._measurement.usages(), self._outputs, with_coverage=bool(self._minimums))
        self._lines += [results.text(), *(f"Wrote {path}" for path in results.write())]
        if not results.roms:
            self._lines.append("A bench or a recording has only the unit's pins, and so gives none.")
        if self._lost_a_worker:
            self._lines.append("A worker crashed, so what its tests ran is missing.")
        if self._minimums and (self._lost_a_worker or not results.roms):
            self._lines.append("No verdict: the minimum coverage could not be checked.")
            return NO_VERDICT
        shortfalls = [
            f"FAIL: {rom.name} has {share} {kind} covered, below the minimum of {minimum:g}%"
            for rom in results.roms
            for kind, minimum in self._minimums.items()
            if 100 * (share := rom.shares()[kind]).hit < minimum * share.found
        ]
        self._lines += shortfalls
        return pytest.ExitCode.TESTS_FAILED if shortfalls else pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._lines:
            terminalreporter.section("segbench: firmware")
            terminalreporter.line("\n".join(self._lines))
