"""Serves a virtual bench to other programs, and tells them how to reach it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import tomlkit

from segbench.bench.bench import bench_errors
from segbench.bench.settings import BenchFile, BenchSettings
from segbench.bench.virtual_setup import client_settings, start_virtual_bench
from segbench.device.device import Device
from segbench.emulation.target import EmulatorOptions
from segbench.support import formats
from segbench.support.errors import InputError


@contextmanager
def serving(
    file: BenchFile, device: Device, options: EmulatorOptions, host: str, port: int, free_running: bool
) -> Iterator[tuple[str, str]]:
    """Gives the fixture's URL, and the text of a bench file for clients."""
    if file.settings.virtual is None:
        raise InputError("only a bench with a [virtual] table can be served", file.source.path)
    if free_running:
        file = file.with_virtual(free_running=True)
    with bench_errors(), closing(start_virtual_bench(file, device, options, host, port)) as bench:
        yield bench.url, _as_toml(client_settings(file.settings, bench))


def _as_toml(settings: BenchSettings) -> str:
    tables = settings.model_dump(exclude_defaults=True, exclude={"version"})
    heading = "# A virtual bench, for as long as `segbench bench serve` runs.\n"
    return heading + tomlkit.dumps({"version": formats.BENCH.version, **tables})
