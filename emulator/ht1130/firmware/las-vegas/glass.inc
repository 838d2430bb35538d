; Where things are on the glass.

; ---- Numbers, by their first SEG
P1_WALLET_SEG = 0
P1_BET_SEG = 5
P2_WALLET_SEG = 9
P2_BET_SEG = 14
POT_SEG = 18
AMOUNT_SEG = 24

; ---- Three rows of card places, in the order of the seats
PLACES = 7
CARDS_AT = 0x80 + 2 * 27
TENS_AT = CARDS_AT + 3 * 3 * PLACES

; ---- Lamps on the digits' spare COM
P1_ARROW_LAMP = 8 * 0 + 7
P2_ARROW_LAMP = 8 * 1 + 7
DEALER_ARROW_LAMP = 8 * 2 + 7
P1_W_LAMP = 8 * 3 + 7
P2_W_LAMP = 8 * 4 + 7
DEALER_W_LAMP = 8 * 5 + 7
P1_L_LAMP = 8 * 6 + 7
P2_L_LAMP = 8 * 7 + 7
P1_MINUS_LAMP = 8 * 8 + 7
P2_MINUS_LAMP = 8 * 9 + 7
SMILE_LAMP = 8 * 10 + 7
FROWN_LAMP = 8 * 11 + 7
EYES_LEFT_LAMP = 8 * 12 + 7
EYES_RIGHT_LAMP = 8 * 13 + 7
DEALING_HAND_LAMP = 8 * 14 + 7
TABLE_LAMP = 8 * 15 + 7
TITLE_LAMP = 8 * 16 + 7
DOLLARS_LAMP = 8 * 17 + 7
HIGH_CARD_LAMP = 8 * 18 + 7
ONE_PAIR_LAMP = 8 * 19 + 7
TWO_PAIR_LAMP = 8 * 20 + 7
THREE_OF_A_KIND_LAMP = 8 * 21 + 7
STRAIGHT_LAMP = 8 * 22 + 7
FLUSH_LAMP = 8 * 23 + 7
FULL_HOUSE_LAMP = 8 * 24 + 7
FOUR_OF_A_KIND_LAMP = 8 * 25 + 7
ROYAL_LAMP = 8 * 26 + 7

; ---- Lamps after the tens of the card places
P1_PUSH_LAMP = 8 * 61 + 1
P2_PUSH_LAMP = 8 * 61 + 2
STUD5_LAMP = 8 * 61 + 3
STUD7_LAMP = 8 * 61 + 4
DRAW_LAMP = 8 * 61 + 5
BLACKJACK_LAMP = 8 * 61 + 6
ASK_WALLET_LAMP = 8 * 61 + 7
ASK_READY_LAMP = 8 * 62 + 0
ASK_BET_LAMP = 8 * 62 + 1
ASK_HIT_LAMP = 8 * 62 + 2
ASK_DISCARD_LAMP = 8 * 62 + 3
LOOK_AWAY_LAMP = 8 * 62 + 4
SHUFFLING_LAMP = 8 * 62 + 5
ANTE_LAMP = 8 * 62 + 6
BET_LAMP = 8 * 62 + 7
RAISE_LAMP = 8 * 63 + 0
CALL_LAMP = 8 * 63 + 1
CHECK_LAMP = 8 * 63 + 2
DROP_LAMP = 8 * 63 + 3
DRAWS_LAMP = 8 * 63 + 4
DOUBLE_LAMP = 8 * 63 + 5
GET_LOST_LAMP = 8 * 63 + 6
BANKRUPT_LAMP = 8 * 63 + 7
