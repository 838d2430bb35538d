; Six-digit decimal arithmetic. R1R0 and R3R2 point at the units; macros.inc has the calls.

routine clear_number
    loop
        MOV [R1R0],0
        INC R0
    until not R0
endroutine

; From R3R2 to R1R0.
routine copy_number
    loop
        MOV [R1R0],[R3R2]
        INC R2
        INC R0
    until not R0
endroutine

; Adds R3R2 to R1R0, R4 times.
routine add_number
    loop
        return if not R4
        DEC R4
        CLC
        loop
            MOV A,[R3R2]
            ADC A,[R1R0]
            DAA
            MOV [R1R0],A
            INC R2
            INC R0
        until not R0
        MOV R0,UNITS
        MOV R2,A
    until C
    loop
        MOV [R1R0],9
        INC R0
    until not R0
endroutine

; Takes R1R0 from R3R2, which must be no smaller.
routine subtract_number
    STC
    loop
        MOV A,[R3R2]
        SBC A,[R1R0]
        if NC
            ADD A,10
            CLC
        endif
        MOV [R3R2],A
        INC R2
        INC R0
    until not R0
endroutine

; Sets C if R3R2 >= R1R0.
routine compare_numbers
    STC
    loop
        MOV A,[R3R2]
        SBC A,[R1R0]
        INC R2
        INC R0
    until not R0
endroutine

routine multiply_amount_by_ten
    MOV R1R0,amount
    MOV R4,0
    loop
        MOV R2,[R1R0]
        MOV [R1R0],R4
        MOV R4,R2
        INC R0
    until not R0
endroutine

; amount = half the bet, rounded up, as (5 x bet + 5) / 10.
routine halve_bet, nested
    clear amount
    MOV [amount],5
    add_times amount, bet, 5
    copy amount, amount + 1             ; the last digit copied is from outside the number
    MOV [amount + 5],0
endroutine
