; Let It Ride, from the deal on. The three bets are in the pot.

LOWEST_PAYING_PAIR = 10

.table ride_odds                        ; from a high card to a royal flush
    .byte 0, 1, 2, 3, 5, 8, 11, 5 | TENS, 2 | HUNDREDS, 1 | THOUSANDS
.endtable

let_it_ride:
    deal_face_up 3
    MOV [next_place],BOARD_ROW
    deal_face_down 2
    MOV [next_place],BOARD_ROW
    CALL pull_or_ride
    CALL pull_or_ride
    CALL rate_player
    light_class PLAYER_CLASS_LAMPS, player_class
    pause SHOWDOWN_PAUSE
    JMP dealer_wins if [player_class] == HIGH_CARD
    JMP dealer_wins if [player_class] == ONE_PAIR and [top_rank] < LOWEST_PAYING_PAIR
    copy amount, pot
    pay_odds ride_odds
    JMP player_wins

; Then turns up the next card of the board.
routine pull_or_ride, nested
    MOV [RIDE_LAMPS],PULL_AND_RIDE
    MOV [wanted_keys],1 << KEY_RAISE | 1 << KEY_FOLD
    CALL await_wanted_key
    CALL stop_waiting
    if [key] == KEY_RAISE
        price 1
        CALL pay_out
        CALL show_stake
    else
        announce KNOCK_SOUND
    endif
    pause CARD_PAUSE
    CALL draw_face
    CALL after_card
endroutine
