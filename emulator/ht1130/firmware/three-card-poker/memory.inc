; Keys, sounds, lamps and variables.

HANDS = 5
DEALER = HANDS                          ; his cards follow the hands' in each array

; The HAND keys are 0 to 4.
KEY_CHIP_DOWN = 5
KEY_CHIP_UP = 6
KEY_CLEAR = 7
KEY_ANTE_DOWN = 8
KEY_ANTE_UP = 9
KEY_PAIR_DOWN = 10
KEY_PAIR_UP = 11
KEY_DEAL = 12
KEY_PLAY = 13
KEY_FOLD = 14

; The channels of board.toml.
CLICK = 0
CHIP_MOVED = 1
REFUSED = 2
CARDS_DEALT = 3
FOLDING = 4
ROUND_WON = 5
ROUND_LOST = 6
NEW_GAME = 7
GAME_OVER = 8

; The bits of these are those of their lamps.
.ram prompt
PLACE_BETS = 1
PLAY_OR_FOLD = 2
PAYING = 4
DEAL_AGAIN = 8

.ram notices
QUALIFIES = 1
DOES_NOT_QUALIFY = 2
BROKE = 4

.ram circles, HANDS
SELECTED = 1
HAS_ANTE = 2
HAS_PAIR_PLUS = 4
HAS_PLAY = 8

.ram outcomes, HANDS
FOLDED = 1
WON = 2
LOST = 4
TIED = 8

.ram first_ranks, HANDS + 1             ; 0 until dealt
.ram second_ranks, HANDS + 1
.ram third_ranks, HANDS + 1
.ram first_suits, HANDS + 1
.ram second_suits, HANDS + 1
.ram third_suits, HANDS + 1

.ram bank, 6
.ram staked, 4
.ram winnings, 6
.ram chip_size                          ; 0 to 3

; The selected hand, with a working copy of its stakes.
.ram hand
.ram ante, 3
.ram pair_plus, 3
.ram payout, 5
.upper antes, HANDS * size(ante)
.upper pair_pluses, HANDS * size(pair_plus)

; Strengths compare as numbers: the combination, then three ranks in order of weight.
.ram strength, 4
.ram dealer_strength, 4
.alias combination, strength + 3, 1
HIGH_CARD = 0
PAIR = 1
FLUSH = 2
STRAIGHT = 3
THREE_OF_A_KIND = 4
STRAIGHT_FLUSH = 5

KEPT_ROW = 5                            ; of work bank 1: from here up, a reset clears nothing
