"""Looks for the cards and the opponent's moves with which the emulator does just what the unit did.

The emulator plays a step with stand-ins for new cards. Where one comes on show, the unit's card in that place
replaces it, and the emulator goes back to the step that drew it. Moves are tried one after another.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from segbench.cards.deck import COVERED
from segbench.checks.crosscheck.reference import Reference, ReferenceState
from segbench.checks.crosscheck.state import State
from segbench.checks.crosscheck.transitions import Transition
from segbench.support.errors import NoVerdict

_MAX_CORRECTIONS = 30
_MAX_STEPS_KEPT = 400
_MAX_REPLAYS = 20_000  # for one step


@dataclass
class _Taken:
    step: Transition
    before: ReferenceState


class DealSearch:
    """Searches for the cards and moves with which the emulator reaches each state that the unit did."""

    def __init__(self, reference: Reference) -> None:
        self._reference, self._deal = reference, reference.deal
        self._history: list[_Taken] = []
        self._valid = 0  # how many of those moments follow from the cards in `_played`
        self._played: dict[int, str] = {}
        self._nearest: State | None = None
        self._replays = 0

    def follow(self, step: Transition) -> State | None:
        """None if the emulator can do the same; otherwise the nearest that it gets."""
        reference, deal = self._reference, self._deal
        self._history.append(_Taken(step, reference.moment()))
        self._valid, self._nearest, self._replays = len(self._history), None, 0
        self._played = deal.open_cards()
        deal.on_show = step.state.cards
        drawn, chosen, guesses = reference.drawn, reference.chosen, dict(self._played)
        for guessing in (False, True):
            while True:
                deal.cut(drawn)
                deal.assign(guesses)
                if self._fits(guessing):
                    self._settle(step)
                    return None
                if not deal.next_moves(chosen, reference.chosen):
                    break
        return self._nearest

    def start_over(self) -> None:
        """Forgets the play so far, after a step that could not be followed."""
        self._deal.cut(self._reference.drawn)
        self._deal.open.clear()
        self._history.clear()

    def _fits(self, guessing: bool) -> bool:
        """Puts the unit's cards in place of stand-ins until none is left to correct."""
        deal = self._deal
        for _ in range(_MAX_CORRECTIONS):
            step, state = self._replay()
            cards = step.state.cards
            corrections = {
                draw: theirs
                for ours, theirs in state.places(step.state)
                if ours != theirs and theirs in cards
                if (draw := deal.draw_of(ours, self._reference.drawn)) is not None
            }
            if not corrections:
                break
            deal.assign(corrections)
        if step is self._history[-1].step and not step.state.differences(state):
            return True
        if not guessing:
            return False
        before = deal.open_cards()
        for draw, card in list(self._guesses(step.state, state)):
            deal.assign(before)
            deal.assign({draw: card})
            if self._fits(guessing=False):
                return True
        return False

    def _guesses(self, unit: State, ours: State) -> Iterator[tuple[int, str]]:
        """For a covered card that matters before it is shown, as when it makes the dealer a natural."""
        deal, drawn = self._deal, self._reference.drawn
        hidden = [draw for draw in deal.open if draw < drawn and deal.cards[draw] not in ours.cards]
        for our_card, their_card in ours.places(unit):
            if our_card == COVERED and their_card in unit.cards:
                yield from ((draw, their_card) for draw in sorted(hidden, reverse=True))
            elif their_card == COVERED and (draw := deal.draw_of(our_card, drawn)) is not None:
                yield from ((draw, card) for card in deal.other_stand_ins(draw))

    def _replay(self) -> tuple[Transition, State]:
        """Plays on from the first card that has changed, up to a step that differs or else the last."""
        reference, deal, history = self._reference, self._deal, self._history
        self._replays += 1
        if self._replays > _MAX_REPLAYS:
            raise NoVerdict(f"at {history[-1].step.t:.2f} s the opponent had too many possible moves to try")
        cards = deal.cards
        changed = min(
            (draw for draw, card in self._played.items() if cards[draw : draw + 1] != [card]),
            default=len(cards),
        )
        index = max(n for n in range(self._valid) if n == 0 or history[n].before.drawn <= changed)
        reference.go_back(history[index].before)
        while True:
            step = history[index].step
            state = reference.take(step)
            index += 1
            if index == len(history) or step.state.differences(state):
                break
            history[index].before = reference.moment()
        self._valid, self._played = index, deal.open_cards()
        if index == len(history):
            nearest = self._nearest
            if nearest is None or len(step.state.differences(state)) < len(step.state.differences(nearest)):
                self._nearest = state
        return step, state

    def _settle(self, step: Transition) -> None:
        """Keeps only the steps that drew a card that is still unseen, and those after them."""
        deal, history = self._deal, self._history
        deal.cut(self._reference.drawn)
        del deal.moves[self._reference.chosen :]
        deal.confirm(step.state.cards)
        del history[:-_MAX_STEPS_KEPT]
        deal.open = {draw for draw in deal.open if draw >= history[0].before.drawn}
        oldest = min(deal.open, default=None)
        while history and (oldest is None or (len(history) > 1 and history[1].before.drawn <= oldest)):
            del history[0]
