; The betting screen, which both games share.

KEY_BET_DOWN = 4
KEY_BET_UP = 5
SHUFFLE_BELOW = 10

betting:
    CALL show_bank
    MOV [flashing],DOLLAR
    loop
        CALL await_key
        CALL limit_bet_to_bank
        break if [key] == KEY_DEAL
        if [key] == KEY_GAME
            CALL switch_game
            JMP betting
        endif
        MOV A,[key]
        AND A,0b1110
        if A == KEY_BET_DOWN & KEY_BET_UP
            CALL change_bet if [readout] != row(bank)   ; the first press only shows the bet
            copy amount, bet
            CALL show_bet
        else
            announce WRONG_KEY
        endif
    endloop

    CALL stop_waiting
    CALL show_player
    CALL place_bet
    CALL count_deck
    CALL shuffle if A < SHUFFLE_BELOW
    JMP poker if [game_lamps] & POKER
    JMP blackjack

routine change_bet, nested
    clear amount
    INC [amount]
    if [key] == KEY_BET_DOWN
        compare amount, bet
        if NC
            subtract bet, amount
.if BET_WRAPS
        else
            MOV [bet],0
            INC [bet + 2]
            CALL limit_bet_to_bank
.endif
        endif
        return
    endif
    compare bet, bank
    if NC
        if not [bet + 2]                ; under 100
            add_times bet, amount, 1
            return
        endif
    endif
.if BET_WRAPS
    copy bet, amount
.endif
endroutine

routine limit_bet_to_bank, nested
    compare bank, bet
    return if C
    copy bet, bank
endroutine

routine place_bet, nested
    copy amount, bet
    CALL pay_amount
endroutine

routine pay_amount, nested
    subtract bank, amount
    CALL show_bank
    announce MONEY_IN
    pause 2
endroutine
