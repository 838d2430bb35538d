"""Play for a game that has no spec: what shows most of the glass, and leaves nothing to chance."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from segbench.checks.crosscheck.episodes import MARGIN_SECONDS, first_difference
from segbench.checks.wiring.sightings import lasting_pictures
from segbench.checks.wiring.trials import Trials, pressing
from segbench.emulation.variants import Trial, Variants

_EXPLORED_SECONDS = 2000
_PLAY_SECONDS = 180.0
_IDLE_SECONDS = 20.0
_PRESSES = 10
_EMULATORS = 16


def sure_trials(trials: Trials, keys: Sequence[str]) -> Iterator[Trial]:
    """Each is cut short of where emulators part, and shows a picture that no earlier one did."""
    plain = [[key] * _PRESSES for key in keys]
    plain += [[first, *[second] * (_PRESSES // 2)] for first, second in permutations(keys, 2)]
    plain_trials = [pressing(presses, 2.5, trials.press_seconds, 0.5) for presses in plain]
    seen: set[str] = set()
    seconds = 0.0
    leads = trials.explored(keys, _EXPLORED_SECONDS).leads
    for whole in (Trial((), _IDLE_SECONDS), *plain_trials[: len(keys)], *leads, *plain_trials[len(keys) :]):
        if _pictures(trials.variants, whole) <= seen:
            continue
        trial = _sure_part(trials.variants, whole)
        if trial and (new := _pictures(trials.variants, trial) - seen):
            yield trial
            seen |= new
            if (seconds := seconds + trial.seconds) >= _PLAY_SECONDS:
                return


def _pictures(variants: Variants, trial: Trial) -> set[str]:
    return {picture.lcd for picture in lasting_pictures(variants.play_exactly(trial))}


def _sure_part(variants: Variants, trial: Trial) -> Trial | None:
    reference = variants.play_exactly(trial)
    for _ in range(_EMULATORS):
        if difference := first_difference(reference, variants.play(trial)):
            if difference.t_a < MARGIN_SECONDS:
                return None
            trial = trial.until(difference.t_a - MARGIN_SECONDS / 4)
            reference = variants.play_exactly(trial)
    return trial
