; Black Jack.

KEY_INSURANCE = 1
KEY_SPLIT = 2
KEY_DOUBLE = 3
KEY_STAND = 4

POINTS_BASE = 7                         ; lets one nibble hold every total that matters
ELEVEN = 11 - POINTS_BASE
DEALER_STANDS = 17 - POINTS_BASE
TWENTY_ONE = 21 - POINTS_BASE
BUST = 22 - POINTS_BASE

.macro count_player
    MOV R3R2,player + PLACES - 1
    CALL count_hand
.endmacro

.macro count_dealer
    MOV R3R2,hole
    CALL count_hand
.endmacro

.macro split_value place
.if SPLIT_EQUAL_RANKS
    MOV A,[place]
.else
    MOV A,10 if [place] >= 10
    MOV A,[R1R0] if NC
.endif
.endmacro

blackjack:
    MOV [stake],1
    MOV [waiting_stake],0
.if LATE_DEALER_NATURAL
    MOV [insured],A
.endif
    CALL show_dealer
    CALL deal_covered
    CALL deal
    CALL glance
    CALL show_player
    CALL deal
    CALL deal

    if [dealer + 1] == ACE
        CALL halve_bet
        compare bank, amount
        JMP offer_insurance if C
    endif
    CALL end_hand_on_a_natural

first_move:
    CALL offer_side_bets
next_move:
    CALL await_move
make_move:
    JMP hand_played if [key] == KEY_STAND
    JMP split_hand if [key] == KEY_SPLIT
    if [key] == KEY_DOUBLE
        INC [stake]
        CALL place_bet
    endif
    CALL deal
    count_player
    if [points] == BUST
        CALL lose
        JMP hand_played
    endif
    JMP hand_played if [stake] == 2
    if [card_count] == PLACES
        JMP hand_played if [points] == TWENTY_ONE
        CALL halve_bet
        copy prize, amount
.if FIVE_CARDS_STAND
        DEC [stake]                     ; so that it is not returned with the prize
        announce BLACKJACK_WON
        CALL win_blackjack
        INC [stake]
        JMP hand_played
.endif
    else
        JMP next_move if [card_count] != 3
.if THREE_SEVENS
        JMP next_move if [player] != 7
        JMP next_move if [player + 1] != 7
        JMP next_move if [player + 2] != 7
.else
        JMP next_move if [hard_total] != 7  ; the low nibble will do, since 23 is bust
.endif
        clear prize
        add_times prize, bet, 3
    endif
    announce BLACKJACK_WON
    CALL win_blackjack

hand_played:
    if [waiting]
        CALL swap_hands
        JMP deal_to_split_hand if [second_lamp]
    endif

    CALL turn_hole_card
.if LATE_DEALER_NATURAL
    count_dealer
    if [points] == TWENTY_ONE
        JMP refund_insurance if [insured]
    endif
.endif
    MOV A,[stake]
    OR A,[waiting_stake]
    JMP next_hand if not A
    loop
        count_dealer
        break if [points] >= DEALER_STANDS
        CALL deal
        CALL glance
    endloop
    MOV [dealer_points],[points]
    CALL settle
    if [waiting]
        CALL swap_hands
        CALL settle
    endif
    JMP next_hand

split_hand:
    MOV [waiting_stake],1
    copy_card waiting, player + 1
    clear_card player + 1
    CALL place_bet
deal_to_split_hand:
    CALL show_player
    CALL glance
    CALL deal
    JMP first_move

; The player takes one side bet or none. Any other move turns insurance down, and is made only
; once it is known that neither side has a natural.
offer_insurance:
    MOV [flashing],INSURANCE
    CALL offer_side_bets
    CALL await_move
    if [key] != KEY_INSURANCE
        CALL end_hand_on_a_natural
        JMP make_move
    endif
    CALL pay_amount
.if LATE_DEALER_NATURAL
    INC [insured]
    CALL end_hand_on_a_natural
    JMP next_move
.else
    count_dealer
    if [points] != TWENTY_ONE
        CALL end_hand_on_a_natural
        JMP next_move
    endif
    CALL turn_hole_card
.endif
refund_insurance:
.if LATE_DEALER_NATURAL
    count_player
    INC [stake] if [points] == BUST     ; a stake that was lost comes back too
.endif
    CALL show_player
    CALL halve_bet
    add_times bank, amount, 1
    CALL tie
    JMP next_hand

; Returns at once, with `key` as it was, if there is no natural.
routine end_hand_on_a_natural, nested
    count_dealer
    MOV [dealer_points],[points]
    count_player
.if LATE_DEALER_NATURAL
    return if [points] != TWENTY_ONE
.endif
    if [dealer_points] == TWENTY_ONE
        CALL turn_hole_card
.if LATE_DEALER_NATURAL
        JMP refund_insurance if [insured]
.endif
        CALL settle
        JMP next_hand
    endif
    return if [points] != TWENTY_ONE
    CALL turn_hole_card
    CALL show_player
    CALL halve_bet
    copy prize, amount
    add_times prize, bet, 1
    announce NATURAL
    CALL win_blackjack
    JMP next_hand
endroutine

routine offer_side_bets, nested
    compare bank, bet
    return if NC
    count_player
    if [points] == ELEVEN
        set_bits flashing, DOUBLE
    endif
    return if [waiting]
    split_value player
    MOV [step],A
    split_value player + 1
    if A == [step]
        set_bits flashing, SPLIT
    endif
endroutine

; Returns with a move that the rules allow in `key`. The two hands share the five places, so the
; dealer's comes back for one second in four.
routine await_move, nested
    announce PROMPT
    set_bits game_lamps, DRAW_OR_HOLD
    loop
        CALL restart_beat
        loop
            CALL show_dealer if [beat + 1] >= 12
            CALL frame
            CALL show_player
        until [key]
        break if [key] == KEY_DEAL
        break if [key] == KEY_STAND
        MOV R1R0,key
        READ R4A,offer_of_key
        break if A & [flashing]
        announce WRONG_KEY
    endloop
    CALL stop_waiting
endroutine

.table offer_of_key
    .byte 0, INSURANCE, SPLIT, DOUBLE, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
.endtable

routine turn_hole_card, nested
    copy_card dealer, hole
    clear_card hole
    CALL show_dealer
    CALL glance
endroutine

routine settle, nested
    return if not [stake]
    CALL show_player
    count_player
    if [dealer_points] != BUST
        JMP @lost if [points] < [dealer_points]
        JMP @level if not A
    endif
    clear prize
    MOV R4,[stake]
    add_r4_times prize, bet
    announce BLACKJACK_WON
    CALL win_blackjack
    return

@level:
.if DEALER_WINS_TIES == 0
.if LATE_DEALER_NATURAL
    if [dealer_points] == TWENTY_ONE
        if not [dealer + 2]             ; a natural, which only another can equal
            JMP @lost if [card_count] != 2
            JMP @lost if [waiting]
        endif
    endif
.endif
    CALL tie
    return
.endif
@lost:
    CALL lose
endroutine

routine swap_hands
    MOV R1R0,player
    MOV R3R2,waiting
    loop
        loop
            MOV R4,[R1R0]
            MOV [R1R0],[R3R2]
            MOV [R3R2],R4
            INC R0
            INC R2
        until R0 == PLACES
        break if R1 == row(player_suits)
        MOV R1R0,player_suits
        MOV R3R2,waiting_suits
    endloop
    MOV R4,[stake]
    MOV [stake],[waiting_stake]
    MOV [waiting_stake],R4
    MOV A,SECOND_HAND
    XOR [second_lamp],A
endroutine

; Sets hard_total, points and card_count from the cards at R3R2 and to its left.
routine count_hand
    MOV A,0
    MOV [hard_total],A
    MOV [hard_total + 1],A
    MOV [card_count],A
    MOV R4,A                            ; aces
    loop
        MOV A,[R3R2]
        DEC A
        if A < KING                     ; neither empty nor a card's back
            INC [card_count]
            INC R4 if [R3R2] == ACE
            MOV A,10 if [R3R2] >= 10
            MOV A,[R3R2] if NC
            ADD A,[hard_total]
            MOV [R1R0],A
            INC [hard_total + 1] if C
        endif
        MOV A,R2
        DEC R2
    until not A

    if [hard_total + 1]
        MOV A,[hard_total]
        ADD A,16 - POINTS_BASE
        MOV A,BUST if C
    else
        MOV R4,0 if [hard_total] >= 12  ; no room for an ace to be 11
        MOV A,[hard_total]
        if R4
            ADD A,10 - POINTS_BASE
        else
            SUB A,POINTS_BASE
            MOV A,0 if NC
        endif
    endif
    MOV [points],A
endroutine
