; Waiting for the player in turn, and what he types.

routine ask_player, nested
    MOV [question],R4
    MOV [arrows],[seat_bit]
    CALL show
endroutine

; Meanwhile, in poker, either player may look at his cards.
routine await_player, nested
    loop
        CALL await_key
        if [key] == KEY_VIEW and [game] != BLACKJACK
            CALL view_cards
        elif [key_pad] == [seat]
            return
        endif
    endloop
endroutine

routine view_cards, nested
    READ R4A,bit_of + [key_pad]
    AND A,[in_hand]
    return if not A
    MOV [turned_up],A
    MOV [stale_rows],A
    MOV [arrows],A
    MOV [message],LOOK_AWAY
    CALL show
    announce KEY_SOUND
    pause 8
    loop
        CALL frame
        if [turned_up] == P1_BIT
            test_key P1, KEY_VIEW
        else
            test_key P2, KEY_VIEW
        endif
    until NC
    MOV [stale_rows],[turned_up]
    MOV [turned_up],0
    MOV [message],A
    MOV [arrows],[seat_bit]
    CALL show
endroutine

; Applies a digit key or CLEAR to `cash`, which may have R4 digits.
routine type_key, nested
    if [key] == KEY_CLEAR
        clear cash
    elif [cash - 1 + R4]
        announce BUZZ_SOUND
        return
    else
        times_ten cash
        MOV [cash],[key]
    endif
    announce KEY_SOUND
endroutine

; Asks BET? and returns at ENTER or DROP, with the digits typed in `sum`.
routine ask_for_bet, nested
    CALL empty_bet
    MOV R4,ASK_BET
    CALL ask_player
    loop
        CALL await_player
        CALL fetch_bet
        break if [key] == KEY_ENTER
        break if [key] == KEY_DROP and [game] != BLACKJACK
        if [key] <= KEY_CLEAR
            copy cash, sum
            type_into_cash BET_DIGITS
            copy sum, cash
            CALL keep_bet
            CALL show
        endif
    endloop
    MOV [question],0
endroutine
