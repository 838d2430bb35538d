"""Plays effects and real dumps to the microphone's decoder, in simulated rooms from quiet to loud.

Run it from the checkout: python -m tests.campaigns.microphone_hearing [--trials N] [--seed N] [--aac]
Each trial has another piezo, room and clock, and plays each effect of a game once, after a key's click.
One in four breaks into the effect before. The dumps need SEGBENCH_PEER.
"""

import argparse
import re
import sys
from collections import Counter
from itertools import pairwise
from random import Random

from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.observe.sound.by_ear import CLEAR
from segbench.observe.sound.listener import heard_in
from segbench.observe.sound.sound_map import same_pitch
from segbench.trace.events import Tone
from segbench_fixtures.virtual.room import ROOMS
from segbench_fixtures.waveforms.signals import ToneChange
from tests.campaigns.noise_hearing import DEVICES
from tests.listening import heard_through, played
from tests.outside import DUMPS, PEER

_DUMP_SECONDS = 30
_BLUR = 0.03


def _recital(sounds, random):
    """The notes, and the start, name and end of each effect."""
    clock, t, notes, effects = random.uniform(0.8, 1.2), 1.0, [], []
    for name in random.sample(list(sounds), len(sounds)):
        whole = played(sounds[name], t, clock)
        end = whole[-1].t
        is_cut = random.random() < 0.25 and end - t > 0.15 and len(effects) < len(sounds) - 1
        end = random.uniform(t + 0.1, end) if is_cut else end
        notes += [note for note in whole if note.t < end or not is_cut]
        effects.append((t, name, end))
        t = end if is_cut else end + random.uniform(0.3, 0.9)
    return notes, effects


def count_effects(device, room, trial, aac=False):
    sounds, found = load_device(device).sounds, Counter()
    notes, effects = _recital(sounds, Random(f"{device} {trial}"))
    clicks = [t - 0.05 for (_, _, before), (t, _, _) in pairwise(effects) if t > before]
    tones = heard_through(notes, notes[-1].t + 1, room, trial, clicks, aac)
    named = [each for each in heard_in(tones, sounds) if not each.is_doubtful]
    for start, name, end in effects:
        if any(start - _BLUR < each.t < end and each.name == name for each in named):
            found["named"] += 1
        else:
            found["taken for silence" if _is_silent(tones, start, end) else "unclear"] += 1
    found["misnamed"] = sum(
        not any(start - _BLUR < each.t < end and each.name == name for start, name, end in effects)
        for each in named
    )
    return found


def _during(tones, start, end):
    return [tone for tone, after in pairwise(tones) if tone.t < end and after.t > start]


def _is_silent(tones, start, end):
    return not any(tone.tone or tone.unclear for tone in _during(tones, start, end))


def count_notes(notes, seconds, room, trial, aac=False):
    """Only notes that are long enough to be trusted count, on either side."""
    tones, found = heard_through(notes, seconds, room, trial, (), aac), Counter()
    truth = [Tone(*note) for note in (*notes, ToneChange(seconds, 0))]

    def has(others, tone, end):
        near = _during(others, tone.t - _BLUR, end + _BLUR)
        return any(each.noise == tone.noise and same_pitch(each.tone, tone.tone) for each in near)

    for tone, after in pairwise(truth):
        if tone.tone and after.t - tone.t >= CLEAR:
            is_lost = _is_silent(tones, tone.t, after.t)
            found[
                "right" if has(tones, tone, after.t) else "taken for silence" if is_lost else "unclear"
            ] += 1
    for tone, after in pairwise(tones):
        if tone.tone and after.t - tone.t >= CLEAR and not has(truth, tone, after.t):
            is_the_units = any(each.tone for each in _during(truth, tone.t, after.t))
            found["given as noise" if tone.noise and is_the_units else "wrong"] += 1
    return found


def _dumps(seed):
    """The notes of each, under random keys."""
    return [_notes_of(PEER / "assets" / f"{name}.brick", seed) for name in DUMPS] if PEER else []


def _notes_of(brick, seed):
    device, random, events = load_device(brick), Random(seed), []
    with Session.opened(device, EmulatorOptions(seed=seed), None) as session:
        session.listen(events.append)
        keys = [key for key in device.keys if not re.search("(?i)reset|off|mute|sound", key)]
        while session.time < _DUMP_SECONDS:
            session.press(random.choice(keys))
            session.wait(random.uniform(0.1, 1))
    return [ToneChange(e.t, e.tone, e.noise) for e in events if type(e) is Tone and e.t < _DUMP_SECONDS]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10, help="for each game and room")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--aac", action="store_true", help="pass the sound through AAC, as a film's is")
    arguments = parser.parse_args()
    trials, errors = range(1000 * arguments.seed, 1000 * arguments.seed + arguments.trials), 0
    dumps = _dumps(arguments.seed)
    for room in ROOMS:
        found = sum(
            (count_effects(each, room, n, arguments.aac) for each in DEVICES for n in trials), Counter()
        )
        print(f"{room}, effects of the four games:", _told(found, "named", "misnamed"), flush=True)
        errors += found["misnamed"] + found["taken for silence"]
        if dumps:
            counts = (
                count_notes(each, _DUMP_SECONDS, room, trials[0] + n, arguments.aac)
                for n, each in enumerate(dumps)
            )
            found = sum(counts, Counter())
            print(
                f"{room}, notes of {len(dumps)} dumps:",
                _told(found, "right", "given as noise", "wrong"),
                flush=True,
            )
            errors += found["wrong"] + found["taken for silence"]
    return int(errors > 0)


def _told(found, good, *others):
    return ", ".join(f"{found[name]:,} {name}" for name in (good, "unclear", *others, "taken for silence"))


if __name__ == "__main__":
    sys.exit(main())
