; Draws the glass. Each segment is written once, with its final value, so nothing flickers.
;
;   E0-E4  a rank's a b c d      F0-F4  its e f g, and the 1 of a ten
;   E5-E9  a card's suits        F5-F9  its rank's leg, highlight, HOLD, and a lamp
;   EA-EF  a digit's a b c d     FA-FF  its e f g, and a lamp          (units first)

DISPLAY = 0xE0
FIRST_LAMP = 0xF5
LAMP_BIT = 0b1000

; Letters that the readout can show in place of a digit.
LETTER_B = 10
LETTER_E = 11
LETTER_T = 12
LETTER_L = 13
BLANK = 14

.table digit_shapes                     ; bits: - g f e d c b a
    .byte 0b0111111, 0b0000110, 0b1011011, 0b1001111, 0b1100110
    .byte 0b1101101, 0b1111101, 0b0000111, 0b1111111, 0b1101111
    .byte 0b1111100, 0b1111001, 0b1111000, 0b0111000, 0
.endtable

.table rank_shapes                      ; bits: one g f e d c b a
    .byte 0, 0b1110111, 0b1011011, 0b1001111, 0b1100110, 0b1101101, 0b1111101
    .byte 0b0000111, 0b1111111, 0b1101111, 0b10111111, 0b0011110, 0b0111111, 0b1110010, 0
.endtable

; Writes R4 to [R3R2], but for the lamp that shares the nibble.
.macro store_beside_lamp
    MOV A,[R3R2]
    RL A
    MOV A,R4
    OR A,LAMP_BIT if C
    MOV [R3R2],A
.endmacro

routine fill_display
    MOV R1R0,DISPLAY
    MOV A,R4
    loop
        loop
            MOV [R1R0],A
            INC R0
        until not R0
        INC R1
    until not R1
endroutine

routine draw_readout
    MOV R1,[readout]
    MOV R0,0xF
    MOV R3R2,DISPLAY + 0xF
    loop                                ; leading zeros
        break if [R1R0]
        MOV [R3R2],A
        INC R3
        MOV A,[R3R2]
        AND A,LAMP_BIT
        MOV [R3R2],A
        DEC R3
        DEC R2
        DEC R0
    until R0 == UNITS
    loop
        READ R4A,digit_shapes
        MOV [R3R2],A
        INC R3
        store_beside_lamp
        DEC R3
        DEC R2
        DEC R0
    until R0 == UNITS - 1
endroutine

routine draw_cards
    if [hand_lamps] & DEALER
        MOV A,[scroll]
        MOV R1R0,dealer
        MOV R0,A
    else
        MOV R1R0,player
    endif
    MOV R3R2,DISPLAY
    loop
        READ R4A,rank_shapes
        MOV [R3R2],A
        INC R3
        MOV [R3R2],R4

        MOV R3,row(marks)
        MOV R4,[R3R2]
        MOV A,[R1R0]
        AND A,0b1110
        INC R4 if A == QUEEN & KING     ; the leg of a Q or K
        MOV A,R2
        ADD A,PLACES
        MOV R2,A
        MOV R3,row(DISPLAY) + 1
        store_beside_lamp

        DEC R3
        INC R1
        MOV [R3R2],[R1R0]
        DEC R1
        INC R0
        MOV A,R2
        SUB A,PLACES - 1
        MOV R2,A
    until A == PLACES
endroutine

routine draw_lamps
    MOV A,[flashing]
    MOV R3R2,beat + 1
    OR [side_lamps],A
    MOV R4,A
    if [R3R2] & 1
        MOV A,R4
        XOR [R1R0],A
    endif

    MOV R3R2,lamps
    MOV R1R0,FIRST_LAMP
    loop
        MOV R4,[R3R2]
        INC R2
        loop                            ; three hand lamps, then fours
            MOV A,R4
            RR A
            MOV R4,A
            if C
                set_bits R1R0, LAMP_BIT
            else
                clear_bits R1R0, LAMP_BIT
            endif
            INC R0
        until not R0 & 3
    until not R0
endroutine

routine show_player
    MOV A,[second_lamp]
    OR A,PLAYER
    MOV [hand_lamps],A
endroutine

routine show_dealer
    MOV [hand_lamps],DEALER
endroutine

routine show_prize
    set_bits game_lamps, WIN
    MOV [readout],row(prize)
endroutine

routine show_bank
    set_bits side_lamps, DOLLAR
    MOV [readout],row(bank)
endroutine

; The three below spell a word around what `amount` holds.
routine show_bet
    MOV [amount + 5],LETTER_B
    MOV [amount + 4],LETTER_E
    MOV [amount + 3],LETTER_T
    if not [amount + 2]
        MOV [R1R0],BLANK
        MOV [amount + 1],BLANK if not [amount + 1]
    endif
    JMP show_amount
endroutine

routine show_lose
    MOV [amount + 3],LETTER_L
    MOV [amount + 1],5
    JMP show_word_ending_in_e
endroutine

routine show_tie
    MOV [amount + 2],LETTER_T
    MOV [amount + 1],1
show_word_ending_in_e:
    MOV [amount],LETTER_E
    clear_bits side_lamps, DOLLAR
show_amount:
    MOV [readout],row(amount)
endroutine
