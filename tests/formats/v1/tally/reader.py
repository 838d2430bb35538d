from segbench import Cards, Choice, Flag, Names, Number, Reader, Screen

SUITS = {"spade": "S", "heart": "H", "diamond": "D", "club": "C"}


class TallyReader(Reader):
    FIELDS = {
        "screen": Choice("off", "counting", "unreadable"),
        "ready": Flag(),
        "bank": Number(),
        "suits": Names(*SUITS),
        "aces": Cards(),
        "last_key": Choice("UP", "DRAW", "RESET"),
    }
    screen, bank, suits, last_key = "off", None, frozenset(), None

    def see(self, t: float, screen: Screen) -> None:
        digit = None if screen.unreadable or screen.all_on else screen.text["digit"]
        self.bank, self.suits = int(digit) if digit else None, screen.lit & set(SUITS)
        self.screen = "counting" if digit else "off" if screen.blank else "unreadable"

    def feel(self, t: float, key: str) -> None:
        self.last_key = key

    def read(self):
        return {
            "screen": self.screen,
            "ready": self.screen == "counting",
            "bank": self.bank,
            "suits": self.suits,
            "aces": tuple(f"A{SUITS[suit]}" for suit in sorted(self.suits)),
            "last_key": self.last_key,
        }
