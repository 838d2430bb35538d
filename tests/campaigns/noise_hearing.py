"""Plays each built-in effect of noise to the fixture's firmware and to the capture decoder, many times over.

Run it from the checkout: python -m tests.campaigns.noise_hearing [--trials N] [--seed N]
Each trial has other noise, and a clock within 20%. Alone, half break into a tone, and a third run into one.
In a medley, the effect comes between two others of its device, and any of the three may be cut short.
Then a unit plays each effect with one note wrong, until that is found.
"""

import math
import sys
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from segbench.device.device import load_device
from segbench.diff.compare import compare
from segbench.observe.sound.listener import Listener
from segbench.observe.sound.sound_map import Effect, same_pitch
from segbench.trace.events import End, Picture, Tone
from segbench.trace.trace_file import Trace
from segbench_fixtures.tones import ToneDecoder
from segbench_fixtures.waveforms.signals import Buzzer, ToneChange
from tests.campaigns.worker_options import parser_with_workers, workers_of
from tests.fixtures.serial_fixture import avr_rig

DEVICES = ("ht113ra", "poker-3in1", "las-vegas", "three-card-poker")
_RATE = 1_000_000
_AFTERWARDS = 0.15
_SHORTEST_TONE = 0.035  # less of a low tone has too few edges to have a pitch
_MAX_WRONG = {"alone": 0, "in a medley": 1 / 2000}
_MAX_HEARINGS = 12


def by_the_fixture(notes):
    rig = avr_rig.Rig()
    start = rig.play(notes, varied_noise=True)
    rig.wait(notes[-1].t + _AFTERWARDS)
    rig.mega.close()
    return [Tone.from_edges(tone.t - start, tone.tone, tone.noise) for tone in avr_rig.tones(rig)]


def by_the_capture_decoder(notes):
    end = notes[-1].t + _AFTERWARDS
    steps = list(Buzzer("", notes, varied_noise=True).steps(0, end, _RATE))
    samples, levels = (np.concatenate(each) for each in zip(*steps, strict=True))
    edges = samples[np.diff(levels[:, 0].astype(int), prepend=0) != 0] / _RATE
    return [Tone.from_edges(*note) for note in ToneDecoder(_RATE).feed(edges.tolist(), end, last=True)]


def _performance(effect, name, random, tone_before, tone_after, clock=None):
    clock, t, notes = clock or random.uniform(0.8, 1.2), random.uniform(0.01, 0.08), []
    tone = [(1066, random.uniform(0.05, 0.15), False)]
    noise = [(hz, seconds, hz > 0) for hz, seconds in effect.notes]
    for hz, seconds, is_noise in tone * tone_before + noise + tone * tone_after:
        notes.append(ToneChange(t, hz * clock, is_noise))
        t += seconds / clock
    starts = [(notes[0].t, None)] * tone_before + [(notes[tone_before].t, name)]
    starts += [(notes[-1].t, None)] * tone_after
    return [*notes, ToneChange(t, 0)], starts


def _medley(sounds, name, random):
    """The effect between two others of the device. Each may be cut short, run into the next or pause."""
    clock, t, notes, starts = random.uniform(0.8, 1.2), random.uniform(0.01, 0.08), [], []
    for place, each in enumerate([random.choice(list(sounds)), name, random.choice(list(sounds))]):
        effect = sounds[each]
        starts.append((t, each))
        is_cut = place != 1 or random.random() < 0.3
        left = random.uniform(0.04, 0.3) if is_cut else math.inf
        for hz, seconds in effect.notes:
            if left > (0 if effect.noise else min(seconds, _SHORTEST_TONE)):
                notes.append(ToneChange(t, hz * clock, effect.noise and hz > 0))
                t, left = t + min(left, seconds) / clock, left - seconds
            else:
                break
        if place == 2 or random.random() < 0.4:
            notes.append(ToneChange(t, 0))
            t += random.uniform(0.01, 0.12)
    changes = [note for before, note in pairwise([ToneChange(0, 0), *notes]) if note[1:] != before[1:]]
    return changes, starts


def _trace(tones, end):
    return Trace(Path("buzzer"), {}, [Picture(0, "0"), *tones, End(end)])


def _listened_to(sounds, tones):
    heard = []
    listener = Listener(sounds, heard.append)
    for tone in tones:
        listener.hear(tone)
    listener.pass_time(math.inf)
    return heard


def _misnamed(heard, starts):
    """A hearing that is trusted, and fits nothing that began at about that time. None is a plain tone."""
    return any(
        not any(-0.06 < each.t - t < 0.16 and name in each.could_be for t, name in starts)
        and not any(abs(each.t - t) < 0.04 and name is None for t, name in starts)
        for each in heard
        if not each.is_doubtful
    )


def mistakes(hear, device, name, trials, seed=0, setting="alone"):
    """How often a note is misheard, a hearing is doubted or wrongly trusted, and `diff` differs."""
    sounds, random, found = load_device(device).sounds, Random(f"{device} {name} {seed}"), Counter()
    for trial in range(trials):
        if setting == "alone":
            notes, starts = _performance(sounds[name], name, random, trial % 2, trial % 3 == 0)
        else:
            notes, starts = _medley(sounds, name, random)
        played = [Tone(*note) for note in notes]
        if _misnamed(_listened_to(sounds, played), starts):  # its very notes are ambiguous
            continue
        tones, end = hear(notes), notes[-1].t + _AFTERWARDS
        heard = _listened_to(sounds, tones)
        is_doubted = any(each.is_doubtful for each in heard)
        found["trials"] += 1
        found["misheard"] += len(tones) != len(notes) or any(
            tone.noise != note.noise or not same_pitch(tone.tone, note.hz)
            for tone, note in zip(tones, notes, strict=True)
        )
        found["doubted"] += is_doubted
        found["misnamed"] += _misnamed(heard, starts)
        found["miscounted"] += not is_doubted and len(heard) != len(starts)
        found["differs"] += bool(compare(_trace(played, end), _trace(tones, end), 1.0).difference)
    return found


def wrong_notes(hear, device, name, trials, seed=0):
    """How many hearings it takes to find a note that is always 6% to 40% off; None if it is not found."""
    sounds, random, found = load_device(device).sounds, Random(f"{device} {name} {seed} wrong"), Counter()
    for _ in range(trials):
        notes = list(sounds[name].notes)
        place = random.choice([place for place, note in enumerate(notes) if note.hz])
        factor = random.uniform(1.06, 1.4) ** random.choice((1, -1))
        notes[place] = notes[place]._replace(hz=notes[place].hz * factor)
        clock, heard, needed = random.uniform(0.8, 1.2), [], None
        listener = Listener(sounds, heard.append)
        for hearing in range(_MAX_HEARINGS):
            played, _ = _performance(Effect(notes), name, random, False, False, clock)
            for tone in hear(played):
                listener.hear(replace(tone, t=tone.t + 10 * hearing))
            listener.pass_time(10 * hearing + 9)
            if any(not each.is_doubtful and name not in each.could_be for each in heard):
                needed = hearing + 1
                break
        found[needed] += 1
    return found


def _run(task):
    return task[0](*task[1:])


def main():
    parser = parser_with_workers(__doc__)
    parser.add_argument("--trials", type=int, default=2000, help="of each effect alone")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    trials, seed, too_many = arguments.trials, arguments.seed, False
    effects = [
        (each, name) for each in DEVICES for name, sound in load_device(each).sounds.items() if sound.noise
    ]
    with workers_of(arguments) as workers:
        for hear in (by_the_fixture, by_the_capture_decoder):
            print(f"Heard {hear.__name__.replace('_', ' ')}")
            for setting, count in (("alone", trials), ("in a medley", trials // 4)):
                tasks = [(mistakes, hear, *effect, count, seed, setting) for effect in effects]
                found = sum(workers.map(_run, tasks), Counter())
                print(
                    f"  {setting}, of {found['trials']:,}: {found['misheard']:,} with a note misheard, "
                    f"{found['doubted']} left in doubt, {found['misnamed']} misnamed, {found['miscounted']} "
                    f"miscounted, and {found['differs']} that `diff` finds different"
                )
                too_many |= max(found["misnamed"], found["differs"]) > _MAX_WRONG[setting] * found["trials"]
            tasks = [(wrong_notes, hear, *effect, trials // 100, seed) for effect in effects]
            found = sum(workers.map(_run, tasks), Counter())
            print(
                f"  with one note always wrong, of {found.total()}: {found[1]} found at the first hearing, "
                f"and {found[None]} not in {_MAX_HEARINGS}"
            )
    return int(too_many)


if __name__ == "__main__":
    sys.exit(main())
