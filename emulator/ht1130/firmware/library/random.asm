; Random numbers, from the moments at which keys move.

.upper noise, 16, NOISE_ROW * 16

; Stirs the column lines and the timer into `noise`, and returns a nibble of it in A. It runs in all
; spare time. Every step can be undone, which keeps two different histories from running together.
; Call it only inside `upper`.
routine stir
    MOV R1R0,noise
    IN A,PM
    XOR [R1R0],A
    IN A,PS
    ADD A,[R1R0]
    MOV [R1R0],A
    MOV A,TMRH
    ADD A,[R1R0]
    loop
        DEC R0
        RL A
        ADD A,[R1R0]
        MOV [R1R0],A
    until not R0
endroutine

routine random, nested
    upper
        CALL stir
        MOV R4,A
    endupper
endroutine
