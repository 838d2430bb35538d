; A counter. UP adds one, as far as 9, where FULL lights. CLEAR goes back to 0.
LOW = 0xE0                      ; SEG0: strokes a to d
HIGH = 0xE1                     ; SEG1: strokes e to g, and FULL
.ram count

    MOV [count],0
    CALL show
    loop
        CALL next_key
        if not A1
            MOV [count],0
        elif [count] != 9
            INC [count]
        endif
        CALL show
        loop                    ; all keys up
            IN A,PS
        until A == 15
    endloop

routine show
    MOV R1R0,count
    READ R4A,font
    MOV [LOW],A
    MOV [HIGH],R4
endroutine

routine next_key                ; a key pulls its bit of A low
    loop
        IN A,PS
        MOV R4,A
    until A != 15
    MOV A,R4
endroutine

.table font
    .byte 0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0xEF
.endtable
