; The key matrix: rows on PA and columns on PM and PS, with diodes. Each key is debounced by itself.

.assert KEY_ROWS >= 1
.assert KEY_ROWS <= 4
ROW_PINS = (1 << KEY_ROWS) - 1

.ram pressed
.ram key
.ram key_pad
.ram spare_outputs
.upper key_states, 16                   ; for each four keys: as last scanned, then as debounced

; Sets C while the key is down.
.macro test_key pad, code
    upper
        CLC
        STC if [key_states + 8 * (pad) + (code) / 4 * 2 + 1] & 1 << (code) % 4
    endupper
.endmacro

; Leaves the loop at the first new press. R3 holds the spare outputs.
.macro scan_row number
.if number < KEY_ROWS
    MOV A,R3
    OR A,ROW_PINS ^ 1 << number
    OUT PA,A
    IN A,PM
    CALL debounce
    break if A
    IN A,PS
    CALL debounce
    break if A
.endif
.endmacro

; Reports one new press at most; any other waits for the next frame.
routine scan_keys, nested
    MOV [pressed],0
    MOV R3,[spare_outputs]
    upper
        MOV R1R0,key_states
        loop
            scan_row 0
            scan_row 1
            scan_row 2
            scan_row 3
            break
        endloop
        MOV R4,0
        if A
            DEC R0
            loop                        ; R4 = the lowest key's column, from 1
                INC R4
                RR A
            until C
            MOV R2,R4
            MOV A,0b1000
            loop
                RL A
                DEC R4
            until not R4
            OR [R1R0],A
            INC R4
        endif
    endupper
    return if not R4
    MOV R3,R0                           ; bit 3 is the pad, and bits 2 and 1 the four keys within it
    DEC R2
    MOV [key],R2
    MOV A,R3
    AND A,0b0110
    RL A
    OR [R1R0],A
    MOV A,R3
    RL A
    AND A,1
    MOV [key_pad],A
    INC [pressed]
endroutine

; Takes four column levels in A and moves R1R0 past their states. A gets the keys that are newly down.
; A key goes down, or comes up, when two scans agree.
routine debounce
    XOR A,0xF
    MOV R4,A
    AND A,[R1R0]
    MOV R2,A
    MOV A,R4
    OR A,[R1R0]
    INC R0
    AND [R1R0],A
    DEC R0
    MOV [R1R0],R4
    INC R0
    MOV A,R2
    OR A,[R1R0]
    XOR A,[R1R0]
    INC R0
endroutine

; Whatever the next scan finds down counts as having been down already.
routine ignore_held_keys
    upper
        MOV R1R0,key_states
        MOV A,0
        loop
            MOV [R1R0],A
            XOR A,0xF
            INC R0
        until not R0
    endupper
endroutine
