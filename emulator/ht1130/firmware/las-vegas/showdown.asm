; The end of a poker hand, and the result of any hand.

showdown:
    MOV R4,[in_hand]
    CALL turn_up
    CALL share_pot_among_best
    JMP end_of_poker

last_seat_wins:
    CALL clear_bets
    MOV [winners],[in_hand]
    copy sum, pot
    CALL pay_each_winner

end_of_poker:
    MOV A,[winners]
    XOR A,[paid_ante]
    MOV [losers],A
    if [winners] == DEALER_BIT
        MOV R4,SMILE
    elif [winners] & DEALER_BIT
        MOV R4,LEVEL
    else
        MOV R4,FROWN
    endif
    CALL show_result
    JMP next_hand

routine share_pot_among_best, nested
    .local first_winner
    .local shares
    MOV [seat],[opener]
    MOV [shares],0
    loop
        test_seat in_hand
        if A
            MOV R4,[seat]
            CALL rate_all_cards
            MOV R4,STRONGER
            CALL compare_with_best if [shares]
            if R4 == STRONGER
                CALL keep_as_best
                MOV [winning_hand],[hand_class]
                INC [winning_hand]
                MOV [first_winner],[seat]
                MOV [winners],[seat_bit]
                MOV [shares],1
            elif R4 == EQUAL
.if ONE_WINNER_TAKES_TIE == 0
                add_seat winners
                INC [shares]
.endif
            endif
        endif
        CALL next_seat
    until [seat] == [opener]

    MOV R4,[shares]
    CALL divide_pot
    MOV [shares],R4
    CALL pay_each_winner
    clear sum
    MOV [sum],[shares]
    MOV [seat],[first_winner]
    CALL gain_sum if [seat] != DEALER
endroutine

; Long division by R4: `sum` gets the share, and R4 the odd dollars.
routine divide_pot, nested
    .local divisor
    .local index
    .local tens
    .local units
    MOV [divisor],R4
    MOV [tens],0
    clear sum
    for [index] = size(pot) - 1 downto 0
        MOV [units],[pot + [index]]
        loop
            MOV A,[units]
            SUB A,[divisor]
            MOV R4,A
            if NC
                break if not [tens]
                DEC [tens]
                MOV A,R4
                ADD A,10
                MOV R4,A
            endif
            MOV [units],R4
            INC [sum + [index]]
        endloop
        MOV [tens],[units]
    endfor
    MOV R4,[tens]
endroutine

routine pay_each_winner, nested
    for [seat] = P1 to P2
        test_seat winners
        CALL gain_sum if A
    endfor
endroutine

; R4 is the dealer's face.
routine show_result, nested
    MOV [face],R4
    MOV [arrows],0
    CALL show
    READ R4A,sound_of_face + [face]
    MOV R4,A
    CALL play_effect
    pause 10
endroutine

.table sound_of_face
    .byte PUSH_SOUND, LOSE_SOUND, WIN_SOUND
.endtable
