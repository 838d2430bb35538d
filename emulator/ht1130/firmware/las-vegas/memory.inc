; RAM, and the values that it holds.

; ---- Seats, in the order of play. A set of seats has a bit for each.
P1 = 0
P2 = 1
DEALER = 2
P1_BIT = 1 << P1
P2_BIT = 1 << P2
DEALER_BIT = 1 << DEALER
PLAYERS = P1_BIT | P2_BIT

.ram seat                               ; whose turn it is
.ram seat_bit                           ; the same as a set, after `test_seat`
.ram in_hand                            ; the seats that are neither out, dropped nor settled

; ---- Games, numbered as their keys
NO_GAME = 0
STUD5 = 1
STUD7 = 2
DRAW = 3
BLACKJACK = 4
.ram game

; ---- Cards: a row's ranks, then its suits. Rank 0 is an empty place.
.upper p1_cards, 2 * PLACES
.upper p2_cards, 2 * PLACES
.upper dealer_cards, 2 * PLACES
.ram down_places, 2                     ; the places that this game deals face down
.ram turned_up                          ; the seats whose down cards are on show
.ram discards, 2                        ; the places that the seat in turn is throwing away

; ---- Money: decimal digits, units first. A wallet is in ten's complement, so its last digit is its sign.
WALLET_DIGITS = 5
BET_DIGITS = 4
.ram p1_wallet, WALLET_DIGITS + 1
.ram p2_wallet, WALLET_DIGITS + 1
.ram p1_bet, BET_DIGITS
.ram p2_bet, BET_DIGITS
.ram pot, 6
.ram cash, 6                            ; a wallet or bet while it is worked on; `show` overwrites it
.alias cash_sign, cash + WALLET_DIGITS, 1
.ram sum, 6                             ; what is to be added to it or taken from it

; ---- Poker
.ram debts, 9                           ; what it would cost each seat to call
.alias p1_debt, debts, 3
.alias p2_debt, debts + 3, 3
.alias dealer_debt, debts + 6, 3
.ram paid_ante
.ram opener                             ; who acts first in this round
.ram yet_to_move
.ram dealer_raises                      ; in this round, his opening bet included
.ram rounds_left                        ; after this one

; ---- Blackjack, in poker's room
.alias hard_total, debts, 2             ; in decimal, an ace as 1
.alias has_ace, debts + 2, 1
.alias is_soft, debts + 3, 1
.alias points, debts + 4, 3             ; by seat: 0 up to 16, and then the total less 16
SEVENTEEN = 1
TWENTY_ONE = 5
BUST = 6

; ---- The dealer's decisions, which tests may replace
.ram move
.alias choice, move, 1
MOVE_DROP = 0
MOVE_CALL = 1                           ; higher moves are bets, from small to large

; ---- What the glass shows
.ram question
ASK_WALLET = 1
ASK_READY = 2
ASK_BET = 3
ASK_HIT = 4
ASK_DISCARD = 5

.ram message                            ; hides the question
LOOK_AWAY = 1
SHUFFLING = 2
CHECKS = 3
DROPS = 4
DOUBLES = 5
GET_LOST = 6
BANKRUPT = 7
ANTE = 8                                ; from here on, messages come with the amount
BETS = 9
RAISES = 10
CALLS = 11
DRAWS = 12
.ram amount, 3

.ram arrows
.ram stale_rows                         ; the seats whose cards must be drawn again
.ram gesture
EYES_RIGHT = 0b0001
DEALING = 0b0010

.ram outcome, 5
.alias winners, outcome, 1
.alias losers, outcome + 1, 1
.alias pushers, outcome + 2, 1
.alias winning_hand, outcome + 3, 1     ; its class plus one, or 0
.alias face, outcome + 4, 1
LEVEL = 0
SMILE = 1
FROWN = 2

; ---- Keys of either keypad. The digits are 0 to 9.
KEY_CHOICE = 5
KEY_SAME = 6
KEY_HIT = 7
KEY_DOUBLE = 8
KEY_STAND = 9
KEY_CLEAR = 10
KEY_ENTER = 11
KEY_DROP = 12
KEY_VIEW = 13

; ---- Effects, in the order of the channels in board.toml
KEY_SOUND = 0
BUZZ_SOUND = 1
SHUFFLE_SOUND = 2
DEAL_SOUND = 3
CHIPS_SOUND = 4
KNOCK_SOUND = 5
WIN_SOUND = 6
LOSE_SOUND = 7
PUSH_SOUND = 8
BANKRUPT_SOUND = 9
