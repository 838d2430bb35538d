; Texas Hold'em against the computer, with a fixed raise of one chip.

MOST_RAISES = 3
MOVE_PAUSE = 6

FOLD = 0
STAY = 1                                ; check or call
RAISE = 2
.ram move
.ram raises                             ; in this round; if there are any, the side to move owes a chip
.ram button

holdem:
    CALL add_to_pot                     ; the computer's ante
    MOV A,DEALER_BUTTON | PLAYER_BUTTON
    XOR [button],A
    MOV [BUTTON_LAMPS],[button]
    CALL show_stake
    pause CARD_PAUSE
    deal_face_up 2
    MOV [next_place],DEALER_ROW
    deal_face_down 2
    CALL betting_round
    MOV [next_place],BOARD_ROW
    deal_face_up 3
    CALL betting_round                  ; the flop
    deal_face_up 1
    CALL betting_round                  ; the turn
    deal_face_up 1
    CALL betting_round                  ; the river
    CALL showdown
    JMP player_wins if [outcome] == STRONGER
    JMP dealer_wins if [outcome] == WEAKER
    halve pot
    JMP tie

routine betting_round, nested
    .local last_mover                   ; as in `button`
    .local opened
    MOV [raises],0
    MOV [opened],0
    MOV [last_mover],[button]
    loop
        MOV A,DEALER_BUTTON | PLAYER_BUTTON
        XOR [last_mover],A
        if [last_mover] == PLAYER_BUTTON
            CALL player_moves
        else
            CALL computer_moves
        endif
        if [move] == RAISE
            INC [raises]
        elif [opened]
            break
        endif
        MOV [opened],1
    endloop
    MOV [MOVE_LAMPS],0
    pause 1
endroutine

routine player_moves, nested
    loop
        if not [raises]
            MOV R4,CHECK_OFFER | RAISE_OFFER | FOLD_OFFER
        elif [raises] < MOST_RAISES
            MOV R4,CALL_OFFER | RAISE_OFFER | FOLD_OFFER
        else
            MOV R4,CALL_OFFER | FOLD_OFFER
        endif
        CALL offer_moves
        break if [key] == KEY_FOLD
        MOV [move],STAY
        MOV [move],RAISE if [key] == KEY_RAISE
        CALL price_move
        CALL stake
    until C
    CALL stop_waiting
    MOV [MOVE_LAMPS],0
    JMP dealer_wins if [key] == KEY_FOLD
    CALL show_move
    pause CARD_PAUSE
endroutine

routine computer_moves, nested
    CALL choose_move
move_chosen:                            ; tests stop here to replace `move`
    MOV [move],STAY if [move] == RAISE and [raises] >= MOST_RAISES
    if [move] == FOLD
        MOV [MOVE_LAMPS],FOLDS
        pause MOVE_PAUSE
        JMP player_wins
    endif
    CALL price_move
    CALL add_to_pot
    CALL show_move
    if [move] == RAISE
        MOV [MOVE_LAMPS],RAISES
    elif [raises]
        MOV [MOVE_LAMPS],CALLS
    else
        MOV [MOVE_LAMPS],CHECKS
    endif
    pause MOVE_PAUSE
endroutine

routine price_move, nested
    MOV R4,0
    INC R4 if [raises]
    INC R4 if [move] == RAISE
    CALL price_chips
endroutine

routine show_move, nested
    if [raises] or [move] == RAISE
        CALL show_stake
    else
        announce KNOCK_SOUND
    endif
endroutine
