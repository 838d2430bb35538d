; The deck is a bitmap, drawn from at random on demand: a shuffled array would not fit in RAM.

; Stirs the column lines and the timer into `noise`, and returns a nibble of it in A. It runs in all
; spare time, so the cards depend on just when each key was pressed. Every step can be undone,
; which keeps two different histories from ever running together.
routine stir
    MOV R1R0,noise
    IN A,PM
    XOR [R1R0],A
    MOV A,TMRH
    ADD A,[R1R0]
    MOV R1R0,noise + NOISE_SIZE - 1
    loop
        RL A
        ADD A,[R1R0]
        MOV [R1R0],A
        DEC R0
    until not R0
endroutine

; Tries any of 64 cards until it hits one that is in the deck, so all that remain are equally likely.
routine draw_card, nested
    CALL count_deck
    CALL shuffle if not A
    loop
        CALL frame if TMR               ; the last few cards take many tries, and keys must not be missed
        CALL stir
        MOV R4,A
        MOV A,SPADES
        loop
            RL A
            DEC R4
        until not R4
        MOV [card_suit],A
        CALL stir
        MOV [card_rank],A
        MOV R4,[card_suit]
        MOV A,[card_rank]
        MOV R1R0,deck
        MOV R0,A
    until R4 & [R1R0]
card_drawn:                             ; tests stop here to replace card_rank and card_suit
    MOV R3R2,card_rank
    CALL remove_from_deck
endroutine

; Takes out the card at R3R2. An empty place or a card's back names a column that is always empty.
routine remove_from_deck
    MOV R1R0,deck
    MOV R0,[R3R2]
    INC R3
    MOV A,[R3R2]
    DEC R3
    XOR A,0xF
    AND [R1R0],A
endroutine

; A = the cards left, or 15 if there are more.
routine count_deck
    MOV [step],0
    MOV R3R2,deck + KING
    loop
        MOV R4,[R3R2]
        MOV R1R0,card_suit              ; a spare nibble for READ to write
        READ MR0A,bit_counts
        ADD A,[step]
        MOV A,15 if C
        MOV [R1R0],A
        DEC R2
    until not R2
    MOV A,[R1R0]
endroutine

.table bit_counts
    .byte 0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4
.endtable

; Refills the deck with every card that is not on the table, and runs a highlight along the places.
routine shuffle, nested
    MOV R1R0,deck + KING
    loop
        MOV [R1R0],0xF
        DEC R0
    until not R0
    MOV R3R2,player
    loop
        CALL remove_from_deck
        INC R2
        continue if R2 != UNITS
        break if R3 == row(dealer)
        MOV R3R2,dealer
    endloop

    announce SHUFFLING
    MOV [step],0
    loop
        CALL toggle_highlight
        pause 2
        CALL toggle_highlight
        INC [step]
    until [step] == PLACES
endroutine

routine toggle_highlight
    MOV A,[step]
    MOV R1R0,marks
    MOV R0,A
    MOV A,HIGHLIGHT
    XOR [R1R0],A
endroutine
