"""The `dut` and `golden` fixtures. pytest loads this in every run, so it imports the rest only on use."""

import logging
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import pytest

from segbench.pytest_plugin import coverage
from segbench.pytest_plugin.evidence import file_name, result_path, save_evidence, trim_to_the_test
from segbench.pytest_plugin.labgrid import share_labgrid_environment
from segbench.pytest_plugin.status import NO_VERDICT, NO_VERDICT_PREFIX, ExitStatusPlugin
from segbench.pytest_plugin.units import (
    MARKER_OPTIONS,
    bench_is_real,
    close_bench,
    connect_driver,
    open_emulated,
    open_session,
)
from segbench.support.errors import InputError, MissingCapability, MissingSymbols, NoVerdict, UnitFailure

if TYPE_CHECKING:
    from segbench.dut.session import Session

_SESSION = pytest.StashKey["Session"]()
_LEFT_OUT = "segbench_golden_left_out"  # a property of a test, which JUnit XML has too
_FAILED = pytest.StashKey[bool]()
_NEW_GOLDENS = pytest.StashKey[dict[Path, Path]]()  # where each waits until its test has passed
_WORKERS_DROPPED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("segbench")
    group.addoption(
        "--bench",
        metavar="BENCH",
        help="run the dut on a bench: a TOML file, virtual, virtual-camera or simavr",
    )
    group.addoption("--segbench-from-trace", metavar="FILE", help="run the dut on a trace or a capture")
    group.addoption("--segbench-device", metavar="DEVICE", help="the device behind the dut fixture")
    group.addoption(
        "--segbench-rom", metavar="FILE", help="run this ROM image or source in place of the device's"
    )
    group.addoption("--segbench-seed", metavar="N", type=int, default=0, help="picks the emulated unit")
    group.addoption(
        "--segbench-clock-error", metavar="PERCENT", type=float, help="make the emulated unit fast or slow"
    )
    group.addoption(
        "--segbench-no-symbols", action="store_true", help="the ROM has no symbols: skip the tests that stack"
    )
    group.addoption(
        "--segbench-every-scan", action="store_true", help="judge every scan of the emulator, torn ones too"
    )
    group.addoption(
        "--segbench-update", action="store_true", help="record golden traces rather than check them"
    )
    group.addoption("--segbench-results", metavar="DIR", help="where failed tests leave traces and pictures")
    coverage.add_options(group)
    parser.addini("segbench_device", "the device behind the dut fixture", default="ht113ra")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"segbench({', '.join(MARKER_OPTIONS)}): options for this test's dut")
    config.pluginmanager.register(ExitStatusPlugin())
    coverage.measure_if_asked(config)


def pytest_sessionstart(session: pytest.Session) -> None:
    share_labgrid_environment(session.config)


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, object]:
    """Before pytest-xdist reads its options, since two workers must never drive one unit."""
    wants_workers = config.getoption("numprocesses", None) or config.getoption("tx", None)
    if wants_workers and bench_is_real(config):
        config.option.numprocesses, config.option.dist, config.option.distload = 0, "no", False
        config.option.tx = []
        config.stash[_WORKERS_DROPPED] = True
    return (yield)


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter", config: pytest.Config) -> None:
    for report in terminalreporter.getreports("passed"):
        for fields in dict.fromkeys(value for name, value in report.user_properties if name == _LEFT_OUT):
            terminalreporter.line(f"segbench: {report.nodeid} matches its golden trace, leaving out {fields}")
    if _WORKERS_DROPPED in config.stash:
        terminalreporter.line("segbench: this bench has one unit, so the tests ran in one process")


def pytest_unconfigure(config: pytest.Config) -> None:
    close_bench(config)


def _stop_with_no_verdict(session: pytest.Session, error: NoVerdict) -> NoReturn:
    reason = f"{NO_VERDICT_PREFIX}{error}"
    xdist = sys.modules.get("xdist")  # which need not be installed
    if not (xdist and xdist.is_xdist_worker(session)):
        pytest.exit(reason, returncode=NO_VERDICT)
    session.shouldstop = reason  # pytest-xdist would take an exit for a crash
    raise pytest.fail.Exception(reason, pytrace=False) from None


def _with_keys_tested(error: Exception, item: pytest.Item) -> Exception:
    from segbench.checks.loose_probes import with_keys_tested

    return with_keys_tested(error, item.stash[_SESSION])


def _withdraw_if_in_doubt(failure: BaseException, session: "Session") -> None:
    __tracebackhide__ = True
    if doubt := session.doubt_of_assertion():
        raise NoVerdict(f"{failure}\nBut {doubt}.").with_traceback(failure.__traceback__) from None


@pytest.fixture
def dut(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator["Session"]:
    """A unit whose batteries have just been put in."""
    item = request.node
    logging.getLogger(__name__).info("test %s", item.nodeid)
    try:
        session = open_session(item)
    except MissingCapability as error:
        pytest.skip(str(error))
    except NoVerdict as error:
        _stop_with_no_verdict(request.session, error)
    except InputError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    session.record_to(tmp_path_factory.mktemp("segbench") / "trace.jsonl")
    item.stash[_SESSION] = session
    if _FAILED in item.stash:  # the test is being run again
        del item.stash[_FAILED]
    with session:
        yield session
    del item.stash[_SESSION]


@pytest.fixture(scope="session")
def dut_factory(pytestconfig: pytest.Config) -> Callable[..., "Session"]:
    """Opens an emulated unit with this run's options, for a fixture that saves a state for many tests."""

    def open_unit(**options: object) -> "Session":
        try:
            return open_emulated(pytestconfig, options)
        except MissingCapability as error:
            pytest.skip(str(error))

    return open_unit


@pytest.fixture
def golden(
    request: pytest.FixtureRequest, dut: "Session", tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[..., None]]:
    """`golden()` compares the trace so far with golden/MODULE/TEST.jsonl; `golden("name")` adds a name."""
    from segbench.jobs.golden import check_golden
    from segbench.support.inputs import refuse_if_among

    item = request.node
    checked: list[str] = []
    item.stash[_NEW_GOLDENS] = waiting = {}

    def check(name: str = "", *, ignore: str | Iterable[str] = ()) -> None:
        if name in checked:
            raise InputError(
                'golden was called twice with one name; give each its own, as in golden("dealt")'
            )
        checked.append(name)
        test = item.nodeid.partition("::")[2].replace("::", ".") + (f".{name}" if name else "")
        path = item.path.parent / "golden" / item.path.stem / f"{file_name(test)}.jsonl"
        if request.config.getoption("--segbench-update"):
            refuse_if_among(path, [dut.recording_path] if dut.recording_path else [])
            new = tmp_path_factory.mktemp("golden") / "new.jsonl"
            check_golden(dut, new, True, result_path(item, ".diff.png"), ignore)
            waiting[path] = new
            return
        try:
            if left_out := check_golden(dut, path, False, result_path(item, ".diff.png"), ignore):
                item.user_properties.append((_LEFT_OUT, ", ".join(left_out)))
        except UnitFailure as error:
            _withdraw_if_in_doubt(error, dut)
            raise

    yield check
    if not checked and item.stash.get(_FAILED, None) is False:
        pytest.fail("the test asks for the golden fixture but never calls golden()", pytrace=False)


@pytest.fixture
def segbench_connect(request: pytest.FixtureRequest) -> Callable[[str], AbstractContextManager[object]]:
    """For segbench's conformance tests: opens the driver that --bench picks for a part."""
    return partial(connect_driver, request.node)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    yield from pytest_runtest_call(item)  # a user's fixture may drive the dut too


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    try:
        return (yield)
    except MissingSymbols as error:
        if _SESSION in item.stash:
            error.add_note("If this ROM has no symbols, give --segbench-no-symbols to skip such tests.")
            trim_to_the_test(error)
        raise
    except MissingCapability as error:
        if _SESSION not in item.stash:
            raise
        pytest.skip(str(error))
    except pytest.fail.Exception as error:
        if _SESSION in item.stash and not isinstance(error, pytest.xfail.Exception):
            _withdraw_if_in_doubt(error, item.stash[_SESSION])
            if isinstance(doubt := _with_keys_tested(AssertionError(error), item), NoVerdict):
                raise doubt.with_traceback(error.__traceback__) from None
        raise
    except (InputError, AssertionError, NoVerdict) as error:
        if _SESSION not in item.stash:
            raise
        if isinstance(error, InputError | UnitFailure | NoVerdict):
            trim_to_the_test(error)  # the test's own line is the useful part; ours are noise
        else:
            _withdraw_if_in_doubt(error, item.stash[_SESSION])
        if (ending := _with_keys_tested(error, item)) is error:
            raise
        raise ending.with_traceback(error.__traceback__) from None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, None, None]:
    """A golden trace is replaced only once the test and its fixtures have all ended well."""
    __tracebackhide__ = True
    yield
    if (waiting := item.stash.get(_NEW_GOLDENS, None)) and item.stash.get(_FAILED, None) is False:
        from segbench.support.files import make_folder, write_file

        for path, new in waiting.items():
            make_folder(path.parent)
            write_file(path, new.read_bytes())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    session = item.stash.get(_SESSION, None)
    if session and report.when != "teardown" and (report.failed or (report.passed and report.when == "call")):
        item.stash[_FAILED] = report.failed or item.stash.get(_FAILED, False)  # as a subtest may have
        if report.failed:
            report.sections.append(("segbench", save_evidence(item, session, report.longreprtext)))
    return report
