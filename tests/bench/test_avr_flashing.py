"""Building the firmware, and uploading it to stand-ins for avrdude and for the bootloader."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import reduce
from operator import xor

import pytest

from segbench_fixtures.errors import BenchError
from segbench_fixtures.serial_fixture import flashing
from segbench_fixtures.serial_fixture.compiling import built
from segbench_fixtures.virtual.simavr import library, missing_tools
from tests.bench.avr_rig import needs_simavr
from tests.outside import needs_program

posix_only = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are scripts")


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a program of that name, and no other, on the PATH. It notes its arguments."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def install(name, code=""):
        log = tmp_path / f"{name}.json"
        noting = f"import json, sys, time\njson.dump(sys.argv[1:], open({str(log)!r}, 'w'))"
        (folder / name).write_text(f"#!{sys.executable}\n{noting}\n{code}\n")
        (folder / name).chmod(0o755)
        return lambda: json.loads(log.read_text())

    return install


@needs_simavr
def test_the_image_is_intel_hex_that_leaves_the_bootloader_alone():
    records = [bytes.fromhex(line[1:]) for line in library.firmware_image().read_text().split()]
    assert all(sum(record) % 256 == 0 for record in records)
    assert [record[3] for record in records] == [0] * (len(records) - 1) + [1]  # so all is in the first 64 KB


@needs_simavr
@pytest.mark.parametrize(
    "command",
    [
        ["avr-gcc", *flashing.FLAGS, *flashing.SOURCES.glob("*.c")],
        ["cc", *library.FLAGS, library.BRIDGE, "-lsimavr"],
    ],
    ids=["firmware", "bridge"],
)
def test_the_source_compiles_with_no_warning(command, tmp_path):
    result = subprocess.run([*command, "-o", tmp_path / "out"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@needs_simavr
def test_an_image_is_built_once(monkeypatch):
    image = library.firmware_image()
    monkeypatch.setenv("PATH", "")
    assert flashing.build_image(image.parent) == image


def test_a_change_of_source_or_flags_is_built_anew_and_a_failure_leaves_nothing(tmp_path):
    source, folder, made = tmp_path / "a.c", tmp_path / "new folder", []

    def make(path):
        made.append(path.write_text("half"))
        if source.read_text() == "bad":
            raise BenchError("no")

    for text, flag in [("a", "-O1"), ("a", "-O1"), ("b", "-O1"), ("b", "-O2")]:
        source.write_text(text)
        built(folder / "a.hex", [source], [flag], make)
    assert len(made) == 3
    source.write_text("bad")
    with pytest.raises(BenchError):
        built(folder / "a.hex", [source], [], make)
    assert len(list(folder.iterdir())) == 3


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BenchError, match=r"cannot build in .*file.*choose another folder"):
        flashing.build_image(tmp_path / "file" / "below")


def test_missing_tools_are_named(stand_in, tmp_path):
    with pytest.raises(BenchError, match=r"avr-gcc is not on the PATH.*apt install gcc-avr avr-libc"):
        flashing.build_image(tmp_path)
    assert "needs avr-gcc" in missing_tools()


@posix_only
def test_a_missing_library_is_named(stand_in):
    stand_in("avr-gcc")
    stand_in("cc", "sys.exit('simavr/sim_avr.h: No such file')")
    assert "apt install" in missing_tools()
    assert "needs cc and libsimavr" in missing_tools()


@posix_only
def test_the_compilers_complaint_is_passed_on(stand_in, tmp_path):
    stand_in("avr-objcopy")
    stand_in("avr-gcc", "sys.exit('avr/io.h: No such file')")
    with pytest.raises(BenchError, match=r"(?s)avr-gcc failed.*avr-libc.*avr/io.h: No such file"):
        flashing.build_image(tmp_path)


@posix_only
def test_upload(stand_in, tmp_path):
    arguments, image = stand_in("avrdude"), tmp_path / "my files" / "a.hex"
    flashing.upload(image, "COM5")
    assert arguments() == [
        *["-p", "atmega2560", "-c", "wiring", "-P", "COM5", "-b", "115200", "-D", "-q", "-U"],
        f"flash:w:{image}:i",
    ]


@posix_only
def test_a_failed_upload_says_what_avrdude_said(stand_in, tmp_path):
    stand_in("avrdude", "print('timeout\\n' * 50); sys.exit('unable to open COM5')")
    with pytest.raises(BenchError) as caught:
        flashing.upload(tmp_path / "a.hex", "COM5")
    first, *quoted = str(caught.value).splitlines()
    assert "check that COM5 is an Arduino Mega 2560" in first
    assert sorted(quoted) == ["  timeout", "  unable to open COM5"]


@posix_only
def test_an_upload_that_hangs_is_stopped(stand_in, tmp_path, monkeypatch):
    stand_in("avrdude", "time.sleep(60)")
    monkeypatch.setattr(flashing, "_LONGEST_UPLOAD", 0.2)
    with pytest.raises(BenchError, match=r"avrdude had not finished after 0\.2 s"):
        flashing.upload(tmp_path / "a.hex", "COM5")


def test_there_is_no_upload_over_a_network(stand_in, cli):
    outcome = cli("bench", "flash", "socket://127.0.0.1:7000")
    assert (outcome.status, "flash the fixture where it is plugged in" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("bench flash -o fixture.hex", "apt install gcc-avr avr-libc"),
        ("bench flash absent", "apt install avrdude"),
        ("bench check --bench simavr", "libsimavr-dev"),
    ],
)
def test_a_command_says_what_to_install(stand_in, cli, tmp_path, monkeypatch, command, remedy):
    monkeypatch.chdir(tmp_path)
    outcome = cli(*command.split())
    assert (outcome.status, remedy in outcome.err) == (3, True), outcome.err


def serve_as_bootloader(terminal, flash):
    """Speaks as much of STK500 version 2 as avrdude needs. Like the Mega's, it cannot erase the chip."""
    signature, address = b"\x1e\x98\x01", 0
    with open(terminal, "rb", closefd=False) as port, suppress(OSError):
        while header := port.read(5):
            command, *body, _ = port.read(int.from_bytes(header[2:4]) + 1)
            size, answer = int.from_bytes(body[:2]), b"\0"
            match command:
                case 0x01:  # sign on
                    answer += b"\x08AVRISP_2"
                case 0x03:  # get a parameter
                    answer += b"\x02"
                case 0x06:  # load an address, in words
                    address = int.from_bytes(body[1:]) * 2
                case 0x12:  # erase the chip
                    answer = b"\xc0"
                case 0x13:  # write flash
                    flash[address : address + size] = body[9:]
                    address += size
                case 0x14:  # read flash
                    answer += flash[address : address + size] + b"\0"
                    address += size
                case 0x1B:  # read the signature
                    answer += bytes([signature[body[3]], 0])
                case 0x1D:  # the same, as an SPI instruction
                    answer += bytes([0, body[3], 0, signature[body[5] % 3], 0])
            message = header[:2] + (len(answer) + 1).to_bytes(2) + bytes([0x0E, command]) + answer
            os.write(terminal, message + bytes([reduce(xor, message)]))


@posix_only
@needs_simavr
@needs_program("avrdude")
def test_avrdude_itself_puts_the_image_into_a_stand_in_for_the_bootloader():
    image, flash = library.firmware_image(), bytearray(b"\xff" * 0x40000)
    ours, theirs = os.openpty()
    bootloader = threading.Thread(target=serve_as_bootloader, args=[ours, flash], daemon=True)
    bootloader.start()
    try:
        flashing.upload(image, os.ttyname(theirs))
    finally:
        os.close(theirs)
        bootloader.join()
        os.close(ours)
    code = b"".join(bytes.fromhex(line[9:-2]) for line in image.read_text().split())
    assert flash == code.ljust(len(flash), b"\xff")
