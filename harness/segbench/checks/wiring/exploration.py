"""Explores a ROM on the emulator, for keys that bring up what its glass seldom shows."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice
from random import Random

from segbench.checks.wiring.sightings import Sightings, lasting_pictures
from segbench.emulation.variants import Trial, Variants
from segbench.trace.events import Key
from segbench.trace.picture import Panel, bits, each_segment

START_SECONDS = (1.0, 1.0, 2.5, 7.0)  # before the first key; some games open with a tune, and ignore keys
_HOLD_SECONDS = 1.5
_PLAY_SECONDS = (3, 6, 12, 25, 50)
_MAX_LEAD_SECONDS = 50
_MAX_HELD_TOGETHER, _MAX_HOLDINGS = 3, 200
_NEARLY_ALL = 0.9


class Exploration:
    """Random play, which goes on most often from where something rare was shown."""

    def __init__(self, variants: Variants, panel: Panel, keys: Sequence[str], press_seconds: float) -> None:
        self._variants, self._panel, self._keys, self._press = variants, panel, keys, press_seconds
        self._random, self._seconds = Random(0), 0.0
        self._times_shown: Counter[int] = Counter()
        self._leads: dict[int, Trial] = {}  # by feature: the shortest that showed it
        self._glass_tests: list[Trial] = []
        self.played: list[tuple[Trial, Sightings]] = []
        self._play(Trial((), _MAX_LEAD_SECONDS / 2))
        # Makers often leave a test of the glass on keys that are down as the batteries go in.
        together = (held for count in range(_MAX_HELD_TOGETHER) for held in combinations(keys, count + 1))
        for held in islice(together, _MAX_HOLDINGS):
            changes = [Key(t, key, not t) for t in (0.0, _HOLD_SECONDS) for key in held]
            self._play(Trial(tuple(changes), 2 * _HOLD_SECONDS))

    @property
    def leads(self) -> list[Trial]:
        """Each ends just after it has shown something that nothing shorter did. The shortest come first."""
        distinct = {id(trial): trial for trial in (*self._leads.values(), *self._glass_tests)}
        return sorted(distinct.values(), key=lambda trial: trial.seconds)

    def go_on_to(self, seconds: float) -> None:
        """Plays on until there have been that many emulated seconds in all."""
        random = self._random
        while self._keys and self._seconds < seconds:
            start = Trial((), random.choice(START_SECONDS))
            if self._leads and random.random() < 0.7:
                [feature] = random.choices(list(self._leads), [1 / self._times_shown[n] for n in self._leads])
                start = self._leads[feature] if self._leads[feature].seconds < _MAX_LEAD_SECONDS else start
            self._play(self._played_on(start))

    def _played_on(self, trial: Trial) -> Trial:
        """With a few of the keys, at one pace. Pressing them all would keep pausing the game."""
        random, keys = self._random, self._keys
        chosen = random.sample(keys, random.randint(1, random.randint(1, len(keys))))
        weights = [random.random() ** 2 for _ in chosen]
        long_share, gap = random.choice((0, 0.2, 0.8)), self._press * random.choice((1.5, 3, 6, 15))
        opening = random.choice((0, 0, 2, 4))
        events, t = list(trial.keys), trial.seconds + random.choice((0.2, 0.2, 2, 5))
        end = t + random.choice(_PLAY_SECONDS)
        while t < end:
            key = random.choice(keys) if (opening := opening - 1) >= 0 else random.choices(chosen, weights)[0]
            is_long = random.random() < long_share
            down = random.uniform(self._press, 2 * _HOLD_SECONDS) if is_long else self._press
            events += [Key(t, key, True), Key(t + down, key, False)]
            t += down + gap
        return Trial(tuple(events), t + 1)

    def _play(self, trial: Trial) -> None:
        pictures = list(lasting_pictures(self._variants.play(trial)))
        self.played.append((trial, Sightings(self._panel, (picture.lcd for picture in pictures))))
        self._seconds += trial.seconds
        so_far = 0
        for picture in pictures:
            lit = bits(picture.lcd)[0]
            if lit.bit_count() >= _NEARLY_ALL * self._panel.segs * self._panel.coms:
                self._glass_tests += [] if self._glass_tests else [trial.until(picture.t + 1)]
            elif new := list(each_segment(self._features(lit) & ~so_far)):
                so_far |= self._features(lit)
                self._times_shown.update(new)
                lead = trial.until(picture.t + 0.5)
                for feature in new:
                    if feature not in self._leads or lead.seconds < self._leads[feature].seconds:
                        self._leads[feature] = lead

    def _features(self, lit: int) -> int:
        """A bit for each segment that is lit, and for each that is dark while that of the next SEG is lit."""
        width = 4 * self._panel.digits
        return lit | (lit >> width // self._panel.segs & ~lit) << width
