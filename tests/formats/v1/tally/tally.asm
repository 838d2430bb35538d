START = 3
LOW = 0xE0                      ; SEG0: strokes a to d
HIGH = 0xE1                     ; SEG1: strokes e to g, and FULL
SUITS = 0xE2                    ; SEG2
.ram count
.ram rank
.ram suit
.ram keys

    MOV [count],START
    MOV [suit],0
    MOV [keys],15
    SOUND ONE
    TIMER ON
    loop
frame:
        MOV R1R0,count
        READ R4A,font
        MOV [LOW],A
        MOV [HIGH],R4
        MOV [SUITS],[suit]
        IN A,PS                 ; a key pulls its bit low
        MOV R4,A
        if A != [keys]
            MOV [keys],R4
            switch [keys]
            case 0b1110
                INC [count] if [count] != 9
                SOUND 0
            case 0b1101
                MOV A,0b1000    ; the voice line, for as long as DRAW is down
                OUT PA,A
                MOV [rank],1
                MOV [suit],1
card_drawn:
                SOUND 1
            default
                MOV A,0
                OUT PA,A
            endswitch
        endif
        loop
        until TMR
    endloop

.table font
    .byte 0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0xEF
.endtable
