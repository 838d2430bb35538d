"""A seat at the Las Vegas table, from which a test sets the cards and the dealer's decisions."""

from collections import deque

from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from tests.campaigns.matches_las_vegas import next_question, press_keys, sit_down

DEVICE = load_device("las-vegas")
DROP, CALL = 0, 1


class Table:
    def __init__(self, p1_wallet=5000, p2_wallet=0, **options):
        self.session = Session.emulated(DEVICE, EmulatorOptions(strict=True, random_ram=True, **options))
        emulator = self.session.emulator
        self.ram, self.symbols = emulator.board.chip.ram, emulator.firmware.symbols()
        self.cards, self.decisions = deque(), {"move": deque(), "discards": deque(), "choice": deque()}
        emulator.stacker.dictate([DEVICE.unit.variable("card")], lambda _: self.card_drawn())
        emulator.stacker.dictate(DEVICE.unit.decisions, self._decide)
        sit_down(self.session, p1_wallet, p2_wallet)

    def card_drawn(self):
        return self.cards.popleft() if self.cards else None

    def _decide(self, decision):
        waiting = self.decisions[decision.addresses[0]]
        return waiting.popleft() if waiting else None

    def set_money(self, variable, amount):
        start, digits = self.symbols[variable], f"{amount % 10**6:06}"[::-1]
        self.ram[start : start + 6] = bytes(map(int, digits))

    def deal(self, game, cards="", **decisions):
        self.cards += cards.split()
        for name, values in decisions.items():
            self.decisions[name] += values
        return self.answer(game, "P1")

    def answer(self, keys, player=None):
        """Presses keys for the player in turn, and returns the fields at the next question."""
        press_keys(self.session, player or next_question(self.session)["turn"], keys.split())
        return next_question(self.session)

    def call_down(self):
        while (fields := next_question(self.session))["screen"] != "choosing":
            self.answer("ENTER")
        return fields


def interleaved(*hands):
    return " ".join(card for cards in zip(*map(str.split, hands), strict=True) for card in cards)
