; Starting up, and moving nibbles about.

DISPLAY = 0x80
NOISE_ROW = 7                           ; of work bank 1

.ram repeats                            ; the counter of macros that loop

.macro set_bits variable, bits
    MOV A,bits
    OR [variable],A
.endmacro

.macro clear_bits variable, bits
    MOV A,~(bits) & 0xF
    AND [variable],A
.endmacro

.macro fill variable, value
    MOV R2,value
    MOV R1R0,variable
    MOV R4,size(variable) & 0xF
    CALL fill_digits
.endmacro

.macro clear variable
    fill variable, 0
.endmacro

.macro on_both routine_name, first, second, count
    MOV R1R0,first
    MOV R3R2,second
    MOV R4,(count) & 0xF
    CALL routine_name
.endmacro

.macro stash upper_variable, variable
    MOV R3R2,upper_variable
    stash_at_r3r2 variable
.endmacro

.macro stash_at_r3r2 variable
    for [repeats] = 0 to size(variable) - 1
        MOV R4,[variable + [repeats]]
        CALL stash_digit
    endfor
.endmacro

.macro fetch variable, upper_variable
    MOV R3R2,upper_variable
    fetch_from_r3r2 variable
.endmacro

.macro fetch_from_r3r2 variable
    for [repeats] = 0 to size(variable) - 1
        CALL fetch_digit
        MOV [variable + [repeats]],R4
    endfor
.endmacro

.macro next_digits
    INC R0
    INC R2
    DEC R4
.endmacro

; Sets R4 nibbles from R1R0 to R2.
routine fill_digits
    MOV A,R2
    loop
        MOV [R1R0],A
        INC R0
        DEC R4
    until not R4
endroutine

routine copy_digits
    loop
        MOV [R1R0],[R3R2]
        next_digits
    until not R4
endroutine

routine stash_digit
    upper
        MOV [R3R2],R4
    endupper
    INC R2
endroutine

routine fetch_digit
    upper
        MOV R4,[R3R2]
    endupper
    INC R2
endroutine

; Clears R4 rows from R1R0.
.macro clear_rows
    loop
        MOV A,0
        loop
            MOV [R1R0],A
            INC R0
        until not R0
        INC R1
        DEC R4
    until not R4
.endmacro

routine clear_glass
    MOV R1R0,DISPLAY
    MOV R4,8
    clear_rows
endroutine

; Keeps the noise, so that games after a reset differ.
routine start_up
    MOV R2,NOISE_ROW
    JMP start_up_keeping
endroutine

; Keeps the rows of work bank 1 from R2 up. It is not nested, or it would clear its own way back.
routine start_up_keeping
    MOV R1R0,0
    MOV R4,0                            ; all sixteen: work bank 0, and the glass before it is turned on
    clear_rows
    MOV R4,R2
    upper
        clear_rows
    endupper
    TIMER ON
    JMP ignore_held_keys
endroutine
