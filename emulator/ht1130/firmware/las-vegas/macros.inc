; Calls with their arguments, and tests of sets.

.macro ask what
    MOV [question],what
    CALL show
.endmacro

; Shows a message for so many steps of 128 ms. It stays on the glass until the next `show`.
.macro say what, effect, steps
    MOV [message],what
    CALL show
    announce effect
    pause steps
    MOV [message],0
.endmacro

.macro say_move what, effect
    MOV [arrows],[seat_bit]
    say what, effect, 6
.endmacro

.table bit_of
    .byte 1, 2, 4, 8, 16, 32, 64
.endtable

; Sets `seat_bit`. A is not 0 if the seat is one of `seats`.
.macro test_seat seats
    CALL find_seat_bit
    AND A,[seats]
.endmacro

routine find_seat_bit
    READ R4A,bit_of + [seat]
    MOV [seat_bit],A
endroutine

; A is not 0 if `index` is one of `places`, a set of two nibbles.
.macro test_place places, index
    READ R4A,bit_of + index
    AND A,[places]
    if not A
        MOV A,R4
        AND A,[places + 1]
    endif
.endmacro

.macro add_place places, index
    READ R4A,bit_of + index
    OR [places],A
    MOV A,R4
    OR [places + 1],A
.endmacro

.macro add_seat seats
    MOV A,[seat_bit]
    OR [seats],A
.endmacro

.macro remove_seat seats
    MOV A,[seat_bit]
    XOR A,0xF
    AND [seats],A
.endmacro

; Both go through `card_rank` and `card_suit`.
.macro read_card whose, index
    MOV R4,index
    MOV R3,whose
    CALL read_one_card
.endmacro

.macro write_card index
    MOV R4,index
    CALL write_one_card
.endmacro

.macro type_into_cash digits
    MOV R4,digits
    CALL type_key
.endmacro
