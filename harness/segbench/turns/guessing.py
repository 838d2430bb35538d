"""Finds keys that explain a round of a film, which shows none.

It goes depth first, a turn at a time. A wrong key nearly always departs from the rules in its own turn.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from segbench.spec.event_assembler import Setup
from segbench.spec.referee import Candidate
from segbench.spec.switches import RESET
from segbench.turns.turn import UNSEEN_KEY, Turn

if TYPE_CHECKING:
    from segbench.turns.spec import TurnSpec

_SPARE_TRIES = 200  # for going back, beyond one for each key in each turn

Try = Callable[[list[Turn]], Candidate[Any]]


def keys_to_guess(spec: "TurnSpec[Any]", setup: Setup) -> list[str]:
    """None unless it is a film, and the spec leaves the guessing to us."""
    if setup.has_keys or not setup.shortest_picture or spec.INFERRED_KEYS or not spec.FILM_CLAUSES:
        return []
    return [key for key in setup.keys if key not in (RESET, *spec.side_keys(), *spec.SWITCHES)]


class KeyGuesser:
    def __init__(self, keys: Sequence[str]) -> None:
        self._keys = keys
        self._fitted = defaultdict[tuple[str, str], Counter[str]](Counter)  # by screens before and after
        self._best: tuple[tuple[int, ...], list[Turn]] | None = None
        self._tries_left = 0

    def guess(self, turns: list[Turn], try_with: Try) -> list[Turn]:
        """The turns with the keys that the rules follow furthest."""
        places = [place for place, turn in enumerate(turns) if turn.key == UNSEEN_KEY]
        self._best, self._tries_left = None, len(places) * len(self._keys) + _SPARE_TRIES
        path = [iter([(turns, 0)])]
        while path and self._tries_left > 0:
            if (step := next(path[-1], None)) is None:
                path.pop()
            elif len(path) > len(places):
                return step[0]
            else:
                path.append(self._ways_on(*step, places[len(path) - 1], try_with))
        return self._best[1] if self._best else turns

    def _ways_on(
        self, turns: list[Turn], departures: int, place: int, try_with: Try
    ) -> Iterator[tuple[list[Turn], int]]:
        """With each key that adds no departure; or if there is none, with the one that adds least."""
        turn = turns[place]
        fitted, flawed, has_fitted = self._fitted[turn.before.screen, turn.after.screen], [], False
        for key in sorted(self._keys, key=lambda key: -fitted[key]):
            # Its sounds may be those of keys that had no other effect.
            guessed = replace(turn, key=key, guessed=True, sounds=[], lines=[], interrupted=True)
            tried = [*turns[:place], guessed, *turns[place + 1 :]]
            attempt = try_with(tried)
            self._tries_left -= 1
            if attempt.derailed:
                if self._best is None or attempt.misfit < self._best[0]:
                    self._best = attempt.misfit, tried
            elif len(attempt.departures) > departures:
                flawed.append((attempt.misfit, tried, len(attempt.departures)))
            else:
                fitted[key], has_fitted = fitted[key] + 1, True
                yield tried, departures
        if flawed and not has_fitted:
            yield min(flawed, key=lambda each: each[0])[1:]
