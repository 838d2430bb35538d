; Draws the glass from the variables.
;
; The driver scans one COM at a time, so two scans can agree on a half-made picture. The $ signs, on the last
; COM, are out while anything else changes: a picture that has them is whole.

routine show, nested
    lamp_off DOLLARS_LAMP
    MOV [beat],0                        ; the arrow starts lit
    MOV [beat + 1],A
    CALL draw_balloon
    CALL draw_lamps
    CALL draw_arrows
    CALL draw_stale_rows
    CALL draw_wallets
    CALL draw_stakes
    lamp_on DOLLARS_LAMP
endroutine

routine each_frame, nested
    return if [beat] or not [question] or [message]
    CALL draw_arrows
    if [question] == ASK_READY          ; tests may have replaced the wallets
        lamp_off DOLLARS_LAMP
        CALL draw_wallets
        lamp_on DOLLARS_LAMP
    endif
endroutine

routine draw_arrows
    MOV R4,[arrows]
    MOV R4,0 if [beat + 1] & 1
    lamp_if P1_ARROW_LAMP, R4 & P1_BIT
    lamp_if P2_ARROW_LAMP, R4 & P2_BIT
    lamp_if DEALER_ARROW_LAMP, R4 & DEALER_BIT
endroutine

routine draw_balloon, nested
    MOV R4,[message]
    lamp_if LOOK_AWAY_LAMP, R4 == LOOK_AWAY
    lamp_if SHUFFLING_LAMP, R4 == SHUFFLING
    lamp_if CHECK_LAMP, R4 == CHECKS
    lamp_if DROP_LAMP, R4 == DROPS
    lamp_if DOUBLE_LAMP, R4 == DOUBLES
    lamp_if GET_LOST_LAMP, R4 == GET_LOST
    lamp_if BANKRUPT_LAMP, R4 == BANKRUPT
    lamp_if ANTE_LAMP, R4 == ANTE
    lamp_if BET_LAMP, R4 == BETS
    lamp_if RAISE_LAMP, R4 == RAISES
    lamp_if CALL_LAMP, R4 == CALLS
    lamp_if DRAWS_LAMP, R4 == DRAWS

    MOV R4,[question]
    MOV R4,0 if [message]
    lamp_if ASK_WALLET_LAMP, R4 == ASK_WALLET
    lamp_if ASK_READY_LAMP, R4 == ASK_READY
    lamp_if ASK_BET_LAMP, R4 == ASK_BET
    lamp_if ASK_HIT_LAMP, R4 == ASK_HIT
    lamp_if ASK_DISCARD_LAMP, R4 == ASK_DISCARD

    if [message] >= ANTE or R4 == ASK_BET and [game] != BLACKJACK
        draw_number AMOUNT_SEG, amount
    else
        draw_blanks AMOUNT_SEG, size(amount)
    endif
endroutine

routine draw_lamps, nested
    lamp_on TABLE_LAMP
    lamp_off TITLE_LAMP
    lamp_if STUD5_LAMP, [game] == STUD5
    lamp_if STUD7_LAMP, [game] == STUD7
    lamp_if DRAW_LAMP, [game] == DRAW
    lamp_if BLACKJACK_LAMP, [game] == BLACKJACK

    lamp_if EYES_LEFT_LAMP, not [gesture] & EYES_RIGHT
    lamp_if EYES_RIGHT_LAMP, [gesture] & EYES_RIGHT
    lamp_if DEALING_HAND_LAMP, [gesture] & DEALING
    lamp_if SMILE_LAMP, [face] == SMILE
    lamp_if FROWN_LAMP, [face] == FROWN

    lamp_if P1_W_LAMP, [winners] & P1_BIT
    lamp_if P2_W_LAMP, [winners] & P2_BIT
    lamp_if DEALER_W_LAMP, [winners] & DEALER_BIT
    lamp_if P1_L_LAMP, [losers] & P1_BIT
    lamp_if P2_L_LAMP, [losers] & P2_BIT
    lamp_if P1_PUSH_LAMP, [pushers] & P1_BIT
    lamp_if P2_PUSH_LAMP, [pushers] & P2_BIT

    MOV R4,[winning_hand]
    DEC R4
    lamp_if HIGH_CARD_LAMP, R4 == HIGH_CARD
    lamp_if ONE_PAIR_LAMP, R4 == ONE_PAIR
    lamp_if TWO_PAIR_LAMP, R4 == TWO_PAIR
    lamp_if THREE_OF_A_KIND_LAMP, R4 == THREE_OF_A_KIND
    lamp_if STRAIGHT_LAMP, R4 == STRAIGHT or R4 == STRAIGHT_FLUSH
    lamp_if FLUSH_LAMP, R4 == FLUSH or R4 == STRAIGHT_FLUSH or R4 == ROYAL_FLUSH
    lamp_if FULL_HOUSE_LAMP, R4 == FULL_HOUSE
    lamp_if FOUR_OF_A_KIND_LAMP, R4 == FOUR_OF_A_KIND
    lamp_if ROYAL_LAMP, R4 == ROYAL_FLUSH
endroutine

routine draw_stale_rows, nested
    if [stale_rows] & P1_BIT
        go_to_place P1 * PLACES
        MOV R4,P1
        CALL draw_row
    endif
    if [stale_rows] & P2_BIT
        go_to_place P2 * PLACES
        MOV R4,P2
        CALL draw_row
    endif
    if [stale_rows] & DEALER_BIT
        go_to_place DEALER * PLACES
        MOV R4,DEALER
        CALL draw_row
    endif
    MOV [stale_rows],0
endroutine

; Far quicker than drawing three empty rows. It takes some lamps too, so `show` must follow.
routine wipe_rows
    lamp_off DOLLARS_LAMP
    MOV [stale_rows],0
    MOV R1R0,CARDS_AT
    loop
        MOV [R1R0],0
        INC R0
        INC R1 if not R0
    until not R1
endroutine

routine draw_row, nested
    .local whose
    .local index
    .local all_up
    MOV [whose],R4
    READ R4A,bit_of + [whose]
    AND A,[turned_up]
    MOV [all_up],A
    for [index] = 0 below PLACES
        read_card [whose], [index]
        if [card_rank] and [whose] == [seat]
            test_place discards, [index]
            MOV [card_rank],0 if A
        endif
        if [card_rank] and not [all_up]
            test_place down_places, [index]
            if A
                put_back
                continue
            endif
        endif
        put_card [card_rank], [card_suit]
    endfor
endroutine

.alias cash_digits, cash, WALLET_DIGITS

.macro draw_wallet seg, minus_lamp, wallet
    copy cash, wallet
    lamp_if minus_lamp, [cash_sign] >= NEGATIVE
    CALL negate_cash if [cash_sign] >= NEGATIVE
    draw_number seg, cash_digits
.endmacro

routine draw_wallets, nested
    draw_wallet P1_WALLET_SEG, P1_MINUS_LAMP, p1_wallet
    draw_wallet P2_WALLET_SEG, P2_MINUS_LAMP, p2_wallet
endroutine

.macro draw_unless_zero seg, number
    test_zero number
    if C
        draw_blanks seg, size(number)
    else
        draw_number seg, number
    endif
.endmacro

routine draw_stakes, nested
    draw_unless_zero P1_BET_SEG, p1_bet
    draw_unless_zero P2_BET_SEG, p2_bet
    draw_unless_zero POT_SEG, pot
endroutine
