; A round, from the deal to the result.

; Returns only if the deal is refused.
routine deal_if_covered, nested
    CALL check_cover
    if C
        test_zero staked
        JMP round if NC
    endif
    announce REFUSED
endroutine

round:
    CALL add_up_stakes
    CALL clear_round
    subtract bank, staked
    CALL deal_cards
    for [hand] = 0 below HANDS
        CALL play_or_fold if [circles + [hand]] & HAS_ANTE
    endfor
    CALL turn_dealers_cards
    CALL settle_hands
    add_to bank, winnings
    if C
        fill bank, 9
    endif

    test_zero bank
    if C
        set_bits notices, BROKE
        announce GAME_OVER
    else
        compare winnings, staked
        MOV R4,ROUND_LOST
        MOV R4,ROUND_WON if C
        CALL play_effect
    endif

result:
    MOV [prompt],DEAL_AGAIN
    loop
        CALL await_key_between_rounds
        if C
            CALL work_out_payout
        elif [key] != KEY_DEAL and [key] != KEY_CLEAR
            announce REFUSED
        elif [notices] & BROKE
            JMP new_game
        elif [key] == KEY_DEAL
            CALL deal_if_covered
        else
            announce CLICK
            JMP new_table
        endif
    endloop

routine clear_round, nested
    clear first_ranks
    clear second_ranks
    clear third_ranks
    clear outcomes
    clear winnings
    MOV [notices],0
    MOV [prompt],0
endroutine

.macro deal_into ranks, suits
    CALL deal_card
    MOV [ranks + [hand]],[card_rank]
    MOV [suits + [hand]],[card_suit]
.endmacro

routine deal_cards, nested
    CALL shuffle
    for [hand] = 0 below HANDS
        if [circles + [hand]]
            CALL load_stakes
            CALL deal_three
            announce CARDS_DEALT
            CALL show
            pause 1
        endif
    endfor
    CALL deal_three                     ; `hand` has gone on to the dealer
endroutine

routine deal_three, nested
    deal_into first_ranks, first_suits
    deal_into second_ranks, second_suits
    deal_into third_ranks, third_suits
endroutine

routine play_or_fold, nested
    CALL load_stakes
    MOV [prompt],PLAY_OR_FOLD
    CALL show
    loop
        CALL await_key
        break if [key] == KEY_PLAY or [key] == KEY_FOLD
        announce REFUSED
    endloop
    if [key] == KEY_PLAY
        subtract bank, ante
        add_to staked, ante
        set_bits circles + [hand], HAS_PLAY
        announce CHIP_MOVED
    else
        MOV [outcomes + [hand]],FOLDED
        announce FOLDING
    endif
    MOV [prompt],0
    CALL show
    pause 1
endroutine

routine turn_dealers_cards, nested
    MOV [hand],DEALER
    CALL evaluate
    copy dealer_strength, strength
    CALL check_dealer
dealer_rated:                           ; campaigns stop here
endroutine

; Shows what each hand pays, and leaves the last of them selected.
routine settle_hands, nested
    .local next
    MOV [prompt],PAYING
    for [next] = 0 below HANDS
        continue if not [circles + [next]]
        MOV [hand],[next]
        CALL load_stakes
        CALL work_out_payout
        add_to winnings, payout
        CALL show
        pause 5
    endfor
endroutine

routine work_out_payout, nested
    CALL evaluate
    CALL pay_hand
payout_known:                           ; and here
endroutine
