; RAM, and the values that it holds. An address is row:column, as in R1:R0.

; ---- Cards. A card's suit lies one row under its rank; rank 0 is an empty place.
ACE = 1
JACK = 11
QUEEN = 12
KING = 13
BACK = 14                               ; a covered card, whose suit has all four bits
SPADES = 0b0001                         ; then hearts, diamonds and clubs

PLACES = 5
.ram player, PLACES, 0x10
.ram player_suits, PLACES, 0x20
.ram waiting, PLACES, 0x15              ; the split hand that is not being played
.ram waiting_suits, PLACES, 0x25
.ram dealer, 10, 0x30                   ; one deck gives the dealer ten cards at most
.ram dealer_suits, 10, 0x40
hole = dealer + 9                       ; the covered card's face; free again before the dealer draws
history = dealer                        ; in poker: the last five cards dealt

.ram deck, 16, 0x50                     ; a column a rank, a bit for each suit still to be dealt
.ram card_rank, 1, 0x6F                 ; the card just drawn
.ram card_suit, 1, 0x7F

NOISE_SIZE = 7
.ram noise, NOISE_SIZE, 0x01

; ---- Money: six decimal digits, units first. Each ends its row, so a loop ends when R0 wraps.
UNITS = 10
.ram bank, 6, 0x10 + UNITS
.ram prize, 6, 0x20 + UNITS
.ram amount, 6, 0x30 + UNITS            ; scratch, and the place for words on the readout
.ram bet, 6, 0x40 + UNITS

; ---- What the glass shows
.ram readout                            ; the row of the number on show
.ram scroll                             ; the dealer's first card on show
.ram marks, PLACES, 0x60
HIGHLIGHT = 0b0010
HOLD = 0b0100

.ram lamps, 3
hand_lamps = lamps
PLAYER = 0b0001
DEALER = 0b0010
SECOND_HAND = 0b0100
game_lamps = lamps + 1
BLACK_JACK = 0b0001
POKER = 0b0010
WIN = 0b0100
DRAW_OR_HOLD = 0b1000
side_lamps = lamps + 2
INSURANCE = 0b0001
SPLIT = 0b0010
DOUBLE = 0b0100
DOLLAR = 0b1000
.ram flashing                           ; the side lamps that flash

; ---- Keys. KEY1 to KEY5 are 1 to 5.
.ram key                                ; the key pressed in this frame, or 0
.ram key_seen                           ; the last scan
.ram key_down                           ; the last two scans that agreed
KEY_DEAL = 6
KEY_GAME = 7
KEY_MUTE = 8
KEY_POWER = 9
SEVERAL_KEYS = 15

; ---- Time, in frames, low nibble first
.ram beat, 2
.ram idle_time, 4
.ram pause_left

; ---- Sound
.ram muted
.ram speech                             ; what PA carries for the next frame

; ---- Blackjack
.ram hard_total, 2                      ; in binary, an ace as 1
.ram points                             ; the best total less POINTS_BASE, from 0 to BUST
.ram card_count
.ram dealer_points
.ram stake                              ; bets riding on the hand; 0 once it is settled
.ram waiting_stake
.ram second_lamp                        ; SECOND_HAND while `player` holds it
.if LATE_DEALER_NATURAL
.ram insured
.endif

; ---- Dealing and poker, in blackjack's room
cards_left = hard_total                 ; in binary; a hand is counted again after each draw
wanted_rank = hard_total
run_length = hard_total + 1
aces = points
paired_rank = card_count
hand_class = dealer_points

.ram step                               ; scratch, kept through a pause
