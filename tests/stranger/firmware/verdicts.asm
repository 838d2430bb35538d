; How a hand ended, and the money that follows.

.macro add_stake_to_bank
    MOV R4,[stake]
    add_r4_times bank, bet
    MOV [stake],0
.endmacro

; Leaves "SP 1" or "SP 2" up for long enough to say whose verdict comes next.
.macro name_split_hand
    CALL glance if [waiting]
.endmacro

routine lose, nested
    name_split_hand
    MOV [stake],0
    MOV R4,POKER_LOST
    MOV R4,BLACKJACK_LOST if [game_lamps] & BLACK_JACK
    CALL play_effect
    CALL show_loss
    CALL dwell_on_word
endroutine

routine tie, nested
    name_split_hand
    add_stake_to_bank
    CALL show_push
    CALL dwell_on_word
endroutine

; The word stays up over the player's cards, and then over the dealer's if those decided the hand.
routine dwell_on_word, nested
    pause 4
    if [game_lamps] & BLACK_JACK and [dealer] != BACK and not [waiting]
        MOV [hand_lamps],DEALER
    endif
    pause 4
    CALL show_bank
endroutine

; Shows `prize`, and then counts it into the bank: the units, then the tens.
routine win_blackjack, nested
.if PLANTED_FAULT
    if [dealer_points] == BUST
        add_times prize, prize, 1
    endif
.endif
    name_split_hand
    CALL show_prize
    pause 8
    add_stake_to_bank
    CALL begin_payout
    loop
        pause 1
        clear amount
        if [prize]
            INC [amount]
        elif [prize + 1] or [prize + 2]
            INC [amount + 1]
        else
            break
        endif
        subtract prize, amount
        add_times bank, amount, 1
    endloop
    pause 1
endroutine

; Poker pays in one go, since the next game has to start at once.
routine collect_prize, nested
    add_times bank, prize, 1
    CALL begin_payout
endroutine

routine begin_payout
    clear_bits game_lamps, WIN
    set_bits side_lamps, DOLLAR
    MOV [readout],row(bank)
    MOV R4,SCORE
    JMP play_effect
endroutine
