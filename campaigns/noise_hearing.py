"""Plays each built-in effect of noise to the fixture's firmware and to the capture decoder, many times over.

Run it from the checkout: python -m campaigns.noise_hearing [--trials N] [--seed N]
Each trial has other noise, and a clock within 20%. Half break into a tone, and a third run into one.
"""

import sys
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np

from campaigns.spreading import parser_with_workers, workers_of
from segbench.device import load_device
from segbench.diff.compare import compare
from segbench.events import End, Picture, Tone
from segbench.listener import Listener
from segbench.sounds import same_pitch
from segbench.trace import Trace
from segbench_fixtures.tones import ToneDecoder
from segbench_fixtures.waveforms.signals import Buzzer, Note
from tests.bench import avr_rig

DEVICES = ("ht113ra", "poker-3in1", "las-vegas", "three-card-poker")
_RATE = 1_000_000
_AFTERWARDS = 0.15
_MOST_WRONG = 1 / 5000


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


def _performance(effect, random, tone_before, tone_after):
    clock, t, notes = random.uniform(0.8, 1.2), random.uniform(0.01, 0.08), []
    tone = [(1066, random.uniform(0.05, 0.15), False)]
    noise = [(hz, seconds, hz > 0) for hz, seconds in effect.notes]
    for hz, seconds, is_noise in tone * tone_before + noise + tone * tone_after:
        notes.append(Note(t, hz * clock, is_noise))
        t += seconds / clock
    return [*notes, Note(t, 0)]


def _trace(tones, end):
    return Trace(Path("buzzer"), {}, [Picture(0, "0"), *tones, End(end)])


def mistakes(hear, device, name, trials, seed=0):
    """How often a note is misheard, the effect is misnamed, and `diff` finds a difference."""
    sounds, random, found = load_device(device).sounds, Random(f"{device} {name} {seed}"), Counter()
    for trial in range(trials):
        before, after = trial % 2, trial % 3 == 0
        notes = _performance(sounds[name], random, before, after)
        tones, end, heard = hear(notes), notes[-1].t + _AFTERWARDS, []
        listener = Listener(sounds, heard.append)
        for tone in tones:
            listener.hear(tone)
        listener.pass_time(end)
        found["misheard"] += len(tones) != len(notes) or any(
            tone.noise != note.noise or not same_pitch(tone.tone, note.hz)
            for tone, note in zip(tones, notes, strict=True)
        )
        named = [(each.name, each.whole) for each in heard[before : len(heard) - after]]
        found["misnamed"] += named != [(name, True)]
        played = [Tone(*note) for note in notes]
        found["differs"] += bool(compare(_trace(played, end), _trace(tones, end), 1.0).difference)
    return found


def _mistakes_in(task):
    return mistakes(*task)


def main():
    parser = parser_with_workers(__doc__)
    parser.add_argument("--trials", type=int, default=2000, help="of each effect")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    effects = [
        (each, name) for each in DEVICES for name, sound in load_device(each).sounds.items() if sound.noise
    ]
    total, too_many = len(effects) * arguments.trials, False
    with workers_of(arguments) as workers:
        for hear in (by_the_fixture, by_the_capture_decoder):
            tasks = [(hear, device, name, arguments.trials, arguments.seed) for device, name in effects]
            found = sum(workers.map(_mistakes_in, tasks), Counter())
            print(
                f"{hear.__name__.replace('_', ' ')}, of {total:,} effects: {found['misheard']:,} with a note "
                f"misheard, {found['misnamed']} misnamed, and {found['differs']} that `diff` finds different"
            )
            too_many |= max(found["misnamed"], found["differs"]) > _MOST_WRONG * total
    return int(too_many)


if __name__ == "__main__":
    sys.exit(main())
