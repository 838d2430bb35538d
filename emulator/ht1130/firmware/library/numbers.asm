; Decimal numbers, a digit a nibble with the units first. The macros take their lengths from `size`.
; The routines work on R4 digits at R1R0 and R3R2, and leave both pointers just past them.

.macro set_number number, value
    MOV R1R0,number
    put_decimal value, size(number)
.endmacro

.macro put_decimal value, digits
    MOV [R1R0],(value) % 10
.if digits > 1
    INC R0
    put_decimal (value) / 10, digits - 1
.else
    .assert (value) < 10
.endif
.endmacro

; Calls a routine for the digits that `first` has beyond those of `second`.
.macro on_rest routine_name, first, second
.if size(first) > size(second)
    MOV R4,size(first) - size(second)
    CALL routine_name
.endif
.endmacro

.macro on_shared routine_name, first, second
.if size(first) < size(second)
    on_both routine_name, first, second, size(first)
.else
    on_both routine_name, first, second, size(second)
.endif
.endmacro

.macro copy target, source
    on_shared copy_digits, target, source
.if size(target) > size(source)
    MOV R2,0
    on_rest fill_digits, target, source
.endif
.endmacro

; C is set if the sum did not fit.
.macro add_to total, addend
    on_shared add_digits, total, addend
    on_rest carry_on, total, addend
.if size(addend) > size(total)
    MOV R0,R2
    MOV R1,R3
    on_rest set_carry_if_any, addend, total
.endif
.endmacro

; C is set unless `less` was the larger.
.macro subtract total, less
    on_shared subtract_digits, total, less
    on_rest borrow_on, total, less
    on_rest clear_carry_if_any, less, total
.endmacro

; C is set if first >= second.
.macro compare first, second
    on_shared compare_digits, first, second
    on_rest set_carry_if_any, first, second
    on_rest clear_carry_if_any, second, first
.endmacro

; It stops, with C set, at a sum that does not fit.
.macro add_times total, addend, times
    MOV [repeats],times
    CLC
    loop
        break if not [repeats]
        DEC [R1R0]
        add_to total, addend
    until C
.endmacro

.macro times_ten number
    MOV R1R0,number
    MOV R4,size(number)
    CALL shift_digits
.endmacro

; C is set if it was odd.
.macro halve number
    MOV R1R0,number + size(number) - 1
    MOV R4,size(number)
    CALL halve_digits
.endmacro

; C is set if it is zero.
.macro test_zero number
    MOV R3R2,number
    MOV R4,size(number) & 0xF
    STC
    CALL clear_carry_if_any
.endmacro

routine add_digits
    CLC
    loop
        MOV A,[R3R2]
        ADC A,[R1R0]
        DAA
        MOV [R1R0],A
        next_digits
    until not R4
endroutine

routine carry_on
    loop
        MOV A,0
        ADC A,[R1R0]
        DAA
        MOV [R1R0],A
        next_digits
    until not R4
endroutine

.macro store_difference
    ADC A,[R1R0]
    if NC
        ADD A,10
        CLC
    endif
    MOV [R1R0],A
.endmacro

routine subtract_digits
    STC
    loop
        MOV A,[R3R2]
        XOR A,0xF
        store_difference
        next_digits
    until not R4
endroutine

routine borrow_on
    loop
        MOV A,0xF
        store_difference
        next_digits
    until not R4
endroutine

routine compare_digits
    STC
    loop
        MOV A,[R3R2]
        XOR A,0xF
        ADC A,[R1R0]
        next_digits
    until not R4
endroutine

routine set_carry_if_any
    loop
        STC if [R1R0]
        next_digits
    until not R4
endroutine

routine clear_carry_if_any
    loop
        CLC if [R3R2]
        next_digits
    until not R4
endroutine

routine shift_digits
    MOV R2,0
    loop
        MOV R3,[R1R0]
        MOV [R1R0],R2
        MOV R2,R3
        INC R0
        DEC R4
    until not R4
endroutine

; From the highest digit down.
routine halve_digits
    CLC
    loop
        MOV A,[R1R0]
        ADD A,10 if C
        RRC A
        MOV [R1R0],A
        DEC R0
        DEC R4
    until not R4
endroutine
