"""The passages of the datasheet that a good unit may read in either of two ways."""

from segbench import Reading

READINGS = (
    Reading("bet-wraps", "Bet keys at the limits", "they stop", "they wrap round"),
    Reading("three-sevens", "Three cards that pay 3.0", "they total 7, an ace as 1", "three sevens"),
    Reading(
        "five-cards-stand",
        "Five cards under 21",
        "win 0.5, and that is all",
        "win 0.5, and still face the dealer",
    ),
    Reading("dealer-wins-ties", "Equal totals, or two naturals", "a push", "the dealer wins"),
    Reading("split-equal-ranks", "Cards that can be split", "equal values", "equal ranks"),
    Reading(
        "late-dealer-natural", "The dealer's natural", "shown at once", "shown after the player has played"
    ),
    Reading("poker-returns-stake", "A poker win", "pays rate × bet", "gives back the stake as well"),
    Reading("double-up-on-key4", "DOUBLE after a poker win", "KEY3", "KEY4"),
    Reading("guess-pays-twice-bet", "A right guess", "doubles the winnings", "pays twice the original bet"),
    Reading("ace-high-in-guess", "An ace in BIG/SMALL", "low", "high"),
)
