"""Standard input, and what becomes of the units when it ends."""

import codecs
import io
import json
import os
import sys
from dataclasses import replace

import pytest

from segbench.jobs.lot import screening
from segbench.jobs.lot.queue import Console
from segbench.jobs.lot.station import Station
from tests.harness.jobs.lot.records import PASSED


@pytest.fixture
def screened(monkeypatch):
    """The units that reach the bench, each of which passes there at once."""
    serials = []
    monkeypatch.setattr(Station, "screen", lambda _, serial, ask: serials.append(serial) or PASSED)
    return serials


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeffÄ1\r\nÄ2\r\n".encode(),
        "Ä1\r\nÄ2\r\n".encode("utf-16"),
        "Ä1\rÄ2".encode("cp1252"),
        "\ufeffÄ1\nÄ2\n",
        "\nÄ1\n\nÄ2\n",
        "Barcode\nÄ1\nÄ2\n",
    ],
)
@pytest.mark.parametrize("option", [(), ("--unattended",)])
def test_a_list_in_a_pipe(screen, screened, typed, option):
    assert (screen(*option, typed=typed).status, screened) == (0, ["Ä1", "Ä2"])


def test_a_table_in_a_pipe(screen, screened):
    assert (screen("--unattended", typed=b"box;serial\n1;U1\n1;U2").status, screened) == (0, ["U1", "U2"])


@pytest.mark.parametrize(
    ("typed", "option"),
    [
        (b"U1\nU\x072\nU3\n", ()),
        (b"U1\nU\x072\nU3\n", ("--unattended",)),
        (b"Units\nU1\n", ("--unattended",)),
        (b'serial,note\nU1,"5 mm\nU2,\n', ("--unattended",)),
    ],
)
def test_a_bad_line_in_a_pipe_is_bad_input(screen, screened, typed, option):
    outcome = screen(*option, typed=typed)
    assert (outcome.status, "standard input" in outcome.err, set(screened) - {"U1"}) == (2, True, set())


@pytest.mark.parametrize("typed", ["", "\n", "serial\n"])
def test_no_unit_is_no_pass(screen, typed):
    outcome = screen("--unattended", "--json", typed=typed)
    assert (outcome.status, json.loads(outcome.out)) == (3, {"verdict": "inconclusive", "units": []})


@pytest.mark.parametrize("argument", ["june.csv", "U1,U2", "U1,", "Serial"])
def test_an_argument_that_is_no_serial_number_is_refused(screen, screened, argument):
    assert (screen(argument).status, screened) == (2, [])


def test_answers_that_no_question_took_are_not_units(screen, screened):
    assert (screen(typed="U1\ny\nyes\nU2\n").status, screened) == (0, ["U1", "U2"])


@pytest.mark.parametrize(("encoding", "end"), [("utf-16", "\r\n"), ("utf-8", "\n"), ("cp1252", "\r")])
def test_a_handler_is_served_before_it_sends_the_next(monkeypatch, encoding, end):
    reading, writing = os.pipe()
    with os.fdopen(reading) as pipe, os.fdopen(writing, "wb", buffering=0) as handler:
        monkeypatch.setattr(sys, "stdin", pipe)
        serials = Console().serials(unattended=True)
        encode = codecs.getincrementalencoder(encoding)().encode
        for serial in ("PROTO1", "Ü2", "Ü3"):
            handler.write(encode(serial + end))
            assert next(serials) == serial


def test_at_a_terminal_a_slip_is_asked_again_and_an_empty_line_stops(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdin", Terminal("U\x071\nU1\n\nU2\n"))
    assert list(Console().serials(unattended=False)) == ["U1"]


def test_questions_that_no_one_answers_give_no_verdict(screen):
    outcome = screen("U1", "U2", "--json", typed="yes\n")
    first, second = json.loads(outcome.out)["units"]
    assert (outcome.status, "--unattended skips" in first["cause"]) == (3, True)
    assert second == {"serial": "U2", "verdict": "inconclusive", "cause": "the input ended before its turn"}


def test_a_unit_that_no_one_seats_has_no_verdict(screen, screened, tmp_path):
    (tmp_path / "lab.toml").write_text("[fixture]\nport = 'absent'")
    outcome = screen("U1", "U2", typed="u1\nU5\n", bench=tmp_path / "lab.toml")
    assert (outcome.status, screened, "U2: NO VERDICT" in outcome.out) == (3, ["U1"], True)
    assert "the next unit is U2, not 'U5'" in outcome.err


def test_fewer_hands_than_were_promised_are_no_pass(screen, monkeypatch):
    play = screening.soak_unit
    monkeypatch.setattr(
        screening, "soak_unit", lambda session, limits, device: play(session, replace(limits, hands=1))
    )
    outcome = screen("U1", "--unattended")
    assert (outcome.status, "only 1 of 3 hands" in outcome.out) == (3, True)
