; The course of the three poker games.

poker:
    CALL take_antes
    CALL deal_round
    CALL deal_round
    switch [game]
    case STUD5
        MOV [rounds_left],3
    case STUD7
        MOV [rounds_left],4
        CALL deal_round
    default
        MOV [rounds_left],1
        CALL deal_round
        CALL deal_round
        CALL deal_round
    endswitch

    loop
        CALL betting_round
        break if not [rounds_left]
        DEC [rounds_left]
        if [game] == DRAW
            CALL discarding_round
        else
            CALL deal_round
        endif
    endloop
    JMP showdown

routine take_antes, nested
    set_bits in_hand, DEALER_BIT
    MOV [paid_ante],[in_hand]
    set_number sum, 1
    copy amount, sum
    for [seat] = P1 to DEALER
        test_seat in_hand
        CALL pay_sum_into_pot if A
    endfor
    say ANTE, CHIPS_SOUND, 6
endroutine

; The dealer's money has no end.
routine pay_sum_into_pot, nested
    add_to pot, sum
    CALL lose_sum if [seat] != DEALER
endroutine

; If this leaves one seat, the hand ends here.
routine drop_out, nested
    remove_seat in_hand
    CALL clear_row
    say_move DROPS, KNOCK_SOUND
    MOV A,[in_hand]
    DEC A
    AND A,[R1R0]
    JMP last_seat_wins if not A
endroutine

routine next_seat
    INC [seat]
    MOV [seat],P1 if [seat] > DEALER
endroutine
