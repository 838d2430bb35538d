; How the dealer plays poker. Of the players' cards he reads only those that `rate_up_cards` gives him.
;
; He grades his hand on a ladder, and sets that against what a rival is likely to hold by now, or what the
; rival's up cards suggest if that is more. The gap is his confidence.

WEAK = 0
FAIR = 1
GOOD = 2
STRONG = 3
SUPERB = 4

CHEAP = 0
MODERATE = 1
DEAR = 2

BLUFF = 4                               ; the move: $10
OPENING_BLUFFS = 2                      ; of 16
RAISING_BLUFFS = 1

; A move above MOVE_CALL is the confidence, or one more, so that its size does not give the hand away.
.assert GOOD == MOVE_CALL + 1

routine choose_move, nested
    .local confidence
    .local hopeless
    .local luck
    CALL weigh_hand
    MOV [confidence],R4
    MOV [hopeless],0
    INC [hopeless] if C and not [rounds_left]
    for [luck] = 0 below [dealer_raises]    ; each time that he has been raised, he thinks less of his hand
        DEC [confidence] if [confidence]
    endfor
    CALL random
    MOV [luck],R4
    MOV A,R4
    AND A,1
    ADD A,[confidence]
    MOV [move],A

    test_zero amount
    if C
        return if [confidence] >= GOOD
        MOV [move],MOVE_CALL
        MOV [move],BLUFF if [luck] < OPENING_BLUFFS and not [hopeless]
        return
    endif

    return if [confidence] >= STRONG
    MOV [move],MOVE_CALL
    return if [confidence] == GOOD
    CALL price_call
    if R4 == DEAR or [hopeless]
        MOV [move],MOVE_DROP
    elif [luck] < RAISING_BLUFFS and not [dealer_raises]
        MOV [move],BLUFF
    elif R4 == MODERATE and [confidence] == WEAK
        MOV [move],MOVE_DROP
    endif
endroutine

; R4: how the call compares with the pot, which already holds the bet.
routine price_call, nested
    MOV R4,CHEAP
    return if not [amount + 2] and not [amount + 1] and [amount] <= 2
    clear sum
    add_times sum, amount, 5
    compare pot, sum
    MOV R4,CHEAP
    return if C
    clear sum
    add_times sum, amount, 3
    compare pot, sum
    MOV R4,MODERATE
    MOV R4,DEAR if NC
endroutine

; R4 returns the confidence. C is set if a rival's up cards alone beat him.
routine weigh_hand, nested
    .local own
    .local feared
    .local rival
    MOV R4,DEALER
    CALL rate_all_cards
    CALL keep_as_best
    CALL grade_hand
    MOV [own],R4
    switch [game]
    case STUD5
        READ R4A,usual_stud5_grade + [rounds_left]
    case STUD7
        READ R4A,usual_stud7_grade + [rounds_left]
    default
        READ R4A,usual_draw_grade + [rounds_left]
    endswitch
    MOV [feared],A

    for [rival] = P1 to P2
        READ R4A,bit_of + [rival]
        AND A,[in_hand]
        continue if not A or [game] == DRAW
        MOV R4,[rival]
        CALL rate_up_cards
        CALL compare_with_best
        if R4 == STRONGER
            MOV R4,WEAK
            STC
            return
        endif
        CALL grade_hand
        INC R4                          ; for his down cards
        INC R4 if [game] == STUD7 and [hand_class] != HIGH_CARD
        MOV [feared],R4 if R4 > [feared]
    endfor

    INC [own]
    MOV A,[own]
    SUB A,[feared]
    if C
        MOV [own],A
        READ R4A,confidence_of_lead + [own]
    else
        MOV A,WEAK
    endif
    MOV R4,A
    CLC
endroutine

; From a grade one below the feared one.
.table confidence_of_lead
    .byte FAIR, FAIR, GOOD, GOOD, STRONG, STRONG, SUPERB, SUPERB
    .byte SUPERB, SUPERB, SUPERB, SUPERB, SUPERB, SUPERB, SUPERB
.endtable

; The grade of a middling hand, from the last round back to the first.
.table usual_stud5_grade
    .byte 2, 2, 1, 1
.endtable
.table usual_stud7_grade
    .byte 5, 4, 3, 2, 1
.endtable
.table usual_draw_grade
    .byte 4, 2
.endtable

; R4 returns the grade of `strength`. The three lowest classes are common, so their top rank counts too.
routine grade_hand, nested
    READ R4A,grade_of_class + [hand_class]
    MOV R4,A
    switch [hand_class]
    case HIGH_CARD
        INC R4 if [top_rank] >= QUEEN
        INC R4 if [top_rank] == ACE
    case ONE_PAIR
        INC R4 if [top_rank] >= 8
        INC R4 if [top_rank] >= QUEEN
    case TWO_PAIR
        INC R4 if [top_rank] >= QUEEN
    endswitch
endroutine

.table grade_of_class
    .byte 0, 3, 6, 9, 10, 11, 12, 13, 13, 13
.endtable

; He keeps what is made, or else four to a flush, four in a row, or his two highest cards.
routine choose_discards, nested
    .local first                        ; the ranks to throw away, as places in `strength`
    .local last
    .local index
    .local other
    MOV R4,DEALER
    CALL rate_all_cards
    return if [hand_class] >= STRAIGHT
    READ R4A,first_kicker_of_class + [hand_class]
    MOV [first],A
    MOV [last],DRAW_CARDS
    if [hand_class] == HIGH_CARD
        CALL draw_to_flush
        return if C
        MOV A,[strength + 1]
        SUB A,[strength + 4]
        MOV [first],DRAW_CARDS if A == 3
        MOV A,[strength + 2]
        SUB A,[strength + 5]
        if A == 3
            MOV [first],1
            MOV [last],A
        endif
    endif
    for [index] = 0 below DRAW_CARDS
        read_card DEALER, [index]
        for [other] = [first] to [last]
            if [strength + [other]] == [card_rank]
                add_place discards, [index]
            endif
        endfor
    endfor
endroutine

.table first_kicker_of_class
    .byte 3, 3, 5, 4
.endtable

; C is set if one card keeps him from a flush; he then throws it away.
routine draw_to_flush, nested
    .local odd
    .local index
    .local suits
    for [odd] = 0 below DRAW_CARDS
        MOV [suits],0xF
        for [index] = 0 below DRAW_CARDS
            continue if [index] == [odd]
            read_card DEALER, [index]
            MOV A,[card_suit]
            AND [suits],A
        endfor
        if [suits]
            add_place discards, [odd]
            STC
            return
        endif
    endfor
    CLC
endroutine
