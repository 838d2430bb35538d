; Betting, behind five card backs.

KEY_BET_DOWN = 4
KEY_BET_UP = 5

betting:
    CALL lay_backs
    CALL cap_bet
    CALL show_bank
    MOV [flashing],DOLLAR
    loop
        CALL await_key
        break if [key] == KEY_DEAL
        if [key] == KEY_BET_UP or [key] == KEY_BET_DOWN
            CALL step_bet if not [flashing]
            MOV [flashing],0
            copy amount, bet
            CALL show_bet
        else
            CALL refuse_all_but_game
            JMP betting if [key] == KEY_GAME
        endif
    endloop

    CALL stop_waiting
    CALL place_bet
    CALL count_deck
    CALL shuffle if A < 10
    CALL clear_table
    JMP poker if [game_lamps] & POKER
    JMP open_blackjack

routine refuse_all_but_game
    if [key] == KEY_GAME
        MOV A,BLACK_JACK | POKER
        XOR [game_lamps],A
        return
    endif
    MOV R4,WRONG_KEY
    JMP play_effect
endroutine

; Wraps round between 1 and the most that may be bet.
routine step_bet, nested
    clear amount
    INC [amount]
    if [key] == KEY_BET_UP
        add_times bet, amount, 1
        compare bank, bet
        if NC or [bet + 2] and [bet]    ; over the bank, or 101
            copy bet, amount
        endif
    else
        subtract bet, amount
        return if [bet] or [bet + 1]
        INC [bet + 2]
        CALL cap_bet
    endif
endroutine

routine cap_bet, nested
    compare bank, bet
    if NC
        copy bet, bank
    endif
endroutine

routine place_bet, nested
    copy amount, bet
    CALL pay_amount
endroutine

routine pay_amount, nested
    subtract bank, amount
    CALL show_bank
    pause 1
    CALL show_player if [waiting]
endroutine
