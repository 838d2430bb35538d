"""Follows an HT113RA's screens, whatever their order and pace, as docs/devices/ht113ra.md describes."""

from collections.abc import Mapping
from typing import ClassVar

from segbench import Cards, Choice, Flag, Kind, Names, Number, Reader, Screen
from segbench.cards import DECK

from .picture import ONLY_IN_A_ROUND, PLACES, ParsedScreen, parse_screen
from .readout import Readout
from .table import Round

SIDE_BETS = frozenset({"insurance", "split", "double"})
WAITING = ("demo", "betting", "move", "holding", "won", "guessing")
BUSY = ("off", "lcd_test", "shuffling", "dealing", "result", "game_over", "unreadable")

_MAX_BET = 100
_NONE: frozenset[str] = frozenset()


class Ht113raReader(Reader):
    WORDS: ClassVar[Mapping[str, str]] = {"bEt": "bet", "LOSE": "lose", "tIE": "tie"}
    """What the digits may spell, and whether that means `bet`, `lose`, `tie` or something `other`."""

    FIELDS: ClassVar[Mapping[str, Kind]] = {
        "screen": Choice(*WAITING, *BUSY),
        "ready": Flag(),
        "game": Choice("blackjack", "poker"),
        "bank": Number(),
        "bet": Number(),
        "win": Number(),
        "figure": Choice("bank", "bet", "win"),
        "result": Choice("win", "lose", "tie"),
        "showing": Choice("player", "second_hand", "dealer"),
        "cards": Cards(),
        "player": Cards(),
        "second_hand": Cards(),
        "dealer": Cards(),
        "held": Names(*PLACES),
        "offers": Names(*sorted(SIDE_BETS)),
    }

    def __init__(self) -> None:
        self._screen = "off"
        self._stage = "unknown"  # the last screen of play, which outlasts a blank or unreadable glass
        self._on_glass: ParsedScreen | None = None
        self._figure: str | None = None
        self._showing: str | None = None  # None outside a round
        self._bank: int | None = None
        self._bet: int | None = None
        self._round = Round()
        self._offers: frozenset[str] = frozenset()
        self._labels: frozenset[str] = frozenset()  # legends that stayed lit once their offer was taken
        self._last: ParsedScreen | None = None
        self._may_have_bet = True  # and it stays so if keys are not known
        self._feels_keys = self._asked_for_the_bet = False

    def read(self) -> Mapping[str, object]:
        if self._screen == "unreadable":  # what we remember may no longer be true, so it must not pass a test
            return dict.fromkeys(self.FIELDS) | {"screen": self._screen}
        ready, hands, picture = self._screen in WAITING, self._round.hands, self._on_glass
        return {
            "game": picture and ("poker" if picture.poker else "blackjack"),
            "figure": self._figure,
            "showing": self._showing,
            "cards": picture.cards if picture else (),
            "held": self._round.held if self._showing else _NONE,
            "player": hands.get("player", ()),
            "second_hand": hands.get("second_hand", ()),
            "dealer": hands.get("dealer", ()),
            "screen": self._screen,
            "ready": ready,
            "bank": self._bank,
            "bet": self._bet,
            "win": self._round.win,
            "result": self._round.result,
            "offers": self._offers if ready else _NONE,
        }

    def feel(self, t: float, key: str) -> None:
        self._feels_keys = True
        self._may_have_bet |= key == "DEAL"
        if key in ("KEY4", "KEY5", "DEAL", "GAME"):
            self._asked_for_the_bet = self._stage == "betting" and key in ("KEY4", "KEY5")

    def see(self, t: float, screen: Screen) -> None:
        self._on_glass = self._figure = self._showing = None
        if screen.blank or screen.all_on:
            self._screen = "off" if screen.blank else "lcd_test"
            return
        picture = parse_screen(screen, self.WORDS)
        if picture is None:
            self._screen = "unreadable"
            return
        if self._is_a_bare_bet(picture.readout):
            picture.readout = Readout("bet", picture.readout.number)
        stage = self._outside_a_round(picture) or self._follow_round(picture)
        if stage == "demo":
            self._bet, self._round = None, Round()
        elif stage == "betting" and self._stage != "betting":
            self._may_have_bet = not self._feels_keys
        self._on_glass, self._figure = picture, self._follow_money(picture, stage)
        self._follow_offers(picture, stage)
        self._screen, self._stage, self._last = stage, stage, picture

    def _is_a_bare_bet(self, readout: Readout) -> bool:
        """Where no word marks the bet, only the keys tell it from the bank."""
        if self._stage != "betting" or readout.meaning or "bet" in self.WORDS.values():
            return False
        still_up = self._last is not None and self._last.readout == ("bet", readout.number)
        return still_up or (self._asked_for_the_bet and 0 < (readout.number or 0) <= _MAX_BET)

    def _outside_a_round(self, picture: ParsedScreen) -> str | None:
        """The screen, if it is the demo, betting or the end of the game."""
        lit, stage, no_money = picture.lit, self._stage, picture.readout == (None, 0)
        if no_money and stage == "demo":
            return "demo"
        if no_money and not picture.cards:
            if "player" in lit and "dollar" not in lit and not picture.highlights:
                return "game_over"
            if stage == "game_over" or (self._round.result == "lose" and stage != "betting"):
                return "game_over"
        if not lit.isdisjoint(ONLY_IN_A_ROUND):
            return None
        if stage == "unknown" and no_money:
            return "demo"
        if picture.cards:  # poker has only one hand, so it need not say whose that is
            return "demo" if not picture.poker or stage == "demo" else None
        if len(picture.highlights) == 1 or picture.says_lost_or_tied:
            return None
        if stage == "betting":
            return None if self._stake_was_taken(picture) else "betting"
        if stage in ("demo", "unknown", "game_over") or self._dollar_blinked(picture):
            return "betting"
        # The table may also be bare before the deal, or when all five cards have been thrown away.
        if not self._round.dealt or self._awaits_the_draw(picture):
            return None
        return "game_over" if no_money else "betting"

    def _stake_was_taken(self, picture: ParsedScreen) -> bool:
        meaning, bank = picture.readout
        if meaning or bank is None or self._bank is None:
            return False
        return self._may_have_bet and 0 < self._bank - bank <= _MAX_BET

    def _dollar_blinked(self, picture: ParsedScreen) -> bool:
        last = self._last
        return last is not None and last.lit - picture.lit == {"dollar"} and last.readout == picture.readout

    def _awaits_the_draw(self, picture: ParsedScreen) -> bool:
        round_ = self._round
        drawn = sum(card in DECK for card in round_.hands.get("player", ())) == len(PLACES)
        return picture.poker and not round_.result and (self._stage == "holding" or not drawn)

    def _follow_round(self, picture: ParsedScreen) -> str:
        if self._stage in ("demo", "betting", "game_over", "unknown"):
            self._round = Round()
        won_with = self._last.cards if self._last and self._stage == "won" else None
        screen, self._showing = self._round.follow(picture, won_with)
        return screen

    def _follow_money(self, picture: ParsedScreen, stage: str) -> str | None:
        """Returns which figure the readout shows."""
        (meaning, number), lit, round_ = picture.readout, picture.lit, self._round
        if meaning == "bet":
            self._bet = number
            return "bet"
        if meaning:
            if meaning != "other":
                round_.result, round_.win = meaning, None
            return None
        in_round = stage not in ("demo", "betting", "game_over")
        at_stake = in_round and round_.doubling and ("dealer" in lit or "dollar" not in lit)
        if "win" in lit or at_stake:
            round_.result, round_.win = "win" if "win" in lit else None, number
            return "win"
        self._bank = number
        return None if in_round and round_.captioned else "bank"  # the two may be taking turns

    def _follow_offers(self, picture: ParsedScreen, stage: str) -> None:
        """An offer flashes, so it stands through its dark phases for as long as the unit waits."""
        lit = picture.lit & SIDE_BETS
        if stage in ("move", "won"):
            self._offers |= lit - self._labels
            self._labels &= lit
            self._round.offered |= self._offers if stage == "move" else frozenset()
        else:
            self._offers, self._labels = _NONE, lit & self._round.offered
