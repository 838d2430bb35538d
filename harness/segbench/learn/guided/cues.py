"""Says from the game alone when each of the datasheet's effects is due."""

from typing import Any, NamedTuple

from segbench.cards import DECK, EMPTY
from segbench.devices.ht113ra.spec.hands import POKER_RATES, poker_class, runs_through_low_ace
from segbench.validation.blackjack import is_natural

Fields = dict[str, Any]


class Cue(NamedTuple):
    t: float
    effect: str | None  # None where a sound may well begin, but the datasheet does not say which


def cue_at(t: float, before: Fields, now: Fields) -> Cue | None:
    was, screen, game = before["screen"], now["screen"], now["game"]
    if "unreadable" in (was, screen) or screen in ("off", "demo"):
        return None
    if screen == "betting":
        return Cue(t, "start") if was == "demo" else Cue(t, "score") if was == "won" else None
    if screen != was or (screen == "result" and now["showing"] != before["showing"]):
        if screen in ("shuffling", "game_over"):
            return Cue(t, "shuffle" if screen == "shuffling" else screen)
        if screen == "move":
            return Cue(t, "prompt" if was != "betting" and len(now["player"]) == 2 else None)
        if screen == "holding":
            return Cue(t, _poker_prompt(now["player"]))
        if screen == "won":
            return Cue(t, "poker_won" if now["showing"] == "player" else None)
        if screen == "guessing":
            return Cue(t, None)
        if screen == "result":
            return Cue(t, _verdict(now, game))
    if _cards_out(now) > _cards_out(before) * (was != "betting"):
        return Cue(t, "deal" if now["showing"] == "player" else None)
    if (now["bank"] or 0) > (before["bank"] or 0) and was in ("result", "won"):
        return Cue(t, "score" if was == "won" else None)
    if was == "result" and screen != was and now["result"] == "win":  # a count of the winnings may begin
        return Cue(t, None)
    return None


def _cards_out(fields: Fields) -> int:
    return sum(card != EMPTY for hand in ("player", "second_hand", "dealer") for card in fields[hand])


def _poker_prompt(cards: tuple[str, ...]) -> str | None:
    if len(cards) != 5 or not set(cards) <= set(DECK) or runs_through_low_ace(cards):
        return None
    return "good_hand" if POKER_RATES[poker_class(cards)] else "prompt"


def _verdict(now: Fields, game: str) -> str | None:
    if now["result"] == "win":
        cards = [card for card in now["player"] if card in DECK]
        return "natural" if is_natural(cards) and not now["second_hand"] else "blackjack_won"
    return f"{game}_lost" if now["result"] == "lose" else None
