; A round of betting in poker. A move is a call of `amount`, which may be 0, and a raise of `sum`, which may be too.

routine betting_round, nested
    clear debts
    MOV [dealer_raises],0
    CALL find_opener
    MOV [seat],[opener]
    MOV [yet_to_move],[in_hand]
    loop
        test_seat yet_to_move
        if A
            CALL take_turn
            remove_seat yet_to_move
        endif
        CALL next_seat
    until not [yet_to_move]
    CALL clear_bets
endroutine

NOBODY = 0xF

; The first seat, or in stud the first of those with the best up cards.
routine find_opener, nested
    MOV [opener],NOBODY
    for [seat] = P1 to DEALER
        test_seat in_hand
        continue if not A
        if [game] == DRAW
            MOV [opener],[seat]
            return
        endif
        MOV R4,[seat]
        CALL rate_up_cards
        if [opener] != NOBODY
            CALL compare_with_best
            continue if R4 != STRONGER
        endif
        CALL keep_as_best
        MOV [opener],[seat]
    endfor
endroutine

routine take_turn, nested
    switch [seat]
    case P1
        copy amount, p1_debt
    case P2
        copy amount, p2_debt
    default
        copy amount, dealer_debt
    endswitch
    if [seat] == DEALER
        CALL get_dealers_move
    else
        CALL get_players_move
    endif
    if C
        CALL call_and_raise
    else
        CALL drop_out
    endif
endroutine

; Both clear C for a drop.
routine get_players_move, nested
    loop
        CALL ask_for_bet
        if [key] == KEY_DROP
            CALL empty_bet
            CLC
            return
        endif
        test_zero sum
        return if C                     ; a call may go into the hole
        add_to sum, amount
        CALL covers_sum
        if NC
            say GET_LOST, BUZZ_SOUND, 8
            continue
        endif
        CALL fetch_bet
        break if not [sum + 2] and not [sum + 3]
        announce BUZZ_SOUND
    endloop
    STC
endroutine

routine get_dealers_move, nested
    CALL choose_move
move_chosen:
    clear sum
    READ R4A,raise_of_move + [move]
    MOV [sum],A
    MOV [sum + 1],R4
    if [move] == MOVE_DROP
        test_zero amount                ; with nothing to call, he checks
    else
        STC
    endif
endroutine

.table raise_of_move
    .byte 0, 0, 0x02, 0x05, 0x10, 0x25
.endtable

routine call_and_raise, nested
    .local raise, 2
    .local kind
    copy raise, sum
    add_to sum, amount
    CALL pay_sum_into_pot
    CALL keep_bet if [seat] != DEALER

    add_to p1_debt, raise
    add_to p2_debt, raise
    add_to dealer_debt, raise
    switch [seat]
    case P1
        clear p1_debt
    case P2
        clear p2_debt
    default
        clear dealer_debt
    endswitch

    test_zero sum
    if C
        say_move CHECKS, KNOCK_SOUND
        return
    endif
    MOV [kind],CALLS
    test_zero raise
    if NC
        MOV [yet_to_move],[in_hand]
        INC [dealer_raises] if [seat] == DEALER
        MOV [kind],RAISES
        test_zero amount
        MOV [kind],BETS if C
        copy amount, raise
    endif
    say_move [kind], CHIPS_SOUND
endroutine
