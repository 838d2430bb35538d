"""A PC whose equipment each test chooses. Nothing here can reach a real port or a network."""

import io
import os
import socket
import sys
import tomllib
from types import SimpleNamespace

import pytest
import pyvisa
from pyvisa_py import tcpip
from serial.tools.list_ports_common import ListPortInfo

from segbench.bench.plan import plan_parts
from segbench.bench.settings import load_bench
from segbench.device.device import load_device
from segbench.drivers import registry
from segbench.jobs.bench_init import analyzers, ports, visa
from segbench_fixtures import serial_port
from tests.outside import needs_unix

_OURS = [each for each in registry.registered() if each.package == "segbench"]
OURS = [each for each in _OURS if not each.entry.extras]
OF_THE_CAMERA = [each for each in _OURS if each.entry.extras == ["camera"]]
STAND_IN = """#!/bin/sh
echo "$*" >> "{folder}/calls"
echo "demo - Demo device with 2 channels: D0 D1"
[ "$1" = --driver=greatfet ] && echo "Driver greatfet not found." >&2
[ "$1" = --driver=fx2lafw ] && . "{folder}/fx2lafw"
"""


class Pc:
    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch = folder, monkeypatch
        self.ports, self.searches, self.drivers = [], [], list(OURS)

    def plug_in(self, device, serial_number=None, location=None, description="USB Serial"):
        port = ListPortInfo(device, skip_link_detection=True)
        port.vid, port.serial_number, port.location = 0x1A86, serial_number, location
        port.description = description
        self.ports.append(port)

    def has_sigrok(self, *lines, then=""):
        """Gives the file that lists its calls."""
        if sys.platform == "win32":
            pytest.skip(needs_unix.kwargs["reason"])  # the stand-in is a shell script
        (self.folder / "sigrok-cli").write_text(STAND_IN.format(folder=self.folder))
        (self.folder / "sigrok-cli").chmod(0o755)
        (self.folder / "fx2lafw").write_text("".join(f"echo '{line}'\n" for line in lines) + then)
        return self.folder / "calls"

    def search_finds(self, *addresses):
        self._monkeypatch.setattr(
            pyvisa.ResourceManager, "list_resources", lambda *_: self.searches.append("all") or addresses
        )


@pytest.fixture(autouse=True)
def pc(tmp_path, monkeypatch):
    pc = Pc(tmp_path / "pc", monkeypatch)
    pc.folder.mkdir()
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("PATH", str(pc.folder))
    monkeypatch.setattr(ports, "_LINKS", pc.folder)
    monkeypatch.setattr(visa, "_SECONDS", 0.5)
    monkeypatch.setattr(analyzers, "_SECONDS", 600)
    for module in (ports, serial_port):
        monkeypatch.setattr(module, "comports", lambda: pc.ports)
    monkeypatch.setattr(registry, "registered", lambda: pc.drivers)
    pc.search_finds()
    for kind in vars(tcpip).values():
        if isinstance(kind, type) and kind.__module__ == tcpip.__name__ and "list_resources" in vars(kind):
            monkeypatch.setattr(kind, "list_resources", lambda kind=kind: pc.searches.append(kind) or [])
    return pc


@pytest.fixture
def sockets(monkeypatch):
    """Refuses to make a socket or look up a name, and lists each attempt."""
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("no network in this test")

    monkeypatch.setattr(socket.socket, "__init__", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    return attempts


@pytest.fixture
def init(cli, monkeypatch):
    """Answers the questions, with | between the answers. They must all be used, and the file must load."""

    def run(answers, *options, device="ht113ra", file="lab.toml"):
        typed = answers.replace("|", "\n").encode(errors="surrogateescape") + b"\n"
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
        done = cli("bench", "init", device, *options)
        assert (done.status, sys.stdin.read()) == (0, ""), done.err
        assert [name for name in os.listdir() if name.startswith(".")] == []  # noqa: PTH208
        bench = load_bench(file)
        plan = plan_parts(bench, bench.context(load_device(device)))
        text = bench.source.path.read_text("utf-8")
        return SimpleNamespace(
            text=text,
            tables=tomllib.loads(text),
            parts=[(each.name, *each.parts) for each in plan.choices],
            asked=" ".join(done.err.split()),
            advice=" ".join(done.out.split()),
        )

    return run
