"""The hands that stacked procedures deal. They carry no expected results: the monitor works those out."""

from collections.abc import Iterator

from segbench.cards import RANKS

# Black Jack: the dealer's covered and up cards / the player's two / later cards: the player's moves.
# Moves are Hit, Stand, Double, sPlit and Insure, and a dot is a long look.
PLAIN_WIN, PLAIN_LOSS = "10 8 / 10 9: S", "10 9 / 10 8: S"


BLACKJACK_PAYOUTS = (
    PLAIN_WIN,
    PLAIN_LOSS,
    "9 7 / A K",
    "10 8 / 2 4 / A: H",
    "10 8 / 2 3 / 4 2 5: HHH",
    "10 8 / 6 5 / 9: D",
    "10 8 / 7 4 / 2: D",
    "K A / 10 9: I",
    "7 A / 10 9: IS",
    "10 8 / 9 9 / 10 9: PSS",
    "10 8 / 10 8: S",
)

BLACKJACK = (
    *BLACKJACK_PAYOUTS,
    # Each rank's value on either side, a point from changing the result.
    *(f"10 9 / {rank} {19 - int(rank) - 8} / 8: HS" for rank in "23456789"),
    *(f"10 9 / 9 {rank}: S" for rank in ("10", "J", "Q", "K")),
    *(f"{rank} 9 / 10 {mine}: S" for rank, mine in (("J", "9"), ("Q", "K"), ("K", "8"))),
    # The dealer's totals around 17 and 21, hard and soft.
    *(f"10 6 / 10 9 / {rank}: S" for rank in ("A", "2", "3", "4", "5", "6", "K")),
    *("10 7 / 10 7: S", "10 7 / 10 6: S", "9 7 / 2 3 / 10: S", "10 5 / 10 8 / A 2: S", "K Q / 10 9: S"),
    *("A 6 / 10 8: S", "6 A / 10 7: S", "A 5 / 10 8 / A: S", "A 5 / 10 8 / 10 3: S", "A 7 / 10 7: S"),
    *("A A / 10 9 / 10 8: S", "2 3 / 10 8 / A A: S", "A 2 / 10 9 / 9 10: S", "10 6 / 4 5 / 10: S"),
    *("2 2 / 10 9 / 3 3 7: S", "2 3 / 10 9 / 2 4 3 4: S", "2 2 / 10 9 / 2 3 3 4 K: S"),
    "2 2 / 10 8 / 2 2 4 A A A A 3: S",
    # The player's totals around 21, and soft hands.
    *("10 8 / 10 6 / 5: HS", "10 8 / 10 6 / 6: H", "10 8 / K Q / J: H", "10 8 / 10 5 / 6 A: HH"),
    *(
        "10 8 / A 8: S",
        "10 8 / A 6 / 10: HS",
        "10 8 / A A / 9: HS",
        "10 8 / A 5 / 10 6: HH",
        "10 8 / A 9 / A: HS",
    ),
    *("10 6 / 10 4 / 7 5: HS", "10 8 / A 7: S", "10 8 / 10 2 / A: HS", "10 8 / 9 3 / 4 K: HH"),
    # Naturals.
    *("9 7 / Q A", "10 6 / A 10", "A K / 10 9: S", "A 10 / 6 5 / 10: D", "A J / A Q", "A Q / 10 6 / 9: H"),
    *("A K / 8 8 / 10 10: PSS", "A J / 7 4 / 10: HS"),
    # Three cards and five, and their near misses.
    *(
        "10 8 / A A / 5: H",
        "10 8 / 2 2 / 3: H",
        "10 8 / 3 3 / A: H",
        "10 8 / 7 7 / 7: HS",
        "10 8 / 7 7 / 6: HS",
    ),
    *(
        "10 8 / 2 3 / A: HS",
        "10 8 / 2 3 / 3: HS",
        "10 8 / 3 4: S",
        "10 8 / A 2 / 2 2: HHS",
        "10 8 / 10 4 / 3: HS",
    ),
    *("10 8 / 7 8 / 7: H", "10 8 / 6 7 / 7: HS", "10 8 / 2 3 / 4 5 6: HHH", "10 8 / 2 3 / 4 5 7: HHH"),
    *(
        "10 8 / 2 3 / 4 5 8: HHH",
        "10 8 / A 2 / 2 3 3: HHH",
        "10 8 / A 2 / A 2 A: HHH",
        "10 6 / 2 4 / 3 5 7 5: HHH",
    ),
    *("10 10 / 2 3 / 4 2 5: HHH", "10 7 / 2 3 / 3 4 5: HHH", "10 8 / 2 3 / 4 5: HHS"),
    # DOUBLE.
    *(
        "10 8 / 9 2 / K: .D",
        "10 8 / 8 3 / 7: D",
        "10 8 / 6 5 / A: D",
        "10 6 / 6 5 / 2 10: D",
        "10 8 / 6 5 / 9: HS",
    ),
    *("10 8 / 6 4: DS", "10 8 / 7 5: DS", "10 8 / 4 2 / 5: HDS", "10 8 / 9 A: DPIS", "10 8 / 5 6: PIS"),
    # INSURANCE.
    *(
        "8 A / 10 8: .IS",
        "8 A / 10 9: IIS",
        "9 A / 10 5 / K: IH",
        "Q A / 10 9: S",
        "J A / 10 5: H",
        "8 A / 10 10: S",
    ),
    *("K A / A Q: I", "K A / A Q: S", "5 A / A Q: I", "5 A / A Q: DS", "5 A / Q A: H", "8 A / 6 5: .IDS"),
    *("8 A / 9 9: .IPS", "8 A / 6 5 / 10: D", "8 A / 9 9 / 10 K: PISS", "10 A / 6 5: D", "10 A / 9 9: P"),
    *(
        "8 A / 5 4 / 3: HIS",
        "8 A / 2 4 / A: IH",
        "K A / 10 6 / 9: IH",
        "K A / 2 4 / A: IH",
        "8 A / 2 3 / 4 2 5: IHHH",
    ),
    # SPLIT.
    *("10 8 / 8 8 / K A: .PSS", "10 8 / 9 9 / K A: PS.S", "10 9 / 9 9 / 8 7: PSS", "10 8 / 9 9 / 8 K: PSS"),
    *(
        "10 8 / 8 8 / 10 Q: PSS",
        "10 8 / 8 8 / 7 K A: PHS",
        "10 8 / 8 8 / A 7 K: PSH",
        "10 8 / 8 8 / 7 K 6 Q: PHH",
    ),
    *("10 6 / 8 8 / 7 K 4 9: PHS", "10 8 / K 10 / 9 8: PSS", "10 8 / J Q: S", "10 8 / Q Q / A 9: PSS"),
    *("10 8 / 9 10: PS", "10 8 / A A / K 5 3: PSHS", "10 6 / A A / K Q 5: PSS", "10 8 / 8 8 / 8 8: P.PSPS"),
    *(
        "10 8 / 8 8 / 3 K 5: P.DS",
        "10 8 / 9 9 / K 2 9: PSD",
        "10 8 / 5 5 / 6 2 6 10: PDD",
        "10 8 / 4 4 / 7 7 K: PDS",
    ),
    *("10 8 / 2 2 / 4 A K: PHS", "10 8 / 3 3 / K 2 2: PSH", "10 8 / 2 2 / 3 4 3 5 K: PHHHS"),
    *("10 8 / 2 2 / K 3 4 3 5: PSHHH", "10 8 / 3 3 / 2 2 3 A: PHH", "10 8 / 2 2 / 3 4 5 7 9: PHHHS"),
    "10 8 / 7 7 / 7 7 K: PHSS",
)

# A hand, its bet, and banks on either side of what its side bet needs.
SHORT_OF_MONEY = (
    ("10 8 / 6 5: DS", 12, (23, 24)),
    ("10 8 / 9 9: PSS", 12, (23, 24, 12)),
    ("8 A / 10 10: IS", 11, (16, 17)),
    ("K A / 10 9: IS", 11, (11,)),
    ("10 8 / 8 8 / 3: PDSS", 10, (29, 30)),
    ("10 9 / 9 9 / 8 7: PSS", 10, (20,)),
    (PLAIN_LOSS, 10, (10, 11, 19)),
    ("10 8 / 10 8: S", 10, (10,)),
)

# Rounds that outlast a deck of ten cards: the game, those cards, and the keys.
LAST_TEN_CARDS = (
    ("blackjack", "2S 2H 3S 3H 2D 4S 2C 5S 4H 3D", "KEY2 DEAL DEAL KEY4 DEAL KEY4"),
    ("poker", "2D 4D 6C 8C 9S QS 3H QH 8D 5S", "DEAL KEY4"),
)

HIGH_PAIR = ("QS", "3H", "QH", "8D", "5S")
POKER_PAYOUTS = (
    " ".join(HIGH_PAIR),
    "4S 9H 4D 9C KS",
    "6S 6H 2D 6C JS",
    "5S 6H 7D 8C 9S",
    "2D 5D 9D JD KD",
    "3S 3H 10D 10C 3D",
    "8S 8H 8D AC 8C",
    "5C 6C 7C 8C 9C",
    "10H JH QH KH AH",
)
POKER_MISSES = (
    *(
        "2S 5H 9D JC KS",
        "AS KH QD JC 9S",
        "2S 3H 4D 5C 7S",
        "2S 4H 5D 6C 7S",
        "AS 3H 4D 5C 6S",
        "AS 2H 3D 4C 6S",
    ),
    *(
        "JS QH KD AC 2S",
        "QS KH AD 2C 3S",
        "KS AH 2D 3C 4S",
        "QD KD AD 2D 3D",
        "5S 6H 6D 8C 9S",
        "8S 10H JD QC KS",
    ),
    *("10S JS QS KS AH", "9S JS QS KS AS", "AS 10H JD QC 9S", "5S 6S 7S 8S 10S", "10S 10H JD QC KS"),
)
POKER_ORDERS = ("JS JH 2D 7C 9S", "2S 2H AD AC 5S", "KS KH KD 2C 2S", "9S 10H JD QC KS", "AS AH AD 3C 7S")


def poker_sweep() -> Iterator[str]:
    """Every pair and every straight, and each other class at both ends of the ranks and in each suit."""
    for index, rank in enumerate(RANKS):
        second, third, fourth = (RANKS[(index + step) % 13] for step in (2, 5, 9))
        yield f"{rank}S {rank}D {second}H {third}C {fourth}S"
        if rank in ("A", "2", "K"):
            yield f"{rank}S {rank}D {second}H {second}C {fourth}S"
            yield f"{rank}S {rank}D {rank}H {third}C {fourth}S"
            yield f"{rank}S {rank}D {rank}H {third}C {third}S"
            yield f"{rank}S {rank}D {rank}H {rank}C {fourth}S"
    runs = [[RANKS[(low + step) % 13] for step in range(5)] for low in range(10)]
    for run in runs:
        yield " ".join(rank + suit for rank, suit in zip(run, "SHDCH", strict=True))
    for low, suit in zip((0, 1, 8, 7, 9, 9, 9), "SHDCSDC", strict=True):
        yield " ".join(rank + suit for rank in runs[low])
    for suit in "SHC":
        yield " ".join(rank + suit for rank in ("A", "3", "8", "10", "Q"))
