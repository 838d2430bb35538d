; The draw. `amount` counts the cards thrown away.

MOST_DISCARDS = 3
DRAW_CARDS = 5

routine discarding_round, nested
    for [seat] = P1 to DEALER
        test_seat in_hand
        continue if not A
        clear amount
        if [seat] == DEALER
            CALL choose_discards
discards_chosen:
            CALL replace_discards
        else
            CALL ask_for_discards
            if [key] == KEY_DROP
                clear discards
                CALL drop_out
            else
                CALL replace_discards
            endif
        endif
    endfor
endroutine

routine ask_for_discards, nested
    .local index
    MOV R4,ASK_DISCARD
    CALL ask_player
    loop
        CALL await_player
        break if [key] == KEY_ENTER or [key] == KEY_DROP
        if [key] == KEY_CLEAR
            clear discards
            clear amount
        else
            continue if [key] == 0 or [key] > DRAW_CARDS
            MOV [index],[key]
            DEC [index]
            test_place discards, [index]
            continue if A
            add_place discards, [index]
            INC [amount]
            break if [amount] == MOST_DISCARDS
        endif
        add_seat stale_rows
        CALL show
        announce KEY_SOUND
    endloop
    MOV [question],0
endroutine

routine replace_discards, nested
    .local index
    MOV [amount],0
    MOV [card_rank],A
    for [index] = 0 below DRAW_CARDS
        test_place discards, [index]
        if A and [amount] < MOST_DISCARDS
            write_card [index]
            INC [amount]
        endif
    endfor
    clear discards
    say_move DRAWS, KNOCK_SOUND
    for [index] = 0 below [amount]
        CALL deal_to_seat
    endfor
endroutine
