"""What a soak counts. In each game it is cards that show before they can have swayed anyone."""

from dataclasses import replace

from segbench.cards import BLACKJACK_OPENINGS, FIVE_CARDS, TWO_CARDS

TITLES = {
    "stud5": "Five-card stud",
    "stud7": "Seven-card stud",
    "draw": "Five-card draw",
    "blackjack": "Blackjack",
}
FIRST_UP_CARDS = {
    game: replace(TWO_CARDS, title=f"{TITLES[game]}: the first two up cards") for game in ("stud5", "stud7")
}
FIRST_LOOK = replace(FIVE_CARDS, title="Five-card draw: a hand looked at before any move")
FIRST_TWO_CARDS = replace(BLACKJACK_OPENINGS, title="Blackjack: the first player's two cards")
