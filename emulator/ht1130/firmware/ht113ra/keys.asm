; The key matrix: two rows on PA0 and PA1, four columns on PM, and ON/OFF alone on PS0.

FIRST_ROW = 0b0010
SECOND_ROW = 0b0001
NO_ROW = 0b0011

.macro read_row drive
    MOV A,drive
    OUT PA,A
    IN A,PM
    MOV [key],A
    READ R4A,key_of_columns
.endmacro

; The low nibble is the first row's key, and the high nibble the second's.
SEVERAL = SEVERAL_KEYS << 4 | SEVERAL_KEYS
.table key_of_columns
    .byte SEVERAL, SEVERAL, SEVERAL, SEVERAL, SEVERAL, SEVERAL, SEVERAL, KEY_MUTE << 4 | 4
    .byte SEVERAL, SEVERAL, SEVERAL, KEY_GAME << 4 | 3, SEVERAL, KEY_DEAL << 4 | 2, 5 << 4 | 1, 0
.endtable

; A press counts once two scans agree on it, and only if no key was down before. The matrix has no
; diodes, so several keys together cannot be told from their ghosts and make one wrong key.
routine scan_keys
    read_row FIRST_ROW
    MOV R2,A
    read_row SECOND_ROW
    if R2
        MOV A,SEVERAL_KEYS if R4
        MOV R4,A
    endif
    IN A,PS
    MOV R4,KEY_POWER if not A0

    MOV [key],0
    if R4 != [key_seen]
        MOV [R1R0],R4
        return
    endif
    MOV [key],R4 if not [key_down]
    MOV [key_down],R4
endroutine
