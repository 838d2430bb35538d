; Shows how a hand ended, and moves the money.

RESULT_STEPS = 12

routine lose, nested
    MOV R4,BLACKJACK_LOST
    MOV R4,POKER_LOST if [game_lamps] & POKER
    CALL play_effect
    clear amount
    CALL show_lose
    pause RESULT_STEPS
    MOV [stake],0
    CALL show_bank
endroutine

routine tie, nested
    clear amount
    CALL show_tie
    pause RESULT_STEPS
    CALL return_stake
    CALL show_bank
endroutine

; The caller has worked out the prize and started the tune.
routine win_blackjack, nested
    CALL show_prize
    pause RESULT_STEPS
    CALL return_stake
    CALL collect_prize
    CALL glance
endroutine

routine return_stake, nested
    MOV R4,[stake]
    MOV [stake],0
    add_r4_times bank, bet
endroutine

routine collect_prize, nested
    add_times bank, prize, 1
    clear_bits game_lamps, WIN
    CALL show_bank
    announce SCORE
endroutine
