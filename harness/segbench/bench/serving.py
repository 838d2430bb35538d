"""Serves a virtual bench to other programs, and tells them how to reach it."""

import json
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from segbench.bench.bench import bench_errors
from segbench.bench.settings import load_bench
from segbench.bench.virtual_setup import client_settings, start_virtual_bench
from segbench.device import Device
from segbench.emulation.target import EmulatorOptions
from segbench.errors import InputError
from segbench.files import check_outputs, write_file


def serve_until_interrupted(
    name: str,
    device: Device,
    options: EmulatorOptions,
    host: str,
    port: int,
    free_running: bool,
    output: Path | None,
) -> None:
    file = load_bench(name)
    if file.settings.virtual is None:
        raise InputError("only a bench with a [virtual] table can be served", file.source.path)
    check_outputs([output], [file.source.path, options.rom])
    if free_running:
        file = file.with_virtual(free_running=True)
    with bench_errors(), closing(start_virtual_bench(file, device, options, host, port)) as bench:
        settings = client_settings(file.settings, bench).model_dump(exclude_defaults=True)
        text = "# A virtual bench, for as long as `segbench bench serve` runs.\nversion = 1\n"
        text += "".join(_table(table, values) for table, values in settings.items())
        if output:
            write_file(output, text)
        print(f"Serving at {bench.url}; use --bench {output}" if output else text, flush=True)
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(1)  # which Ctrl-C interrupts on Windows too


def _table(name: str, values: dict[str, Any]) -> str:
    return f"\n[{name}]\n" + "".join(f"{key} = {_value(value)}\n" for key, value in values.items())


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {_value(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
