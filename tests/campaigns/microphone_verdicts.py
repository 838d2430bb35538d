"""Judges play that a microphone heard, in simulated rooms from quiet to loud, of good and of faulty units.

Run it from the checkout: python -m tests.campaigns.microphone_verdicts [--seconds N] [--seed N] [--aac]
Each good unit is validated with its sound map and without, and compared with its true tones by `diff`.
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from segbench.device.device import load_device
from segbench.diff.compare import compare
from segbench.emulation.mutants import named_faults
from segbench.spec.record import given
from segbench.validation.judging import spec_of
from segbench.validation.limits import Limits
from segbench.validation.recorded import validate_trace
from segbench_fixtures.virtual.room import ROOMS
from tests.campaigns.commands import quietly, write_rom
from tests.campaigns.noise_hearing import DEVICES
from tests.listening import by_ear, microphone_bench, random_play, with_wrong_note

_FAULTS = ("no-score-music", "void-key-silent", "losing-tunes-swapped", "mute-ignored", "no-start-music")
_FAULTY_TIME = "2min"


def _sound_checks(record):
    return sum(each.checks for each in record.clauses if each.clause.id.startswith(("sound.", "mute.")))


def _judge_good(device, play, heard):
    found = Counter()
    for each in (device, replace(device, sounds={})):
        by_pin, record = (validate_trace(each, trace, Limits()) for trace in (play, heard))
        for result in record.clauses:
            if result.verdict in ("fail", "noted"):
                found["wrong"] += 1
                print(f"  {device.name}: {result.clause.id} at {result.findings[0].t:.2f} s")
        found["wrong"] += bool(record.inconclusive and not by_pin.inconclusive)
        if each is device:
            found.update(checks=_sound_checks(record), by_pin=_sound_checks(by_pin))
    comparison = compare(play, heard)
    found.update(differs=bool(comparison.difference), doubted=bool(comparison.doubt))
    return found


def _faults_caught(device, bench_file, names, seed):
    """On a virtual bench, in a limited time."""
    clause_ids, caught = [each.id for each in spec_of(device).CLAUSES], []
    with TemporaryDirectory() as name:
        bench = Path(name, "bench.toml")
        bench.write_text(bench_file)
        for fault in named_faults(device.firmware_source(), clause_ids, names):
            rom = write_rom(Path(name), fault.program)
            limits = "--clause", fault.aimed_at, "--time", _FAULTY_TIME, "--seed", seed
            status, said = quietly("validate", device.name, "--bench", bench, "--rom", rom, *limits)
            assert status != 2, said
            if status == 1:
                caught.append(fault.name)
    return caught


def _wrong_note_caught(device, play, heard):
    by_diff = compare(play, heard).difference
    failed = given("fail", validate_trace(device, heard, Limits()))
    return ["wrong note"] * ("sound.known" in failed) + ["wrong note by diff"] * bool(by_diff)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="of play, for each game and room")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--aac", action="store_true", help="pass the sound through AAC, as a film's is")
    arguments = parser.parse_args()
    seed, aac, errors = arguments.seed, arguments.aac, 0
    devices, ht113ra = [load_device(name) for name in DEVICES], load_device("ht113ra")
    plays = [random_play(device, arguments.seconds, seed) for device in devices]
    off_key = with_wrong_note(plays[0], ht113ra.sounds, "blackjack_lost")
    by_pin = _faults_caught(ht113ra, "[virtual]", _FAULTS, seed)
    print(f"A probe catches {len(by_pin)} of {len(_FAULTS)} faults in {_FAULTY_TIME}: {', '.join(by_pin)}")
    for number, room in enumerate(ROOMS):
        seeds, found = iter(range(1000 * seed + 10 * number, sys.maxsize)), Counter()
        for device, play in zip(devices, plays, strict=True):
            found += _judge_good(device, play, by_ear(play, room, next(seeds), aac))
        print(
            f"{room}, good units: {found['wrong']} failures, notes or doubts;",
            f"{found['checks']:,} of a probe's {found['by_pin']:,} checks of sound;",
            f"by diff {found['differs']} differ, and {found['doubted']} are in doubt",
        )
        caught = _faults_caught(ht113ra, microphone_bench(room), by_pin, seed)
        caught += _wrong_note_caught(ht113ra, plays[0], by_ear(off_key, room, next(seeds), aac))
        print(f"{room}, {len(caught)} of {len(by_pin) + 2} faults caught: {', '.join(caught)}", flush=True)
        errors += found["wrong"] + found["differs"] + (room == "quiet" and len(caught) < len(by_pin) + 2)
    return int(errors > 0)


if __name__ == "__main__":
    sys.exit(main())
