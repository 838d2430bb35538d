; Calls with their arguments. A nested call overwrites A and R3R2, so those never carry one.

.macro announce effect
    MOV R4,effect
    CALL play_effect
.endmacro

; In steps of eight frames, or 128 ms.
.macro pause steps
    MOV R4,steps
    CALL wait_steps
.endmacro

.macro on_both routine_name, first, second
    MOV R1R0,first
    MOV R3R2,second
    CALL routine_name
.endmacro

.macro clear number
    MOV R1R0,number
    CALL clear_number
.endmacro

.macro copy to, from
    on_both copy_number, to, from
.endmacro

; `to` gains `from` as many times as R4 says, and stops at 999999.
.macro add_r4_times to, from
    on_both add_number, to, from
.endmacro

.macro add_times to, from, times
    MOV R4,times
    add_r4_times to, from
.endmacro

.macro subtract from, less
    on_both subtract_number, less, from
.endmacro

; C is set if first >= second.
.macro compare first, second
    on_both compare_numbers, second, first
.endmacro

.macro copy_card to, from
    on_both copy_one_card, to, from
.endmacro

.macro clear_card place
    MOV R1R0,place
    CALL clear_one_card
.endmacro

.macro set_bits variable, bits
    MOV A,bits
    OR [variable],A
.endmacro

.macro clear_bits variable, bits
    MOV A,~(bits) & 0xF
    AND [variable],A
.endmacro
