"""The `dut` and `golden` fixtures. pytest loads this in every run, so it imports the rest only on use."""

import hashlib
import re
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from segbench.errors import InputError, MissingCapability, NoVerdict, UnitFailure, unknown

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter

    from segbench.bench.bench import Bench
    from segbench.session import Session

_MARKER_OPTIONS = ("device", "rom", "seed", "clock_error", "strict", "random_ram")
_NO_VERDICT = 3
_SESSION = pytest.StashKey["Session"]()
_BENCH = pytest.StashKey[tuple[dict[str, Any], "Bench"]]()
_FAILED = pytest.StashKey[bool]()
_WORKERS_DROPPED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("segbench")
    group.addoption("--bench", metavar="BENCH", help="run the dut on a bench: a TOML file, virtual or simavr")
    group.addoption("--segbench-device", metavar="DEVICE", help="the device behind the dut fixture")
    group.addoption(
        "--segbench-rom", metavar="FILE", help="run this ROM image or source in place of the device's"
    )
    group.addoption("--segbench-seed", metavar="N", type=int, default=0, help="picks the emulated unit")
    group.addoption(
        "--segbench-update", action="store_true", help="record golden traces rather than check them"
    )
    group.addoption("--segbench-results", metavar="DIR", help="where failed tests leave traces and pictures")
    parser.addini("segbench_device", "the device behind the dut fixture", default="ht113ra")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"segbench({', '.join(_MARKER_OPTIONS)}): options for this test's dut")


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, object]:
    """Before pytest-xdist reads its options, since two workers must never drive one unit."""
    wants_workers = config.getoption("numprocesses", None) or config.getoption("tx", None)
    if wants_workers and _bench_is_real(config):
        config.option.numprocesses, config.option.dist, config.option.distload = 0, "no", False
        config.option.tx = []
        config.stash[_WORKERS_DROPPED] = True
    return (yield)


def pytest_terminal_summary(terminalreporter: "TerminalReporter", config: pytest.Config) -> None:
    if _WORKERS_DROPPED in config.stash:
        terminalreporter.line("segbench: this bench has one unit, so the tests ran in one process")


def pytest_unconfigure(config: pytest.Config) -> None:
    _close_bench(config)


def _bench_name(config: pytest.Config) -> str | None:
    name = config.getoption("--bench")
    return str(config.invocation_params.dir / name) if name and Path(name).suffix else name


def _bench_is_real(config: pytest.Config) -> bool:
    if name := _bench_name(config):
        from segbench.bench.settings import load_bench

        with suppress(InputError):  # which the first test reports
            return not load_bench(name).settings.virtual
    return False


def _close_bench(config: pytest.Config) -> None:
    if _BENCH in config.stash:
        bench = config.stash[_BENCH][1]
        del config.stash[_BENCH]
        try:
            bench.close()
        except NoVerdict as error:  # such as a supply that could not be switched off
            print(f"segbench: {error}", file=sys.stderr)


def _file_name(text: str) -> str:
    safe = re.sub(r"[^A-Za-z0-9_.]+", "-", text).strip("-.")[:100]
    # Cases that differ only in punctuation or letter case must not share a file, on any file system.
    return safe if safe == text.lower() else f"{safe}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def _result_path(item: pytest.Item, suffix: str) -> Path:
    chosen = item.config.getoption("--segbench-results")
    folder = (
        item.config.invocation_params.dir / chosen if chosen else item.config.rootpath / "segbench-results"
    )
    return Path(folder, _file_name(item.nodeid.replace(".py::", ".").replace("/", ".")) + suffix)


def _located(name: object, folder: Path) -> str:
    """A file's path from `folder`; a built-in device's name stays as it is."""
    path = folder / str(name)
    return str(path) if path.suffix or (path / "device.toml").is_file() else str(name)


def _dut_options(item: pytest.Item) -> dict[str, Any]:
    config = item.config
    here = config.invocation_params.dir
    options: dict[str, Any] = {
        "device": _located(config.getini("segbench_device"), config.rootpath),
        "seed": config.getoption("--segbench-seed"),
    }
    if device := config.getoption("--segbench-device"):
        options["device"] = _located(device, here)
    if rom := config.getoption("--segbench-rom"):
        options["rom"] = here / rom
    for marker in reversed(list(item.iter_markers("segbench"))):
        for name, value in (*zip(_MARKER_OPTIONS, marker.args, strict=False), *marker.kwargs.items()):
            if name not in _MARKER_OPTIONS:
                raise InputError(unknown("option of the segbench marker", name, _MARKER_OPTIONS))
            if name == "device":
                value = _located(value, item.path.parent)
            options[name] = item.path.parent / value if name == "rom" else value
    return options


def _session(config: pytest.Config, options: dict[str, Any]) -> "Session":
    """A bench stays connected from test to test, unless it fails or the options change."""
    from segbench.device import load_device
    from segbench.emulation.target import EmulatorOptions
    from segbench.session import Session

    device = load_device(options["device"])
    unit_options = EmulatorOptions(**{name: value for name, value in options.items() if name != "device"})
    if not (name := _bench_name(config)):
        return Session.emulated(device, unit_options)
    from segbench.bench.bench import Bench

    if _BENCH in config.stash and config.stash[_BENCH][0] == options:
        with suppress(NoVerdict):
            return Session.on_bench(config.stash[_BENCH][1])
    _close_bench(config)
    config.stash[_BENCH] = options, Bench.named(name, device, unit_options)
    return Session.on_bench(config.stash[_BENCH][1])


@pytest.fixture
def dut(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator["Session"]:
    """A unit whose batteries have just been put in."""
    item = request.node
    try:
        session = _session(item.config, _dut_options(item))
    except MissingCapability as error:
        pytest.skip(str(error))
    except NoVerdict as error:
        pytest.exit(f"no verdict: {error}", returncode=_NO_VERDICT)
    except InputError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    session.record_to(tmp_path_factory.mktemp("segbench") / "trace.jsonl")
    item.stash[_SESSION] = session
    with session:
        yield session
    del item.stash[_SESSION]


@pytest.fixture
def golden(request: pytest.FixtureRequest, dut: "Session") -> Iterator[Callable[..., None]]:
    """`golden()` compares the trace so far with golden/MODULE/TEST.jsonl; `golden("name")` adds a name."""
    from segbench.golden import check_golden

    item = request.node
    checked: list[str] = []

    def check(name: str = "") -> None:
        if name in checked:
            raise InputError(
                'golden was called twice with one name; give each its own, as in golden("dealt")'
            )
        checked.append(name)
        test = item.nodeid.partition("::")[2].replace("::", ".") + (f".{name}" if name else "")
        path = item.path.parent / "golden" / item.path.stem / f"{_file_name(test)}.jsonl"
        update = request.config.getoption("--segbench-update")
        check_golden(dut, path, update, _result_path(item, ".diff.png"))

    yield check
    if not checked and item.stash.get(_FAILED, None) is False:
        pytest.fail("the test asks for the golden fixture but never calls golden()", pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    yield from pytest_runtest_call(item)  # a user's fixture may drive the dut too


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    try:
        return (yield)
    except MissingCapability as error:
        if _SESSION not in item.stash:
            raise
        pytest.skip(str(error))
    except (InputError, UnitFailure, NoVerdict) as error:
        if _SESSION in item.stash:  # the test's own line is the useful part; ours are noise
            _trim_to_the_test(error)
        raise


def _trim_to_the_test(error: BaseException) -> None:
    package, traceback = str(Path(__file__).parent), error.__traceback__
    last_outside = traceback
    while traceback:
        if not traceback.tb_frame.f_code.co_filename.startswith(package):
            last_outside = traceback
        traceback = traceback.tb_next
    if last_outside:
        last_outside.tb_next = None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    session = item.stash.get(_SESSION, None)
    if session and report.when != "teardown" and (report.failed or (report.passed and report.when == "call")):
        item.stash[_FAILED] = report.failed
        if report.failed:
            report.sections.append(("segbench", _evidence(item, session, report.longreprtext)))
    return report


def _evidence(item: pytest.Item, session: "Session", failure: str) -> str:
    from segbench.field_text import describe_moment

    lines = []
    trace, picture = _result_path(item, ".jsonl"), _result_path(item, ".png")
    try:
        session.save_trace(trace)
        lines.append(f"Trace: {trace}")
        session.save_png(picture)
        lines.append(f"Glass: {picture}")
        moment = describe_moment(session.time, session.fields)
        if moment.partition("\n")[0] not in failure:
            lines.insert(0, moment)
    except InputError as error:
        lines.append(f"Not saved: {error}")
    return "\n".join(lines)
