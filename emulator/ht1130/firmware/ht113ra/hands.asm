; The cards on the table.

; Deals one card to the hand on show.
routine deal, nested
    CALL draw_card
    CALL lay_card
endroutine

routine deal_covered, nested
    CALL draw_card
    copy_card hole, card_rank
    MOV [card_rank],BACK
    MOV [card_suit],0xF
    CALL lay_card
endroutine

routine lay_card, nested
    CALL add_card
    announce CARD_DEALT
    pause 2
endroutine

; Puts the card just drawn in the first empty place of the hand on show.
routine add_card
    MOV R4,row(player)
    MOV R4,row(dealer) if [hand_lamps] & DEALER
    MOV R3R2,0
    MOV R3,R4
    loop
        break if not [R3R2]
        INC R2
    endloop
    MOV [scroll],A if R2 >= PLACES - 1
    MOV [R3R2],[card_rank]
    INC R3
    MOV [R3R2],[card_suit]
endroutine

; From R3R2 to R1R0.
routine copy_one_card
    INC R1
    INC R3
    MOV [R1R0],[R3R2]
    DEC R1
    DEC R3
    MOV [R1R0],[R3R2]
endroutine

routine clear_one_card
    MOV [R1R0],0
    INC R1
    MOV [R1R0],A
endroutine

routine clear_table
    MOV A,0
    MOV [hand_lamps],A
    MOV [second_lamp],A
    MOV [scroll],A
    MOV R4,row(dealer_suits)
    JMP clear_rows
endroutine

routine clear_player
    MOV R4,row(player_suits)
clear_rows:                             ; from row R4 up to the player's ranks, and the marks
    loop
        MOV R1R0,UNITS
        MOV R1,R4
        loop
            DEC R0
            MOV [R1R0],0
        until not R0
        DEC R4
    until not R4
    MOV R1R0,marks + PLACES
    loop
        DEC R0
        MOV [R1R0],A
    until not R0
endroutine
