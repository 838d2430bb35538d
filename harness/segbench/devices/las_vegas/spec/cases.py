"""The hands that stacked procedures deal. They carry no expected results: the monitor works those out."""

from collections.abc import Iterator

from segbench.cards import RANKS

# The dealer's down and up cards / P1's two / P2's two, if he plays / later cards: Hit, Stand and Double.
BLACKJACK = (
    *("10 8 / 10 9 /: S", "10 9 / 10 8 /: S", "10 8 / 9 9 /: S", "10 6 / 10 2 / 10: S", "10 8 / 10 6 / 6: H"),
    *("10 8 / 10 6 / 5: HS", "10 8 / K Q / J: H", "10 8 / 10 5 / 6 A: HH", "10 6 / 10 4 / 7 5: HS"),
    *(f"10 9 / {rank} {11 - int(rank)} / 8: HS" for rank in "23456789"),
    *(f"10 10 / 10 {rank} /: S" for rank in "JQK"),
    *(f"{rank} 9 / 10 9 /: S" for rank in "JQK"),
    # The dealer's totals around 17 and 21, hard and soft.
    *(f"10 6 / 10 9 / {rank}: S" for rank in "A2456"),
    *("10 7 / 10 7 /: S", "10 7 / 10 6 /: S", "9 7 / 2 3 / 10: S", "10 5 / 10 8 / A 2: S"),
    *("A 6 / 10 8 / 2: S", "6 A / 10 7 / 10: S", "A 5 / 10 8 / A 3: S", "A 5 / 10 8 / 10 3: S"),
    *("A 7 / 10 7 /: S", "A A / 10 9 / 10 8: S", "A 2 / 10 9 / 9 10: S", "2 2 / 10 9 / 2 3 3 4 K: S"),
    # Soft hands, and long ones.
    *("10 8 / A 8 /: S", "10 8 / A 6 / 10: HS", "10 8 / A A / 9: HS", "10 8 / A 5 / 10 6: HH"),
    *("10 8 / A 9 / A: HS", "10 8 / 2 3 / 4 2 5: HHHS", "10 8 / 7 7 / 7: HS"),
    *("2 2 / 10 8 / 2 2 4 A A A A 3: S", "10 8 / 2 2 / 3 2 3 A A 2 A 3: HHHHHHHHS"),
    "10 8 / 2 2 / 3 2 3 A A 2 K: HHHHHHH",
    # Naturals.
    *("9 7 / A K /", "10 6 / 10 A /", "8 A / Q A /", "A K / 10 9 /", "10 A / 6 5 /", "A J / A Q /"),
    "A K / 10 6 / 5: HS",
    # DOUBLE DOWN.
    *("10 8 / 5 4 / 10: D", "10 8 / 6 4 / 2: D", "10 8 / 6 5 / 7: D", "10 6 / 9 2 / 2 10: D"),
    *("10 8 / 5 3 /: DS", "10 8 / 7 5 /: DS", "10 8 / 10 9 /: DS", "10 8 / K Q /: DS", "10 8 / 5 5 / A: D"),
    *("10 8 / 4 2 / 3: HDS", "10 8 / 2 3 / 5: HDS", "10 8 / 4 5 / 2: HDS"),
    *("10 8 / A 8 / 2: D", "10 8 / 9 A / 5: D", "10 8 / A 7 /: DS", "10 8 / A A /: DS"),
)
TWO_AT_BLACKJACK = (
    *("10 8 / 10 9 / 10 7 /: SS", "10 8 / 10 7 / 10 9 /: SS", "10 8 / 9 9 / 10 10 /: SS"),
    *("10 8 / 10 9 / 10 8 /: SS", "10 6 / 10 6 / 10 2 / 9 10: HS", "10 6 / 10 2 / 10 6 / 9 10: SH"),
    *("10 6 / 10 6 / 10 5 / 9 10: HH", "10 6 / A K / 10 9 / 5: S", "10 6 / 10 9 / A K / 2: S"),
    *("10 6 / A K / J A /", "A K / A Q / 10 9 /", "K A / 10 9 / A Q /", "10 8 / 6 5 / 5 4 / 9 2: DD"),
    *("10 8 / 2 3 / 6 4 / 4 10 10: HHSD", "10 8 / 5 5 / 2 2 / 10 2 2 3 3 A A 4: DHHHHHHHS"),
)
# Wallets and bets on either side of what DOUBLE DOWN needs.
SHORT_OF_MONEY = ((50, 30), (59, 30), (60, 30), (1, 1), (1997, 999), (1998, 999), (1000, 500), (999, 500))

# Showdowns, as one hand for each seat. Each class at its lowest meets the one below it at its highest.
LADDER = (
    "10H JH QH KH AH / 9S 10S JS QS KS / 8C 8D 8H 8S AC",
    "2C 3C 4C 5C 6C / AS AH AD AC KS / KD KH KC QD QH",
    "2S 2H 2D 2C 3S / AS AH AD KC KS / 4H 9H JH QH KH",
    "2S 2H 2D 3C 3S / AH KH QH JH 9H / 10S JD QC KS AD",
    "2D 3D 4D 5D 7D / 10S JH QC KS AH / 9S 9H 9C 4S 5H",
    "2S 3H 4D 5C 6S / AS AH AD KC QS / KS KH QD QC JS",
    "2S 2H 2D 3C 4S / AS AH KD KC QS / JS JH 9D 8C 7S",
    "2S 2H 3D 3C 4S / AS AH KD QC JS / 10S 9H 7D 6C 5S",
    "2S 2H 3D 4C 5S / AS KH QD JC 9S / 10S 8H 7D 6C 4S",
)
CLOSE_CALLS = (
    "10S 10H 10D 5C 5S / 9S 9H 9D KC KS / 2S 2H 2D AC AS",
    "4H 6H 7H JH KH / 3S 6S 7S JS KS / 8D 9D 10D QD 2D",
    "AC 2C 3C 4C 6C / KS QS JS 10S 8S / KD QD JD 9D 8D",
    "3S 3H QD QC 2S / JS JH 10D 10C AS / 2H 2D QS QH KD",
    "3S 3H QD QC 8S / 3D 3C QS QH 7S / 4S 4H JD JC AS",
    "7S 7H 2D 3C 4S / 6S 6H AD KC QS / 5S 5H AH KD QC",
    "AS AH 2D 3C 4S / KS KH AD QC JS / 2S 2H 9D 8C 7S",
    "6S 6H AD 9C 3S / 6D 6C AS 9H 2S / 5S 5H AH KD QC",
    "6S 6H AD 3C 2S / 6D 6C KS QH JS / 7S 9H JD KC 4S",
    "KS JH 10D 8C 5S / JS 10H 8D 7C 5H / KH JD 10C 7S 5D",
    "AS 6H 4D 3C 2S / KS QH JD 10C 8S / KH QD JC 10S 7S",
    "KS JH 9D 5C 3S / KH JD 9C 5S 2S / QS JC 9H 8D 7S",
    "9S 10H JD QC KS / 8S 9H 10D JC QS / 4S 5H 6D 7C 8H",
    "10S JH QD KC AS / 9S 10H JD QC KS / 2S 3H 4D 5C 7S",
    "8S 8H 8D 2C 3S / 7S 7H 7D AC KS / 2S 2H 2D AH KD",
    "9S 9H 9D 9C 2S / 8S 8H 8D 8C AS / 3S 3H 3D 3C KS",
    "5C 6C 7C 8C 9C / 4H 5H 6H 7H 8H / 2S 3S 4S 5S 6S",
    # The ace at either end, and hands one card short.
    "2S 3H 4D 5C 6S / AS 2H 3D 4C 5S / KS KH KD 9C 8S",
    "AS 2H 3D 4C 5S / KS KH KD 9C 8S / QS QH JD JC 7S",
    "AD 2D 3D 4D 5D / KS KH KD KC 8S / 6S 6H 6D 7C 7S",
    "2D 2C 7D 8C 9H / QS KH AD 2S 3H / JS QH KD AC 2H",
    "3D 3C 7D 8C 9H / 5S 6S 7S 8S 10H / AH KH QH JH 9S",
)
TIES = (
    "3S 3H QD QC 8S / 3D 3C QS QH 8H / 2S 4H 6D 9C JS",
    "4H 6H 7H JH KH / 4S 6S 7S JS KS / 2D 2C 9D 9C AD",
    "4S 6S 7S JS KS / 4H 6H 7H JH KH / 2D 2C 9D 9C AD",
    "5S 6H 7D 8C 9S / 5H 6D 7C 8S 9H / 5D 6C 7S 8H 9D",
    "KS 10H 8D 5C 2S / 2H 5D 8C 10S KH / QS JH 9D 4C 3S",
)
# In each the winner needs his last cards, or has more than five that count.
SEVEN_CARDS = (
    "7S 2H AD AC 7H 10S AH / KS QS 9S 4S 3S 8D 8C / 5D 6C 7D 8H 9C JD JC",
    "2S 9H 3D 4C KS 5H 6D / AS AH AD QC JS 8H 7D / 10S 10H 9D 9C 2H 3C KD",
    "2C KD 5H 7H 9H JH 3H / 8S 9D 10C JS QD 2S 3D / AS AD 4C 4D 6S 6C KS",
    "2S 2H 9D 9C QS QH AD / 9S 9H QD QC KS 3H 4D / 5S 5H 6D 6C 8S 8H JD",
    "4S 4H 4D JC JS JH 2D / 10S 10H 10D AC AS 3H 5D / 6S 7H 8D 9C KS KH 2C",
    "AD KC 3S 4S 5S 6S 7S / 9H 9D 9C 9S 2H 3D KH / 8H 10H JH QH AH 2C 4D",
    "2D 3C 10S JS QS KS AS / 5H 6H 7H 8H 9H 10H 2C / 4D 4C 4H 4S AD AC AH",
    "5S 6S 7S 8S 9H KS 2D / 10D JC QH KD AC 3H 3C / 4D 4C 4H 2S 9D JH QC",
    "AS AH KD QC 9S 2H 3D / AD AC KS QH 8S 7H 6D / 2S 4H 5D 7C 10S JH KC",
    "AS AH KD QC 9S 2H 3D / AD AC KS QH 9H 7H 6D / 2S 4H 5D 7C 10S JH KC",
    "3S 3H 3D 3C 5S 5H 5D / 2S 2H 2D 2C AS AH KD / 6S 7H 8D 9C 10S JH QD",
    "4S 5H 6D 7C 8S 9H 10D / 5S 6H 7D 8C 9S KH KD / 2S 2H 2D AC QS JH 3D",
)
# Five-card draw: P1 / the dealer / the cards that come next, and P1's discards.
DRAWS = (
    ("2H 5H 8H JH KS / 6S 7D 8C 9S 10D / 9H", "5 ENTER"),
    ("2H 5H 8H JH KH / 6S 7D 8C 9S 10D / 3S 3D", "1 2 ENTER"),
    ("2H 5H 8H JH KS / 6S 7D 8C 9S 10D / 5S 5D 5C", "1 3 5"),
    ("KH KS 8H 8S 2D / AS 3D AC 9S 6D / AH 4C 4D", "ENTER"),
    ("KH KS 8H 8S 2D / 3D QS 9S 6D QC / 5C 7H JD 10C", "5 ENTER"),
)
# Five-card stud in which the lead in cards showing changes hands, or is shared.
OPENERS = (
    "2S AH 3D 4C 9S / AS KH KD 5C 6S / 3S QH 7D QC QS",
    "2S 9H 9D 4C 4S / AS 10H 2D 10C 3S / 3H JH 8D 7C JS",
    "2S KS 5D 7C 8S / 3S KH 6D 7D 9S / 4S KD 6C 7H 10S",
    "2S 9S 10S JS QS / 3H 4H 4D 6C 7D / AC 8D KC AH 5D",
)


def every_card_in_play() -> Iterator[str]:
    """Each pair against the one below it, and each straight."""
    ranks = (*RANKS[1:], RANKS[0])
    for place in range(1, len(ranks)):
        high, low = ranks[place], ranks[place - 1]
        a, b, c, d, e = (ranks[(place + step) % len(ranks)] for step in (2, 4, 6, 8, 9))
        yield f"{high}S {a}H {high}D {b}C {c}S / {low}H {low}C {a}D {d}S {e}H / {a}S {b}H {c}D {d}C {e}S"
    for place in range(1, len(ranks) - 4):
        runs = (ranks[start : start + 5] for start in (place, place - 1))
        suited = (zip(run, suits, strict=True) for run, suits in zip(runs, ("SHDCS", "HDCSH"), strict=True))
        yield " / ".join(" ".join(map("".join, hand)) for hand in suited)
