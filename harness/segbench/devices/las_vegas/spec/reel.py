"""Picks out of a turn the moments that the rules speak of, whatever the pace of the animation."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from segbench import Turn, View
from segbench.cards import COVERED, EMPTY

from ..reader import SEATS


def has_result(view: View) -> bool:
    return any(view[f"{seat}_result"] for seat in SEATS)


def card_count(view: View, seat: str) -> int:
    row: tuple[str, ...] = view[seat]
    return len(row) - row.count(EMPTY)


class Reel:
    """The moments are each thing that the dealer announces, and last the question that ends the turn."""

    def __init__(self, turn: Turn) -> None:
        self._views = views = [turn.before, *(turn.views or [turn.after])]
        said = [(view["message"], view["turn"]) for view in views]
        self._moments = [
            place
            for place, view in enumerate(views)
            if place and not view.ready and view["message"] and said[place] != said[place - 1]
        ]
        self._moments.append(len(views) - 1)
        self._place = 0

    @property
    def coming(self) -> View:
        return self._views[self._moments[0]]

    @property
    def stretch(self) -> Sequence[View]:
        """From the last view that was taken to the coming moment, both included."""
        return self._views[self._place : self._moments[0] + 1]

    def take(self) -> Sequence[View]:
        stretch, self._place = self.stretch, self._moments[0]
        if len(self._moments) > 1:
            del self._moments[0]
        return stretch

    @property
    def to_outcome(self) -> Sequence[View]:
        """Up to the last view of a hand's result, before the dealer says anything more."""
        stretch = self.stretch
        shown = [place for place, view in enumerate(stretch) if has_result(view) and not view["message"]]
        return stretch[: shown[-1] + 1] if shown else stretch

    def take_outcome(self, misfit: Callable[[View], int]) -> Sequence[View]:
        """Up to the view of the result that fits best, since its parts may come and go at their own times."""
        stretch = self.to_outcome
        if misfit(stretch[-1]):
            places = [place for place, view in enumerate(stretch) if place and has_result(view)]
            best = min(reversed(places), key=lambda place: misfit(stretch[place]), default=len(stretch) - 1)
            stretch = stretch[: best + 1]
        self._place += len(stretch) - 1
        return stretch

    def is_saying(self, message: str, turn: str | None) -> bool:
        view = self.coming
        return bool(view["message"] == message and view["turn"] == turn)

    def pass_over(self) -> None:
        """The coming announcement is no moment after all."""
        del self._moments[0]

    def face_at(self, seat: str, place: int) -> str | None:
        """The card that comes to lie face up there before the coming moment, if one does."""
        for view in reversed(self.stretch):
            if place < len(row := view[seat]) and row[place] not in (COVERED, EMPTY):
                return str(row[place])
        return None

    def first_result(self, seat: str) -> View | None:
        return next((view for view in self.stretch if view[f"{seat}_result"]), None)

    def result_of(self, seat: str) -> str | None:
        view = self.first_result(seat)
        return view[f"{seat}_result"] if view else None

    def arrivals(self) -> Iterator[str]:
        """The seat that each card of the whole turn went to."""
        for earlier, view in pairwise(self._views):
            for seat in SEATS:
                if view[seat] != earlier[seat]:
                    yield from [seat] * (card_count(view, seat) - card_count(earlier, seat))
