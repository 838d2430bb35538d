"""Says from the game alone when each of the datasheet's effects is due."""

from segbench.cards import DECK, EMPTY, is_natural
from segbench.jobs.learn.guided.sounds import Cue
from segbench.jobs.learn.guided.watcher import Fields

from ..spec.hands import POKER_RATES, poker_class, runs_through_low_ace

_SCREENS_WITH_A_SOUND = ("shuffling", "game_over", "move", "holding", "won", "guessing", "result")


def cue_at(t: float, before: Fields, now: Fields) -> Cue | None:
    was, screen = before["screen"], now["screen"]
    if "unreadable" in (was, screen) or screen in ("off", "demo"):
        return None
    if screen == "betting":
        return Cue(t, "start") if was == "demo" else Cue(t, "score") if was == "won" else None
    is_new = screen != was or (screen == "result" and now["showing"] != before["showing"])
    if is_new and screen in _SCREENS_WITH_A_SOUND:
        return Cue(t, _effect_on_reaching(now, was))
    if _cards_out(now) > (0 if was == "betting" else _cards_out(before)):
        return Cue(t, "deal" if now["showing"] == "player" else None)
    if (now["bank"] or 0) > (before["bank"] or 0) and was in ("result", "won"):
        return Cue(t, "score" if was == "won" else None)
    if was == "result" and screen != was and now["result"] == "win":  # a count of the winnings may begin
        return Cue(t, None)
    return None


def _effect_on_reaching(now: Fields, was: str) -> str | None:
    match now["screen"]:
        case "shuffling":
            return "shuffle"
        case "game_over":
            return "game_over"
        case "move" if was != "betting" and len(now["player"]) == 2:
            return "prompt"
        case "holding":
            return _poker_prompt(now["player"])
        case "won" if now["showing"] == "player":
            return "poker_won"
        case "result":
            return _verdict(now)
    return None


def _cards_out(fields: Fields) -> int:
    return sum(card != EMPTY for hand in ("player", "second_hand", "dealer") for card in fields[hand])


def _poker_prompt(cards: tuple[str, ...]) -> str | None:
    if len(cards) != 5 or not set(cards) <= set(DECK) or runs_through_low_ace(cards):
        return None
    return "good_hand" if POKER_RATES[poker_class(cards)] else "prompt"


def _verdict(now: Fields) -> str | None:
    if now["result"] == "win":
        cards = [card for card in now["player"] if card in DECK]
        return "natural" if is_natural(cards) and not now["second_hand"] else "blackjack_won"
    return f"{now['game']}_lost" if now["result"] == "lose" else None
