"""Serves a virtual bench to other programs, and tells them how to reach it."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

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
    text = "# A virtual bench, for as long as `segbench bench serve` runs.\n"
    text += f"version = {formats.BENCH.version}\n"
    tables = settings.model_dump(exclude_defaults=True, exclude={"version"})
    return text + "".join(_table(name, values) for name, values in tables.items())


def _table(name: str, values: dict[str, Any]) -> str:
    return f"\n[{name}]\n" + "".join(f"{key} = {_value(value)}\n" for key, value in values.items())


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {_value(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
