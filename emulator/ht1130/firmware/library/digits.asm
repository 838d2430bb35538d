; Digits, letters and lamps. A digit is one SEG, with strokes a to g on COM0 to COM6; COM7 is left alone.

; Bits: g f e d c b a. B, D, N, O, R, T and Y are in lower case, and S is a 5.
SHAPE_0 = 0b0111111
SHAPE_1 = 0b0000110
SHAPE_2 = 0b1011011
SHAPE_3 = 0b1001111
SHAPE_4 = 0b1100110
SHAPE_5 = 0b1101101
SHAPE_6 = 0b1111101
SHAPE_7 = 0b0000111
SHAPE_8 = 0b1111111
SHAPE_9 = 0b1101111
SHAPE_A = 0b1110111
SHAPE_B = 0b1111100
SHAPE_C = 0b0111001
SHAPE_D = 0b1011110
SHAPE_E = 0b1111001
SHAPE_F = 0b1110001
SHAPE_G = 0b0111101
SHAPE_H = 0b1110110
SHAPE_I = 0b0110000
SHAPE_J = 0b0011110
SHAPE_L = 0b0111000
SHAPE_N = 0b1010100
SHAPE_O = 0b1011100
SHAPE_P = 0b1110011
SHAPE_R = 0b1010000
SHAPE_S = 0b1101101
SHAPE_T = 0b1111000
SHAPE_U = 0b0111110
SHAPE_Y = 0b1101110
SHAPE_DASH = 0b1000000

.ram cursor, 2                          ; the display address of the next digit

.table digit_shapes
    .byte SHAPE_0, SHAPE_1, SHAPE_2, SHAPE_3, SHAPE_4, SHAPE_5, SHAPE_6, SHAPE_7, SHAPE_8, SHAPE_9
.endtable

; A lamp is 8 * SEG + COM.
.macro lamp_on lamp
    set_bits DISPLAY + (lamp) / 4, 1 << (lamp) % 4
.endmacro

.macro lamp_off lamp
    clear_bits DISPLAY + (lamp) / 4, 1 << (lamp) % 4
.endmacro

.macro lamp_if lamp, condition
    if condition
        lamp_on lamp
    else
        lamp_off lamp
    endif
.endmacro

.macro go_to_digit seg
    MOV [cursor],col(DISPLAY + 2 * (seg))
    MOV [cursor + 1],row(DISPLAY + 2 * (seg))
.endmacro

.macro put_number number
    MOV R3R2,number + size(number) - 1
    MOV R4,size(number)
    CALL put_digits
.endmacro

.macro put_shape shape
    MOV R4,row(shape)
    MOV A,col(shape)
    CALL put_strokes
.endmacro

.macro put_blanks count
    MOV R4,count
    CALL put_blank_digits
.endmacro

.macro put_text shapes, count
    for [repeats] = 0 to (count) - 1
        READ R4A,shapes + [repeats]
        CALL put_strokes
    endfor
.endmacro

.macro draw_number seg, number
    go_to_digit seg
    put_number number
.endmacro

.macro draw_blanks seg, count
    go_to_digit seg
    put_blanks count
.endmacro

.macro draw_text seg, shapes, count
    go_to_digit seg
    put_text shapes, count
.endmacro

.macro load_cursor
    MOV R2,[cursor]
    MOV R3,[cursor + 1]
.endmacro

.macro save_cursor
    MOV [cursor],R2
    MOV [cursor + 1],R3
.endmacro

.macro next_nibble
    INC R2
    INC R3 if not R2
.endmacro

; Writes A and R4 to the digit at R3R2, and moves on. Each nibble is written once, so nothing flickers.
.macro store_strokes
    MOV [R3R2],A
    INC R2
    MOV A,[R3R2]
    if A3
        MOV A,R4
        OR A,0b1000
    else
        MOV A,R4
    endif
    MOV [R3R2],A
    next_nibble
.endmacro

routine put_strokes
    .local low_strokes
    MOV [low_strokes],A
    load_cursor
    MOV A,[low_strokes]
    store_strokes
    save_cursor
endroutine

routine put_blank_digits
    load_cursor
    MOV R0,R4
    loop
        MOV A,0
        MOV R4,A
        store_strokes
        DEC R0
    until not R0
    save_cursor
endroutine

; Draws R4 digits, from the highest at R3R2 down. Leading zeros are blank.
routine put_digits
    .local left
    .local source, 2
    MOV [left],R4
    MOV [source],R2
    MOV [source + 1],R3
    load_cursor
    CLC                                 ; set from the first digit that shows
    loop
        DEC [left]
        STC if not [R1R0]
        MOV R4,[source]
        DEC [R1R0]
        MOV R1,[source + 1]
        MOV R0,R4
        STC if [R1R0]
        MOV R4,A
        READ R4A,digit_shapes if C
        store_strokes
    until not [left]
    save_cursor
endroutine
