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

; Every card that remains is equally likely, and a draw takes about a frame however few there are.
routine draw_card, nested
    CALL count_deck
    if not A
        CALL shuffle
        CALL count_deck
    endif
    loop                                ; R3R2 = any number below cards_left; half the tries succeed at least
        MOV R1R0,cards_left + 1
        READ R4A,covering_masks
        MOV [step],A
        CALL stir
        AND A,[step]
        MOV R3,A
        MOV R1R0,cards_left
        READ R4A,covering_masks
        MOV [step],A
        MOV [step],0xF if [cards_left + 1]
        CALL stir
        AND A,[step]
        MOV R2,A
        SUB A,[cards_left]
        MOV A,R3
        SBC A,[cards_left + 1]
    until NC
    CALL pick_card
card_drawn:                             ; tests stop here to replace card_rank and card_suit
    MOV R3R2,card_rank
    CALL remove_from_deck
endroutine

.table covering_masks                   ; the fewest low bits that can hold the index
    .byte 0, 1, 3, 3, 7, 7, 7, 7, 15, 15, 15, 15, 15, 15, 15, 15
.endtable

; Passes over R3R2 cards of the deck, and sets card_rank and card_suit to the next.
routine pick_card
    MOV R1R0,deck
    loop
        INC R0
        MOV R4,SPADES
        loop
            if R4 & [R1R0]
                if not R2
                    JMP @found if not R3
                    DEC R3
                endif
                DEC R2
            endif
            MOV A,R4
            RL A
            MOV R4,A
        until C
    endloop
@found:
    MOV [card_rank],R0
    MOV [card_suit],R4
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

; Sets cards_left. A gets the same, or 15 if there are more.
routine count_deck
    MOV [cards_left],0
    MOV [cards_left + 1],A
    MOV R3R2,deck + KING
    loop
        MOV R4,[R3R2]
        MOV R1R0,step                   ; a spare nibble for READ to write
        READ MR0A,bit_counts
        ADD A,[cards_left]
        MOV [R1R0],A
        INC [cards_left + 1] if C
        DEC R2
    until not R2
    if [cards_left + 1]
        MOV A,15
    else
        MOV A,[cards_left]
    endif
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
