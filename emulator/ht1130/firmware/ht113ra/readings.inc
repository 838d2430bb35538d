; Where the datasheet can be read two ways, 1 builds the other reading. docs/devices/ht113ra.md explains each.

BET_WRAPS = 0
THREE_SEVENS = 0
FIVE_CARDS_STAND = 0
DEALER_WINS_TIES = 0
SPLIT_EQUAL_RANKS = 0
LATE_DEALER_NATURAL = 0
POKER_RETURNS_STAKE = 0
DOUBLE_UP_ON_KEY4 = 0
GUESS_PAYS_TWICE_BET = 0
ACE_HIGH_IN_GUESS = 0
