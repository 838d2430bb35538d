; Draw poker, and the BIG or SMALL game after a win.

KEY_SMALL = 2
KEY_DOUBLE_UP = 3 + DOUBLE_UP_ON_KEY4
KEY_BIG = 4
KEY_TAKE = 5
MIDDLE_RANK = 7

; Classes with a repeated rank equal the number of ways to pick two cards that match.
NOTHING = 0
JACKS_OR_BETTER = 1
TWO_PAIRS = 2
THREE_OF_A_KIND = 3
FULL_HOUSE = 4
STRAIGHT = 5
FOUR_OF_A_KIND = 6
FLUSH = 7
STRAIGHT_FLUSH = 8
ROYAL_FLUSH = 9

.macro rate_digits unit
    .byte 0                             ; NOTHING
    .byte 1 / unit % 10                 ; JACKS_OR_BETTER
    .byte 2 / unit % 10                 ; TWO_PAIRS
    .byte 3 / unit % 10                 ; THREE_OF_A_KIND
    .byte 35 / unit % 10                ; FULL_HOUSE
    .byte 5 / unit % 10                 ; STRAIGHT
    .byte 100 / unit % 10               ; FOUR_OF_A_KIND
    .byte 8 / unit % 10                 ; FLUSH
    .byte 500 / unit % 10               ; STRAIGHT_FLUSH
    .byte 1000 / unit % 10              ; ROYAL_FLUSH
    .byte 0, 0, 0, 0, 0, 0
.endmacro

.table rates                            ; a row a digit, a column a class
    rate_digits 1
    rate_digits 10
    rate_digits 100
    rate_digits 1000
.endtable

poker:
    CALL fill_hand
    MOV R4,PROMPT
    MOV R4,GOOD_HAND if [hand_class]
    CALL play_effect
    set_bits game_lamps, DRAW_OR_HOLD
    loop
        CALL await_key
        break if [key] == KEY_DEAL
        if [key] < PLACES + 1
            MOV A,[key]
            MOV R1R0,marks
            DEC A
            MOV R0,A
            MOV A,HOLD | HIGHLIGHT
            XOR [R1R0],A
        else
            announce WRONG_KEY
        endif
    endloop
    CALL stop_waiting

    CALL discard
    pause 2
    CALL fill_hand
    JMP poker_lost if not [hand_class]
    CALL work_out_prize
.if POKER_RETURNS_STAKE
    add_times prize, bet, 1
.endif

poker_won:
    announce POKER_WON
    CALL show_prize
    MOV [flashing],DOUBLE
    loop
        CALL await_key
        break if [key] == KEY_DOUBLE_UP
        if [key] == KEY_TAKE
            CALL stop_waiting
            CALL collect_prize
            JMP next_hand
        endif
        announce WRONG_KEY
    endloop
    CALL stop_waiting

    clear_bits game_lamps, WIN
    CALL clear_player
    CALL shift_history
    CALL show_dealer
    CALL deal_covered
    announce PROMPT
    set_bits side_lamps, DOUBLE
    loop
        CALL await_key
        break if [key] == KEY_BIG
        break if [key] == KEY_SMALL
        announce WRONG_KEY
    endloop
    clear_bits side_lamps, DOUBLE

    copy_card history + PLACES - 1, hole
    clear_card hole
    MOV R4,[history + PLACES - 1]
.if ACE_HIGH_IN_GUESS
    MOV R4,KING + 1 if A == ACE
.endif
    if [key] == KEY_BIG
        JMP poker_lost if R4 < MIDDLE_RANK
    else
        JMP poker_lost if R4 >= MIDDLE_RANK + 1
    endif
.if GUESS_PAYS_TWICE_BET
    add_times prize, bet, 2
.else
    add_times prize, prize, 1
.endif
    JMP poker_won

poker_lost:
    CALL lose
    JMP next_hand

; Deals to the empty places, left to right, and classifies the hand.
routine fill_hand, nested
    loop
        count_player
        break if [card_count] == PLACES
        CALL deal
        CALL shift_history
        copy_card history + PLACES - 1, card_rank
    endloop
    CALL classify_hand
endroutine

routine discard
    MOV R3R2,marks
    MOV R1R0,player
    loop
        if not [R3R2]
            MOV [R1R0],A
            INC R1
            MOV [R1R0],A
            DEC R1
        endif
        INC R0
        INC R2
    until R2 == PLACES
endroutine

; Leaves the last place empty.
routine shift_history, nested
    MOV R1R0,history
    MOV R3R2,history + 1
    loop
        CALL copy_one_card
        INC R0
        INC R2
    until R0 == PLACES
endroutine

routine work_out_prize, nested
    clear prize
    copy amount, bet
    MOV [step],0
    loop
        MOV A,row(rates)
        ADD A,[step]
        MOV R1R0,hand_class
        READF R4A
        MOV R4,A
        add_r4_times prize, amount
        CALL multiply_amount_by_ten
        INC [step]
    until [step] == 4
endroutine

; Sets hand_class from the player's five cards.
routine classify_hand
    MOV A,0
    MOV [hand_class],A
    MOV [run_length],A
    MOV [wanted_rank],A
    loop
        INC [wanted_rank]
        MOV R3R2,player
        MOV R4,0
        loop
            INC R4 if [R3R2] == [R1R0]
            INC R2
        until R2 == PLACES
        MOV [aces],R4 if [wanted_rank] == ACE

        if R4
            INC [run_length]
            loop                        ; n cards of a rank make 1 + 2 + ... + (n - 1) matches
                DEC R4
                break if not R4
                MOV A,R4
                ADD A,[hand_class]
                MOV [R1R0],A
                MOV [paired_rank],[wanted_rank]
            endloop
        else
            MOV [run_length],0
        endif
        break if [run_length] == PLACES
    until [wanted_rank] == KING

    if [hand_class]
        return if A != JACKS_OR_BETTER
        return if [paired_rank] == ACE
        MOV [hand_class],NOTHING if [paired_rank] < JACK
        return
    endif

    MOV R4,STRAIGHT_FLUSH               ; the class if the suits match too
    if [run_length] == PLACES
        MOV [hand_class],STRAIGHT
    else
        MOV R4,FLUSH
        MOV A,[run_length]
        ADD A,[aces]
        if A == PLACES                  ; ten to king, and an ace
            MOV [hand_class],STRAIGHT
            MOV R4,ROYAL_FLUSH
        endif
    endif
    MOV R1R0,player_suits + PLACES - 1
    MOV A,[R1R0]
    loop
        DEC R0
        AND A,[R1R0]
    until not R0
    MOV [hand_class],R4 if A
endroutine
