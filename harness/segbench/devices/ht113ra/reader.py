"""Follows an HT113RA's screens, whatever their order and pace, as docs/devices/ht113ra.md describes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from segbench.cards import COVERED, DECK, EMPTY
from segbench.devices.ht113ra.readout import Readout, parse_readout
from segbench.fields import Cards, Choice, Flag, Kind, Names, Number
from segbench.glass import Screen
from segbench.reader import Reader

PLACES = ("1", "2", "3", "4", "5")
SIDE_BETS = frozenset({"insurance", "split", "double"})
WAITING = ("demo", "betting", "move", "holding", "won", "guessing")
BUSY = ("off", "lcd_test", "shuffling", "dealing", "result", "game_over", "unreadable")

_LEGAL_PLACES = {*DECK, COVERED, ""}
_ONLY_IN_A_ROUND = frozenset({"player", "dealer", "draw_or_hold"})
_MOST_BET = 100


@dataclass(frozen=True)
class _Picture:
    lit: frozenset[str]
    cards: tuple[str, ...]
    readout: Readout

    @property
    def poker(self) -> bool:
        return "poker" in self.lit

    def places(self, mark: str) -> frozenset[str]:
        return frozenset(place for place in PLACES if mark + place in self.lit)


@dataclass
class _Round:
    """What has been seen since the last bet was placed."""

    hands: dict[str, tuple[str, ...]] = field(default_factory=dict)
    win: int | None = None
    result: str | None = None
    dealt: bool = False
    pair: tuple[str, ...] = ()  # the player's first two cards
    held: frozenset[str] = frozenset()
    held_by: str | None = None  # the mark of a kept card
    offered: frozenset[str] = frozenset()
    doubling: bool = False
    captioned: bool = False  # a word has stood in for the bank
    verdict_over: str | None = None  # the hand over which the verdict now on show went up
    verdict_moved: bool = False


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
        self._on_glass: dict[str, object] = {}
        self._bank: int | None = None
        self._bet: int | None = None
        self._round = _Round()
        self._offers: frozenset[str] = frozenset()
        self._labels: frozenset[str] = frozenset()  # legends that stayed lit once their offer was taken
        self._last: _Picture | None = None
        self._may_have_bet = True  # and it stays so if keys are not known
        self._feels_keys = self._asked_for_the_bet = False

    def read(self) -> Mapping[str, object]:
        now: dict[str, object] = {"screen": self._screen, "ready": self._screen in WAITING}
        if self._screen == "unreadable":  # what we remember may no longer be true, so it must not pass a test
            return dict.fromkeys(self.FIELDS) | now | {"ready": None}
        return {
            **{"game": None, "figure": None, "showing": None, "cards": (), "held": frozenset()},
            **self._on_glass,
            **{name: self._round.hands.get(name, ()) for name in ("player", "second_hand", "dealer")},
            **now,
            "bank": self._bank,
            "bet": self._bet,
            "win": self._round.win,
            "result": self._round.result,
            "offers": self._offers if self._screen in WAITING else frozenset(),
        }

    def feel(self, t: float, key: str) -> None:
        self._feels_keys = True
        self._may_have_bet |= key == "DEAL"
        if key in ("KEY4", "KEY5", "DEAL", "GAME"):
            self._asked_for_the_bet = self._stage == "betting" and key in ("KEY4", "KEY5")

    def see(self, t: float, screen: Screen) -> None:
        self._on_glass = {}
        if screen.blank or screen.all_on:
            self._screen = "off" if screen.blank else "lcd_test"
            return
        picture = self._make_out(screen)
        if picture is None:
            self._screen = "unreadable"
            return
        stage = self._outside_a_round(picture) or self._follow_round(picture)
        if stage == "demo":
            self._bet, self._round = None, _Round()
        elif stage == "betting" and self._stage != "betting":
            self._may_have_bet = not self._feels_keys
        self._on_glass |= {
            "game": "poker" if picture.poker else "blackjack",
            "cards": picture.cards,
            "figure": self._follow_money(picture, stage),
        }
        self._follow_offers(picture, stage)
        self._screen, self._stage, self._last = stage, stage, picture

    def _make_out(self, screen: Screen) -> _Picture | None:
        lit, places = screen.lit, [screen.text[f"card{place}"] or "" for place in PLACES]
        # The datasheet asks for no figure in the demo, so dark digits there are as good as a zero.
        may_be_demo = any(places) and lit.isdisjoint(_ONLY_IN_A_ROUND)
        readout = parse_readout(screen.text["readout"] or ("0" if may_be_demo else ""), self.WORDS)
        one_game = len(lit & {"black_jack", "poker"}) == 1
        if screen.unreadable or not readout or not one_game or not _LEGAL_PLACES.issuperset(places):
            return None
        if self._is_a_bare_bet(readout):
            readout = Readout("bet", readout.number)
        if set(places) == {COVERED}:  # five backs are nobody's hand
            places = []
        while places and not places[-1]:
            places.pop()
        return _Picture(lit, tuple(place or EMPTY for place in places), readout)

    def _is_a_bare_bet(self, readout: Readout) -> bool:
        """Where no word marks the bet, only the keys tell it from the bank."""
        if "bet" in self.WORDS.values() or self._stage != "betting" or readout.meaning:
            return False
        still_up = self._last is not None and self._last.readout == ("bet", readout.number)
        return still_up or (self._asked_for_the_bet and 0 < (readout.number or 0) <= _MOST_BET)

    def _outside_a_round(self, picture: _Picture) -> str | None:
        """The screen, if it is the demo, betting or the end of the game."""
        lit, stage, no_money = picture.lit, self._stage, picture.readout == (None, 0)
        if no_money and stage == "demo":
            return "demo"
        if no_money and not picture.cards:
            if "player" in lit and "dollar" not in lit and not picture.places("highlight"):
                return "game_over"
            if stage == "game_over" or (self._round.result == "lose" and stage != "betting"):
                return "game_over"
        if not lit.isdisjoint(_ONLY_IN_A_ROUND):
            return None
        if stage == "unknown" and no_money:
            return "demo"
        if picture.cards:  # poker has only one hand, so it need not say whose that is
            return "demo" if not picture.poker or stage == "demo" else None
        if len(picture.places("highlight")) == 1 or picture.readout.meaning in ("lose", "tie"):
            return None
        if stage == "betting":
            return None if self._stake_was_taken(picture) else "betting"
        if stage in ("demo", "unknown", "game_over") or self._dollar_blinked(picture):
            return "betting"
        # The table may also be bare before the deal, or when all five cards have been thrown away.
        if not self._round.dealt or self._awaits_the_draw(picture):
            return None
        return "game_over" if no_money else "betting"

    def _stake_was_taken(self, picture: _Picture) -> bool:
        meaning, bank = picture.readout
        if meaning or bank is None or self._bank is None:
            return False
        return self._may_have_bet and 0 < self._bank - bank <= _MOST_BET

    def _dollar_blinked(self, picture: _Picture) -> bool:
        last = self._last
        return last is not None and last.lit - picture.lit == {"dollar"} and last.readout == picture.readout

    def _awaits_the_draw(self, picture: _Picture) -> bool:
        round_ = self._round
        drawn = sum(card in DECK for card in round_.hands.get("player", ())) == len(PLACES)
        return picture.poker and not round_.result and (self._stage == "holding" or not drawn)

    def _follow_round(self, picture: _Picture) -> str:
        if self._stage in ("demo", "betting", "game_over", "unknown"):
            self._round = _Round()
        round_, lit = self._round, picture.lit
        round_.dealt |= bool(picture.cards)
        round_.captioned |= picture.readout.meaning == "other"
        showing = self._whose_hand(picture)
        self._follow_hand(showing, picture)
        self._follow_holds(picture)
        self._on_glass = {"showing": showing, "held": round_.held}
        is_verdict = picture.readout.meaning in ("lose", "tie") or ("win" in lit and not picture.poker)
        is_news = self._follow_verdict(showing if is_verdict else None)
        if "draw_or_hold" in lit:
            return "holding" if picture.poker else "move"
        if "win" in lit and picture.poker:
            return "won"
        if is_verdict:
            return "result" if is_news else "dealing"
        if picture.poker and "double" in lit:
            return "guessing"
        return "shuffling" if picture.places("highlight") - round_.held else "dealing"

    def _whose_hand(self, picture: _Picture) -> str:
        round_, cards = self._round, picture.cards
        if picture.poker:
            new_row = self._stage == "won" and self._last is not None and cards != self._last.cards
            round_.doubling |= "dealer" in picture.lit or (new_row and "win" not in picture.lit)
            return "dealer" if round_.doubling and "player" not in picture.lit else "player"
        if "dealer" in picture.lit:
            return "dealer"
        if not round_.pair and len(cards) == 2 and all(card in DECK for card in cards):
            round_.pair = cards
        split_off = bool(cards) and cards[:1] == round_.pair[1:] != round_.pair[:1]
        return "second_hand" if "second_hand" in picture.lit or split_off else "player"

    def _follow_hand(self, showing: str, picture: _Picture) -> None:
        before, cards = self._round.hands.get(showing, ()), picture.cards
        if not cards and picture.readout.meaning in ("lose", "tie"):
            return
        if not picture.poker and len(before) >= len(PLACES):  # a long hand scrolls
            if cards == before[-5:]:
                return
            if cards[:-1] == before[-4:]:
                cards = (*before, cards[-1])
        self._round.hands[showing] = cards

    def _follow_holds(self, picture: _Picture) -> None:
        """HOLDs that are all lit from the start only label the keys, and the highlight marks a kept card."""
        round_ = self._round
        if picture.poker and "draw_or_hold" in picture.lit:
            all_lit = len(picture.places("hold")) == len(PLACES)
            round_.held_by = round_.held_by or ("highlight" if all_lit else "hold")
            round_.held = picture.places(round_.held_by)
        elif round_.doubling:
            round_.held = frozenset()

    def _follow_verdict(self, showing: str | None) -> bool:
        """False once a verdict has stayed up while the glass turned to the other side's cards."""
        round_ = self._round
        over = round_.verdict_over
        if showing is None or over is None or (showing != over and "dealer" not in (showing, over)):
            round_.verdict_over, round_.verdict_moved = showing, False
        elif showing != over:
            round_.verdict_moved = True
        return not round_.verdict_moved

    def _follow_money(self, picture: _Picture, stage: str) -> str | None:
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

    def _follow_offers(self, picture: _Picture, stage: str) -> None:
        """An offer flashes, so it stands through its dark phases for as long as the unit waits."""
        lit = picture.lit & SIDE_BETS
        if stage in ("move", "won"):
            self._offers |= lit - self._labels
            self._labels &= lit
            self._round.offered |= self._offers if stage == "move" else frozenset()
        else:
            self._offers, self._labels = frozenset(), lit & self._round.offered
