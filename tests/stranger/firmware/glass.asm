; Draws the glass. Its tracks run where the layout had room: a digit's two SEGs and a card's four
; lie anywhere, and each SEG meets the COMs in one of five orders.

.table digit_font                       ; bits: a g d - c e b f
    .byte 0b10101111, 0b00001010, 0b11100110, 0b11101010
    .byte 0b01001011, 0b11101001, 0b11101101, 0b10001011
    .byte 0b11101111, 0b11001011, 0b01101101, 0b01001111
    .byte 0b00100101, 0b11000111, 0b00101111, 0b00000000
.endtable

.table rank_font                        ; bits: a g d i c e b f, where i is a central upright
    .byte 0b00000000, 0b11001111, 0b11100110, 0b11101010
    .byte 0b01001011, 0b11101001, 0b01101101, 0b10001011
    .byte 0b11101111, 0b11101011, 0b10010000, 0b00101010
    .byte 0b11001011, 0b00010000, 0b00000000, 0b00000000
.endtable

.table suit_font                        ; high bits: back stem lobes core
    .byte 0, 0b0101 << 4, 0b0011 << 4, 0, 0b0001 << 4, 0, 0, 0, 0b0111 << 4, 0, 0, 0, 0, 0, 0, 0b1000 << 4
.endtable

.macro four_entries base, low, next
    .byte base << 4, (base | 1 << low) << 4, (base | 1 << next) << 4, (base | 1 << low | 1 << next) << 4
.endmacro

; A table whose high nibbles are its index, with bits 0 to 3 moved to these COMs.
.macro com_order name, com_0, com_1, com_2, com_3
.table name
    four_entries 0, com_0, com_1
    four_entries (1 << com_2), com_0, com_1
    four_entries (1 << com_3), com_0, com_1
    four_entries (1 << com_2 | 1 << com_3), com_0, com_1
.endtable
.endmacro

com_order order_1, 2, 0, 3, 1
com_order order_2, 3, 2, 1, 0
com_order order_3, 1, 3, 0, 2
com_order order_4, 0, 2, 1, 3
com_order order_5, 3, 0, 2, 1

; Each of these routines gives two nibbles, in R4 and R2. Bit 0 of one may be left for a legend.
.macro shape_of routine_name, cell
    MOV R4,cell
    CALL routine_name
.endmacro

.macro drive r4_seg, r4_order, r2_seg, r2_order
    MOV R1R0,0xE0 + r4_seg
    READ MR0A,r4_order
    MOV R4,R2
    MOV R1R0,0xE0 + r2_seg
    READ MR0A,r2_order
.endmacro

.macro raise_in_r2 bit, condition
    if condition
        MOV A,R2
        OR A,bit
        MOV R2,A
    endif
.endmacro

.macro point_at_place
    MOV R1R0,hand_lamps
    if [R1R0] & DEALER
        MOV A,R4
        ADD A,[scroll]
        MOV R1R0,dealer
    else
        MOV A,R4
        MOV R1R0,player
    endif
    MOV R0,A
.endmacro

routine draw, nested
    if not [readout]
        MOV R4,0xF
        CALL fill_glass
        return
    endif
    MOV A,[side_lamps]                  ; R3 = those that are lit just now
    OR A,[flashing]
    MOV R3,A
    if [beat + 1] & 1
        MOV A,R3
        XOR A,[flashing]
        MOV R3,A
    endif

    shape_of digit_strokes, UNITS + 5
    INC R4 if R3 & SPLIT
    drive 1, order_5, 20, order_3
    shape_of digit_strokes, UNITS + 4
    INC R4 if [game_lamps] & POKER
    drive 27, order_4, 25, order_4
    shape_of digit_strokes, UNITS + 3
    INC R4 if R3 & DOLLAR
    drive 23, order_2, 8, order_3
    shape_of digit_strokes, UNITS + 2
    drive 0, order_4, 15, order_3
    shape_of digit_strokes, UNITS + 1
    INC R4 if [hand_lamps] & PLAYER
    drive 17, order_2, 11, order_2
    shape_of digit_strokes, UNITS + 0
    INC R4 if R3 & INSURANCE
    drive 7, order_1, 13, order_1

    shape_of rank_strokes, 0
    drive 28, order_4, 2, order_2
    shape_of suit_and_marks, 0
    INC R2 if [game_lamps] & DRAW_OR_HOLD
    drive 4, order_5, 9, order_1
    shape_of rank_strokes, 1
    drive 29, order_3, 21, order_5
    shape_of suit_and_marks, 1
    INC R2 if [game_lamps] & WIN
    drive 30, order_2, 16, order_5
    shape_of rank_strokes, 2
    drive 6, order_2, 5, order_1
    shape_of suit_and_marks, 2
    INC R2 if [hand_lamps] & DEALER and [game_lamps] & BLACK_JACK
    drive 3, order_4, 22, order_2
    shape_of rank_strokes, 3
    drive 14, order_1, 26, order_5
    shape_of suit_and_marks, 3
    INC R2 if R3 & DOUBLE
    drive 19, order_5, 18, order_1
    shape_of rank_strokes, 4
    drive 10, order_5, 12, order_1
    shape_of suit_and_marks, 4
    INC R2 if [game_lamps] & BLACK_JACK
    drive 31, order_3, 24, order_2
endroutine

routine digit_strokes
    MOV R1,[readout]
    MOV R0,R4
    if R4 != UNITS                      ; dark if it is a leading zero
        loop
            break if [R1R0]
            INC R0
            continue if R0
            MOV R2,A
            MOV R4,A
            return
        endloop
        MOV R0,R4
    endif
    READ R4A,digit_font
    MOV R2,A
endroutine

routine rank_strokes
    point_at_place
    READ R4A,rank_font
    MOV R2,A
endroutine

; R2's bits: the arms of a K, HOLD, the frame. All five HOLDs label the keys while cards are being chosen.
routine suit_and_marks
    MOV R1R0,marks
    MOV R0,R4
    MOV A,[R1R0]
    AND A,HIGHLIGHT
    MOV R2,A
    point_at_place
    raise_in_r2 0b1000, [R1R0] == KING
    INC R1
    READ R4A,suit_font
    raise_in_r2 HOLD, [game_lamps] & POKER and [game_lamps] & DRAW_OR_HOLD
endroutine

routine fill_glass
    MOV R1R0,0xE0
    loop
        MOV [R1R0],R4
        INC R1
        MOV [R1R0],A
        DEC R1
        INC R0
    until not R0
endroutine
