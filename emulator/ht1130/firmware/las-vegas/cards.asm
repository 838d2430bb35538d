; The three rows of cards.

; R1R0 points at the rank in place R4 of seat R3.
.macro point_at_card
    switch R3
    case P1
        MOV R1R0,p1_cards + R4
    case P2
        MOV R1R0,p2_cards + R4
    default
        MOV R1R0,dealer_cards + R4
    endswitch
.endmacro

.macro point_at_its_suit
    MOV A,R0
    ADD A,PLACES
    MOV R0,A
.endmacro

routine read_one_card
    upper
        point_at_card
        MOV R4,[R1R0]
        point_at_its_suit
        MOV R2,[R1R0]
    endupper
    MOV [card_rank],R4
    MOV [card_suit],R2
endroutine

; To place R4 of the seat in turn.
routine write_one_card
    MOV R3,[seat]
    upper
        point_at_card
    endupper
    MOV R3,R1
    MOV R2,R0
    MOV R4,[card_rank]
    upper
        MOV [R3R2],R4
    endupper
    MOV A,R2
    ADD A,PLACES
    MOV R2,A
    MOV R4,[card_suit]
    upper
        MOV [R3R2],R4
    endupper
    READ R4A,bit_of + [seat]
    OR [stale_rows],A
endroutine

routine clear_row, nested
    MOV R3,[seat]
    MOV R4,0
    upper
        point_at_card
        MOV R2,0
        MOV R4,PLACES
        CALL fill_digits
    endupper
    CALL find_seat_bit
    add_seat stale_rows
endroutine

; Deals into the first empty place of the seat in turn, scrolling a full row. R4 returns the rank.
routine deal_to_seat, nested
    .local index
    .local rank
    for [index] = 0 below PLACES
        read_card [seat], [index]
        break if not [card_rank]
    endfor
    if [card_rank]
        for [index] = 1 below PLACES
            read_card [seat], [index]
            MOV R4,[index]
            DEC R4
            CALL write_one_card
        endfor
        MOV [index],PLACES - 1
    endif
    CALL deal_card
    MOV [rank],[card_rank]
    write_card [index]

    MOV A,EYES_RIGHT | DEALING
    XOR [gesture],A
    MOV [arrows],0
    CALL show
    announce DEAL_SOUND
    pause 1
    clear_bits gesture, DEALING
    CALL show
    pause 1
    MOV R4,[rank]
endroutine

routine deal_round, nested
    for [seat] = P1 to DEALER
        test_seat in_hand
        CALL deal_to_seat if A
    endfor
endroutine

; Turns up the down cards of the seats in R4, and leaves time to read them.
routine turn_up, nested
    MOV A,R4
    OR [turned_up],A
    OR [stale_rows],A
    MOV [arrows],0
    CALL show
    pause 6
endroutine

; Both rate cards of seat R4 into `strength`.
routine rate_all_cards, nested
    .local whose
    .local index
    MOV [whose],R4
    CALL clear_hand
    for [index] = 0 below PLACES
        read_card [whose], [index]
        add_to_hand [card_rank], [card_suit]
    endfor
    CALL rate_hand
endroutine

routine rate_up_cards, nested
    .local whose
    .local index
    MOV [whose],R4
    CALL clear_hand
    for [index] = 0 below PLACES
        test_place down_places, [index]
        if not A
            read_card [whose], [index]
            add_to_hand [card_rank], [card_suit]
        endif
    endfor
    CALL rate_hand
endroutine
