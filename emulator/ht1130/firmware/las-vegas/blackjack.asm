; Blackjack. Nothing leaves a wallet until the player's result.

blackjack:
    for [seat] = P1 to P2
        test_seat in_hand
        CALL take_blackjack_bet if A
    endfor
    MOV [turned_up],PLAYERS
    set_bits in_hand, DEALER_BIT
    CALL deal_round
    CALL deal_round

    MOV [seat],DEALER
    CALL count_first_cards
    if [points + DEALER] == TWENTY_ONE
        CALL turn_up_dealer
        for [seat] = P1 to P2
            CALL count_first_cards
        endfor
    else
        for [seat] = P1 to P2
            test_seat in_hand
            CALL play_hand if A
        endfor
        CALL turn_up_dealer
        CALL play_dealer if [in_hand] & PLAYERS
    endif

    for [seat] = P1 to P2
        test_seat in_hand
        CALL settle_standing_hand if A
    endfor
    JMP next_hand

routine take_blackjack_bet, nested
    loop
        CALL ask_for_bet
        test_zero sum
        if NC and not [sum + 3]
            CALL covers_sum
            break if C
        endif
        announce BUZZ_SOUND
    endloop
    announce KEY_SOUND
endroutine

routine play_hand, nested
    .local has_hit
    CALL count_first_cards
    if [points + [seat]] == TWENTY_ONE
        CALL fetch_bet
.if NATURAL_PAYS_3_TO_2
        copy cash, sum
        halve cash
        add_to sum, cash
.endif
        CALL player_wins
        return
    endif

    MOV [has_hit],0
    loop
        MOV R4,ASK_HIT
        CALL ask_player
        loop
            CALL await_player
            break if [key] == KEY_HIT or [key] == KEY_STAND
            continue if [key] != KEY_DOUBLE
            if not [has_hit]
                CALL may_double
                break if C
            endif
            announce BUZZ_SOUND
        endloop
        MOV [question],0

        if [key] == KEY_STAND
            announce KEY_SOUND
            return
        elif [key] == KEY_DOUBLE
            CALL keep_bet
            say_move DOUBLES, CHIPS_SOUND
            CALL hit
            break
        endif
        CALL hit
        MOV [has_hit],1
    until [points + [seat]] == BUST
    CALL player_loses if [points + [seat]] == BUST
endroutine

; C is set if he may, and then `sum` is the doubled bet.
routine may_double, nested
    if [hard_total + 1] == 0 and [hard_total] == 9 or [hard_total + 1] == 1 and [hard_total] <= 1
        CALL fetch_bet
        add_to sum, sum
        CALL covers_sum
    else
        CLC
    endif
endroutine

routine turn_up_dealer, nested
    MOV R4,DEALER_BIT
    CALL turn_up
endroutine

routine play_dealer, nested
    MOV [seat],DEALER
    CALL count_first_cards
    loop
.if DEALER_HITS_SOFT_17
        break if [points + DEALER] > SEVENTEEN
        break if [points + DEALER] == SEVENTEEN and not [is_soft]
.else
        break if [points + DEALER] >= SEVENTEEN
.endif
        CALL hit
        pause 4
    endloop
endroutine

routine hit, nested
    CALL deal_to_seat
    CALL count_card
endroutine

routine count_first_cards, nested
    clear hard_total
    MOV [has_ace],0
    read_card [seat], 0
    MOV R4,[card_rank]
    CALL count_card
    read_card [seat], 1
    MOV R4,[card_rank]
    CALL count_card
endroutine

; Adds the rank in R4 to the hand of the seat in turn, and works out its points.
routine count_card, nested
    .local tens
    if R4 == ACE
        MOV R4,1
        MOV [has_ace],1
    endif
    if R4 >= 10
        STC
    else
        MOV A,R4
        ADD A,[hard_total]
        DAA
        MOV [R1R0],A
    endif
    INC [hard_total + 1] if C

    MOV [tens],[hard_total + 1]
    MOV [is_soft],0
    if [has_ace]
        if [tens] == 0 or [tens] == 1 and [hard_total] <= 1
            INC [is_soft]
            INC [tens]
        endif
    endif

    if [tens] == 0 or [tens] == 1 and [hard_total] < 7
        MOV A,0
    elif [tens] == 1
        MOV A,[hard_total]
        SUB A,6
    elif [tens] == 2 and [hard_total] <= 1
        MOV A,[hard_total]
        ADD A,4
    else
        MOV A,BUST
    endif
    MOV [points + [seat]],A
endroutine

routine settle_standing_hand, nested
    CALL fetch_bet
    MOV R4,[points + [seat]]
    if [points + DEALER] == BUST or R4 > [points + DEALER]
        CALL player_wins
    elif R4 == [points + DEALER]
        add_seat pushers
        MOV R4,LEVEL
        CALL close_hand
    else
        CALL player_loses
    endif
endroutine

; He wins `sum`.
routine player_wins, nested
    CALL gain_sum
    add_seat winners
    MOV R4,FROWN
    CALL close_hand
endroutine

routine player_loses, nested
    CALL fetch_bet
    CALL lose_sum
    add_seat losers
    MOV R4,SMILE
    CALL close_hand
endroutine

routine close_hand, nested
    remove_seat in_hand
    CALL show_result
endroutine
