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
        self.variables = self.session.target.variables()
        self.cards, self.decisions = deque(), {"move": deque(), "discards": deque(), "choice": deque()}
        hooks = {self.variables.settings.card_at: self.card_drawn}
        hooks |= {each.at: lambda each=each: self._decide(each) for each in self.variables.settings.choices}
        self.variables.board.set_hooks({self.variables.symbols[at]: hook for at, hook in hooks.items()})
        sit_down(self.session, p1_wallet, p2_wallet)

    def card_drawn(self):
        if self.cards:
            self.variables.set_card(self.cards.popleft())

    def _decide(self, choice):
        if waiting := self.decisions[choice.variable]:
            self.variables.set_choice(choice, waiting.popleft())

    def set_money(self, variable, amount):
        start, digits = self.variables.symbols[variable], f"{amount % 10**6:06}"[::-1]
        self.variables.board.chip.ram[start : start + 6] = bytes(map(int, digits))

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
