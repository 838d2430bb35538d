; The wallet and bet of the player in turn.

NEGATIVE = 5                            ; a sign digit from here up

.macro of_player operation, p1_variable, p2_variable, other
    if [seat] == P1
        operation other, p1_variable
    else
        operation other, p2_variable
    endif
.endmacro

.macro copy_back from, to_variable
    copy to_variable, from
.endmacro

routine fetch_wallet, nested
    of_player copy, p1_wallet, p2_wallet, cash
endroutine

routine keep_wallet, nested
    of_player copy_back, p1_wallet, p2_wallet, cash
endroutine

; Into `sum`.
routine fetch_bet, nested
    of_player copy, p1_bet, p2_bet, sum
endroutine

routine keep_bet, nested
    of_player copy_back, p1_bet, p2_bet, sum
endroutine

routine empty_bet, nested
    clear sum
    CALL keep_bet
endroutine

routine clear_bets, nested
    clear p1_bet
    clear p2_bet
endroutine

routine gain_sum, nested
    CALL fetch_wallet
    add_to cash, sum
    if [cash_sign] and [cash_sign] < NEGATIVE
        set_number cash, 99999
    endif
    CALL keep_wallet
endroutine

routine lose_sum, nested
    CALL fetch_wallet
    subtract cash, sum
    if [cash_sign] >= NEGATIVE
        CALL negate_cash
        if [cash_sign]
            set_number cash, 99999
        endif
        CALL negate_cash
    endif
    CALL keep_wallet
endroutine

routine negate_cash
    MOV R1R0,cash
    MOV R4,size(cash)
    MOV R2,1                            ; nines' complement, plus one
    loop
        MOV A,9
        SUB A,[R1R0]
        MOV [R1R0],A
        MOV A,R2
        ADD A,[R1R0]
        DAA
        MOV [R1R0],A
        MOV R2,0 if NC
        INC R0
        DEC R4
    until not R4
endroutine

; C is set if the wallet holds `sum`.
routine covers_sum, nested
    CALL fetch_wallet
    if [cash_sign] >= NEGATIVE
        CLC
    else
        compare cash, sum
    endif
endroutine

; Those with a wallet above 0 are in the next hand.
routine find_solvent_players, nested
    MOV [in_hand],0
    set_number sum, 1
    for [seat] = P1 to P2
        CALL find_seat_bit
        CALL covers_sum
        if C
            add_seat in_hand
        endif
    endfor
endroutine
