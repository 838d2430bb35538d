"""The stored form of `ht1130.Snapshot`. v1/snapshot.json is of the chip below, which must not change."""

import json
import pickle
from pathlib import Path

import pytest

from ht1130 import Chip, Snapshot, SoundOptions
from ht1130.snapshot import digest

SAMPLE = (Path(__file__).parent / "v1" / "snapshot.json").read_text()
ROM = bytes.fromhex(
    "e00a 3e3e"  # 000  JMP 00A
    "14 2f 3e3e"  # 004  INC R2; RETI: counts the timer's wraps
    "16 2f"  # 008  INC R3; RETI: counts the crystal's ticks
    "73 34 38 2c"  # 00A  work bank 1, the LCD, the timer and interrupts on
    "49 4501"  # 00E  SOUND LOOP; SOUND 1
    "f015 e011"  # 011  CALL 015, for ever
    "5500 0c 33 5008 05 2e"  # 015  INC [05]; IN A,PS; MOV [80],A; RET
).ljust(16384, b"\x3e")
# Channel 1 has the counts 2, 3, 4 and 5, eight times over. A note lasts 16 * 8 * 3 = 384 clocks.
SOUND = SoundOptions((bytes(32) + bytes([1, 3, 7, 15]) * 8).ljust(640, b"\0"), 8, (3,) * 16)
OPTIONS = {"model": "htg12n0", "timer_divider": 16, "wake": {"PS": 1}, "rtc_period": 3000, "sound": SOUND}


def sample_chip(rom=ROM, **changes):
    return Chip(rom, **OPTIONS | changes)


def seen(chip):
    return chip.clock, chip.pc, chip.timer, chip.r[2:4], chip.ram[0x85], chip.display[0], chip.tone_period


def test_the_version_1_sample_runs_on_from_the_middle_of_a_tune():
    chip = sample_chip()
    chip.restore(Snapshot.from_json(SAMPLE))
    assert seen(chip) == (10224, 24, 126, [2, 3], 4, 10, 16.0)
    chip.run_until(40_000)
    assert seen(chip) == (40004, 17, 195, [9, 13], 13, 10, 8.0)
    assert (chip.get_port("PS"), chip.get_port("PC")) == (0b1010, 3)


def test_a_pickle_holds_the_stored_form_and_names_only_what_is_public():
    snapshot = Snapshot.from_json(SAMPLE)
    pickled = pickle.dumps(snapshot, protocol=0)
    assert b"cht1130\nSnapshot\n" in pickled
    assert b"from_json" in pickled
    assert pickle.loads(pickled) == snapshot


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.replace("\n", "\r\n"),
        "\ufeff" + SAMPLE,
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        json.dumps(json.loads(SAMPLE), sort_keys=True, indent="\t"),
    ],
    ids=["CRLF", "BOM", "BOM in bytes", "UTF-16", "reformatted"],
)
def test_how_it_was_saved_does_not_matter(saved):
    assert Snapshot.from_json(saved) == Snapshot.from_json(SAMPLE)


def with_state(**changes):
    """The sample, changed, with a checksum to match."""
    content = json.loads(SAMPLE)
    del content["sha256"]
    content["state"] |= changes
    return json.dumps(content | {"sha256": digest(content)})


BAD_TEXTS = {
    "version 2, but this segbench reads up to 1; upgrade": SAMPLE.replace('"version": 1', '"version": 2'),
    "its version must be": SAMPLE.replace('"version": 1', '"version": true'),
    "damaged: its checksum": SAMPLE.replace('"timer_on": 1', '"timer_on": 0'),
    "damaged, or is not JSON: Unterminated": SAMPLE[: SAMPLE.index('"ram"') + 20],
    "damaged, or is not JSON: .*decode": b"\xff\xff\xff\xff",
    "damaged, or is not JSON: maximum recursion": "[" * 99_000,
    "not a snapshot: its format": '{"format": "segbench-trace", "version": 1}',
    "not a snapshot: it is over 100,000": SAMPLE + " " * 100_000,
    "damaged: pc must be from 0 to 16383": with_state(pc=16384),
    "damaged: r4 must be": with_state(r4=None),
    "damaged: notes_begun must be from 0 to 32": with_state(notes_begun=33),
    "damaged: prescaler_clocks must be": with_state(prescaler_clocks=10**9),
    "damaged: ram must be 384 hex digits": with_state(ram="0" * 256),
}


@pytest.mark.parametrize("cause", BAD_TEXTS)
def test_a_bad_file_is_refused(cause):
    with pytest.raises(ValueError, match=cause):
        Snapshot.from_json(BAD_TEXTS[cause])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rom": bytes(4096), "model": "ht1130", "rtc_period": None}, "model htg12n0, not ht1130"),
        ({"rom": ROM[:-1] + b"\0"}, "another ROM"),
        ({"timer_divider": 32}, "timer_divider 16, not 32"),
        ({"rtc_period": 3001}, "rtc_period 3000, not 3001"),
        ({"wake": None}, "wake {'PS': 1}, not {}"),
        ({"sound": None}, "other sound options"),
    ],
)
def test_another_chip_refuses_it_and_is_left_as_it_was(changes, cause):
    chip = sample_chip(**changes)
    before = chip.snapshot()
    with pytest.raises(ValueError, match=cause):
        chip.restore(Snapshot.from_json(SAMPLE))
    assert chip.snapshot() == before
