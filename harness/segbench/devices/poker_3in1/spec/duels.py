"""Hold'em showdowns that turn on one card: two pairs of hole cards, the higher first, and the board."""

# For each class: a difference at each step of its tie-break, against what the later steps say, and a tie.
TIE_BREAKS = (
    "AS 3H / KD QC / 2S 5D 7C 9H JS",
    "KS 3H / QD JC / AS 5D 7C 9H 2S",
    "QS 3H / JD 10C / AS KD 7C 5H 2S",
    "JS 3H / 9D 8C / AS KD QC 5H 2S",
    "AS 8H / AD 7C / KS QD 10C 3H 2S",
    "AS 4H / AD 3C / KS QD 10C 8H 2S",
    "9S 9H / 8D AC / 8S 2D 4C JH KS",
    "AS 3H / KD QC / 9S 9D 7C 5H 2S",
    "KS 3H / QD JC / 9S 9D AC 5H 2S",
    "8S 3H / 7D 6C / 9S 9D AC KH 2S",
    "8S 3H / 7D 6C / 9S 9D AC KH JS",
    "KS 2H / QD JC / KD QS JH 2C 7D",
    "8S 8H / 7D AC / KD KS 7H 2C 4D",
    "JS 3H / 10D 9C / KD KS 5H 5C 2D",
    "JS 3H / 10D 9C / KD KS 5H 5C AD",
    "9S 9H / 8D 8C / 9D 8S 2H KC 4D",
    "AS 3H / KD QC / 7S 7D 7C 9H 2S",
    "JS 3H / 10D 9C / 7S 7D 7C AH 2S",
    "JS 3H / 10D 9C / 7S 7D 7C AH KS",
    "JH 2D / 5H 4D / 7S 8D 9C 10H 6S",
    "JH AD / JD 2C / 7S 8D 9C 10H 3S",
    "AS 3S / KS QS / 9S 7S 5S 2H 2D",
    "KS 3S / QS JS / AS 7S 5S 2H 2D",
    "QS 3S / JS 9S / AS KS 5S 2H 2D",
    "9S 2S / 8S 7S / AS KS JS 4H 4D",
    "4S 3H / 3S AH / AS KS JS 9S 6D",
    "2S 3H / 4D 5C / AS KS 9S 7S 6S",
    "9H 2D / 8H AD / 9S 9D 8S 8D 2C",
    "JH JD / 10H 10D / 6S 6D 6C 2H AS",
    "JH AD / JC 3D / 6S 6D 6C JS 2H",
    "9H 9C / 8H 8C / 9S 9D 8S 8D AC",
    "AH 2D / KH KD / 7S 7H 7D 7C 3S",
    "KH 2D / QH QD / 7S 7H 7D 7C AS",
    "9S 2H / 4S AS / 5S 6S 7S 8S KD",
    "AS KS / 3H 3D / 5S 6S 7S 8S 9S",
    "2H 3D / 4C 5H / 10S JS QS KS AS",
)

# Each class against the one below it, and seven cards that could be taken for more or less than they are.
CLASSES = (
    "2H 3D / AD KC / 2S 6D 8C 10H QS",
    "2H 6H / AD AC / 2S 6D 8C 10H QS",
    "2H 2D / QD 10C / 2S 6D 8C 10H QS",
    "7H 9D / QD QC / 2S 6D 8C 10H QS",
    "3S 4S / 7H 9D / 2S 6S 8C 10H QS",
    "6H 6D / AS KS / 2S 6S 2C 10H QS",
    "2H 2D / QH QD / 2S 6S 2C 10H QS",
    "3S 4S / 2H 2D / 2S 6S 2C 10H 5S",
    "AS KS / 9S 8S / 10S JS QS 2H 3D",
    "AH 9D / KH KD / 2S 3D 4C 5H KS",  # the low straight
    "6H 9D / AH 9C / 2S 3D 4C 5H KS",
    "AS 9D / KS QS / 2S 3S 4S 5S 9H",
    "6S 9D / AS 9C / 2S 3S 4S 5S KH",
    "AH 6D / AD 9C / 2S 3D 4C 5H KS",  # and one above it, with the ace still there
    "9H 9D / 2H 3D / QS KD AC 7H 5S",  # no straight wraps
    "AH 4D / 3H 3D / KS KD QC QH 2S",  # a third pair is no more than a kicker
    "9H 9D / 8H 7D / KS KD QC QH 2S",  # and no less
    "JH JD / 9H 9D / KS KD 4C 4H 2S",  # the lowest of three pairs is dropped
    "9H 2D / 5H 5D / KS KD KC 5S 9S",  # two threes make a full house
    "9H 9D / 5H 2D / KS KD KC 5S 9S",
    "KH 5H / KC 3D / KS KD 5S 3S 2C",
    "QH QD / JH 3D / 7S 7H 7D 7C 3S",  # a pair beside four is one kicker
    "8S 3H / 4D 5C / AS KS 9S 7S 6S",  # a sixth of the suit, and a seventh
    "QS 2S / JS 10S / AS KS 8S 4S 3S",
    "AS 3S / 9H 2S / 5S 6S 7S 8D KD",  # a straight and four of a suit
    "AS 3D / 9H 2S / 5S 6S 7S 8D KS",  # a straight and a flush are no straight flush
    "9S 2D / AS KS / 5S 6S 7S 8S 10D",  # a straight flush beside a higher straight or flush
    "KS AH / 8S 2D / 9S 10S JS QS 3D",
    "9H 9D / KH KD / 5S 6D 7C 8H KS",  # a straight with a pair or three in it
    "8S 8D / KH KD / 5S 6D 7C 8H 4S",
)
