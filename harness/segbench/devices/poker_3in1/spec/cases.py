"""Hands worth dealing. Nothing here says how they should come out."""

# Five cards each: every class at its weakest and its strongest, and hands that only just miss one.
HANDS = (
    *("AS KH 4D 3C 2S", "AH KD QC JS 9H", "2S 2H 5D 4C 3S", "9S 9H AD KC QS", "10S 10H 4D 3C 2D"),
    *("AS AH KD QC JS", "3S 3H 2D 2C 4S", "AS AH KD KC QS", "2S 2H 2D 4C 3S", "AS AH AD KC QS"),
    *("2S 3H 4D 5C 6S", "AS 2H 3D 4C 5S", "10S JH QD KC AS", "QS KH AD 2C 3S", "2H 3H 4H 5H 7H"),
    *("AD KD QD JD 9D", "AC KC QC JC 9S", "2S 2H 2D 3C 3S", "AS AH AD KC KS", "2S 2H 2D 2C 3S"),
    *("AS AH AD AC KS", "2D 3D 4D 5D 6D", "AC 2C 3C 4C 5C", "9H 10H JH QH KH", "JS QS KS AS 2S"),
    *("10S JS QS KS AS", "AD QD 10D KD JD"),
)

# Pairs of hands, each dealt both ways round: neighbouring classes, and then each step of a tie-break.
CARIBBEAN_DUELS = (
    ("AS KH 4D 3C 2S", "AH QD JC 10S 9H"),
    ("KS QH JD 10C 8S", "7H 5D 4C 3S 2H"),
    ("AS KH 9D 5C 3S", "AH KD 9C 5S 2H"),
    ("AS KH 9D 5C 3S", "AH KD 9C 5S 3H"),
    ("2S 2H 5D 4C 3S", "AH KD QC JS 9H"),
    ("3S 3H 2D 2C 4S", "AS AH KD QC JS"),
    ("2S 2H 2D 4C 3S", "AS AH KD KC QS"),
    ("AC 2H 3D 4C 5S", "AS AH AD KC QS"),
    ("2S 3H 4D 5C 6S", "AS 2H 3D 4C 5S"),
    ("2H 3H 4H 5H 7H", "10S JH QD KC AS"),
    ("2S 2H 2D 3C 3S", "AD KD QD JD 9D"),
    ("2S 2H 2D 2C 3S", "AS AH AD KC KS"),
    ("2D 3D 4D 5D 6D", "AS AH AD AC KS"),
    ("10S JS QS KS AS", "9H 10H JH QH KH"),
    ("10S JS QS KS AS", "10H JH QH KH AH"),
    ("9S 9H 4D 3C 2S", "8S 8H AD KC QS"),
    ("9S 9H KD 7C 3S", "9D 9C KH 7S 2H"),
    ("KS KH 2D 2C 3S", "QS QH JD JC AS"),
    ("KS KH 5D 5C 2S", "KD KC 4S 4H AS"),
    ("KS KH 5D 5C 3S", "KD KC 5S 5H 2S"),
    ("4S 4H 4D 3C 2S", "3S 3H 3D AC KS"),
    ("KS 9S 7S 5S 3S", "KH 9H 7H 5H 2H"),
    ("4S 4H 4D 2C 2S", "3S 3H 3D AC AS"),
    ("4S 4H 4D 4C 2S", "3S 3H 3D 3C AS"),
    ("AS AH AD AC KS", "KH QD JC 9S 8H"),
)

# Two pairs of hole cards, dealt both ways round, and the board.
HOLDEM_DUELS = (
    ("AS 3H", "KD QC", "2S 5D 7C 9H JS"),  # high cards
    ("AS 8H", "AD 7C", "KS QD 10C 3H 2S"),  # the fifth card decides
    ("AS 4H", "AD 3C", "KS QD 10C 8H 2S"),  # the sixth does not
    ("2H 3D", "AD KC", "2S 6D 8C 10H QS"),  # each class against the one below
    ("2H 6H", "AD AC", "2S 6D 8C 10H QS"),
    ("2H 2D", "QD 10C", "2S 6D 8C 10H QS"),
    ("7H 9D", "QD QC", "2S 6D 8C 10H QS"),
    ("3S 4S", "7H 9D", "2S 6S 8C 10H QS"),
    ("6H 6D", "AS KS", "2S 6S 2C 10H QS"),
    ("2H 2D", "QH QD", "2S 6S 2C 10H QS"),
    ("3S 4S", "2H 2D", "2S 6S 2C 10H 5S"),
    ("AS KS", "9S 8S", "10S JS QS 2H 3D"),
    ("AH 9D", "KH KD", "2S 3D 4C 5H KS"),  # the low straight
    ("6H 9D", "AH 9C", "2S 3D 4C 5H KS"),
    ("2H 3D", "9H 9D", "QS KD AC 7H 5S"),  # no straight wraps
    ("JH 2D", "5H 4D", "7S 8D 9C 10H 6S"),  # the top five of a longer run
    ("3H 3D", "AH 4D", "KS KD QC QH 2S"),  # a third pair is no more than a kicker
    ("5H 5D", "9H 2D", "KS KD KC 5S 9S"),  # two threes make a full house
    ("AH 2D", "KH KD", "7S 7H 7D 7C 3S"),  # the kicker to four on the board
    ("2S 3H", "4D 5C", "AS KS 9S 7S 6S"),  # a sixth of the suit that is too low to count
    ("8S 3H", "4D 5C", "AS KS 9S 7S 6S"),  # and one that is not
    ("9H 2S", "AS 3S", "5S 6S 7S 8D KD"),  # a straight and four of a suit
    ("9H 2S", "AS 3D", "5S 6S 7S 8D KS"),  # a straight and a flush are no straight flush
    ("2H 3D", "4C 5H", "10S JS QS KS AS"),  # the board plays
)
