; Draws cards. Place p has three nibbles from CARDS_AT + 3p: strokes a b c d; e f g and the leg of a Q or K;
; and the suits. The 1 of its ten is bit p % 4 of the nibble TENS_AT + p / 4.

ALL_SUITS = SPADES | HEARTS | DIAMONDS | CLUBS
LEG = 0b10000000

.ram place, 2
.ram shown_rank
.ram shown_suit

.table rank_shapes
    .byte 0, 0, SHAPE_2, SHAPE_3, SHAPE_4, SHAPE_5, SHAPE_6, SHAPE_7, SHAPE_8, SHAPE_9
    .byte SHAPE_0, SHAPE_J, SHAPE_0 | LEG, 0b1110010 | LEG, SHAPE_A
.endtable

.macro go_to_place number
    MOV [place],col(number)
    MOV [place + 1],row(number)
.endmacro

.macro put_card rank, suit
    MOV [shown_rank],rank
    MOV [shown_suit],suit
    CALL put_shown_card
.endmacro

.macro put_back
    CALL put_card_back
.endmacro

.macro put_gap
    MOV [shown_rank],0
    CALL put_shown_card
.endmacro

routine put_shown_card, nested
    MOV [shown_suit],0 if not [shown_rank]
    CALL draw_place
endroutine

routine put_card_back, nested
    MOV [shown_rank],0
    MOV [shown_suit],ALL_SUITS
    CALL draw_place
endroutine

routine draw_place
    MOV R3R2,CARDS_AT
    MOV R4,3
    loop
        MOV A,R2
        ADD A,[place]
        MOV R2,A
        MOV A,R3
        ADC A,[place + 1]
        MOV R3,A
        DEC R4
    until not R4
    READ R4A,rank_shapes + [shown_rank]
    MOV [R3R2],A
    next_nibble
    MOV [R3R2],R4
    next_nibble
    MOV [R3R2],[shown_suit]

    MOV A,[place + 1]
    RRC A
    MOV A,[place]
    RRC A
    CLC
    RRC A
    MOV R3R2,TENS_AT + A
    READ R4A,one_hot + [place]
    MOV R4,A
    CLC
    STC if [shown_rank] == 10
    MOV R0,R2
    MOV R1,R3
    MOV A,R4
    if C
        OR [R1R0],A
    else
        XOR A,0xF
        AND [R1R0],A
    endif
    INC [place]
    INC [place + 1] if not [R1R0]
endroutine
