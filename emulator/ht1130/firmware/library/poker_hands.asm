; Rates a poker hand of one to seven cards by its best five.
;
; CALL clear_hand, use add_to_hand for each card, and CALL rate_hand. To compare two hands, CALL
; keep_as_best after rating one and compare_with_best after rating the other. All change A and R0 to R4.

HIGH_CARD = 0
ONE_PAIR = 1
TWO_PAIR = 2
THREE_OF_A_KIND = 3
STRAIGHT = 4
FLUSH = 5
FULL_HOUSE = 6
FOUR_OF_A_KIND = 7
STRAIGHT_FLUSH = 8
ROYAL_FLUSH = 9

WEAKER = 0
EQUAL = 1
STRONGER = 2

HAND_SIZE = 5
LOW_ACE = 1

; The class, then the five ranks in order of weight, as in K K 4 4 A; 0 where the cards run out.
.ram strength, 1 + HAND_SIZE
.alias hand_class, strength, 1
.alias top_rank, strength + 1, 1

.upper hand_suits, 16                   ; a column a rank, a bit for each suit held; later, how many
.alias places_left, hand_suits, 1       ; two columns that are no rank
.alias group_size, hand_suits + 15, 1
.upper rating, 1 + HAND_SIZE            ; `strength` in the making
.upper best_rating, 1 + HAND_SIZE

routine clear_hand
    upper
        MOV R1R0,hand_suits
        MOV A,0
        loop
            MOV [R1R0],A
            INC R0
        until not R0
    endupper
endroutine

; An empty place, with rank 0, adds nothing.
.macro add_to_hand rank, suit
    MOV R4,rank
    MOV R3,suit
    CALL mark_in_hand
.endmacro

routine mark_in_hand
    upper
        MOV R1R0,hand_suits
        MOV R0,R4
        MOV A,R3
        OR [R1R0],A
    endupper
endroutine

; Sets `strength`, and uses the hand up. Seven cards that hold a flush or a straight have no room
; for a full house or four of a kind, so the search can stop at the first.
routine rate_hand, nested
    CALL keep_only_flush
    CALL find_straight
    if NC
        CALL count_each_rank
        CALL take_groups
    endif
    fetch strength, rating
hand_rated:                             ; tests stop here
endroutine

; If a suit has five cards, drops the others and rates the hand a flush.
routine keep_only_flush
    upper
        MOV [rating],HIGH_CARD
        MOV R2,SPADES
        loop
            MOV R1R0,hand_suits + ACE
            MOV R4,HAND_SIZE
            loop
                if R2 & [R1R0]
                    DEC R4
                    break if not R4
                endif
                DEC R0
            until not R0
            break if not R4
            MOV A,R2
            RL A
            MOV R2,A
        until C
        if not R4
            MOV [rating],FLUSH
            MOV R1R0,hand_suits + ACE
            MOV A,R2
            loop
                AND [R1R0],A
                DEC R0
            until not R0
        endif
    endupper
endroutine

; Sets C, and all of `rating`, if five ranks are in a row.
routine find_straight
    upper
        MOV [hand_suits + LOW_ACE],[hand_suits + ACE]
        MOV R1R0,hand_suits + ACE
        MOV R4,HAND_SIZE
        loop
            DEC R4
            MOV R4,HAND_SIZE if not [R1R0]
            break if not R4
            DEC R0
        until not R0
        if R4
            MOV [hand_suits + LOW_ACE],0
            CLC
        else
            MOV A,R0
            MOV R3R2,rating + HAND_SIZE
            MOV R4,HAND_SIZE
            loop
                MOV [R3R2],A
                INC A
                DEC R2
                DEC R4
            until not R4
            if [rating] != FLUSH
                MOV [rating],STRAIGHT
            elif [rating + 1] == ACE
                MOV [rating],ROYAL_FLUSH
            else
                MOV [rating],STRAIGHT_FLUSH
            endif
            STC
        endif
    endupper
endroutine

routine count_each_rank
    upper
        MOV R1R0,hand_suits + ACE
        loop
            if [R1R0]
                MOV R4,0
                loop
                    INC R4
                    MOV [R1R0],A
                    DEC A
                    AND A,[R1R0]        ; one bit fewer
                until not A
                MOV [R1R0],R4
            endif
            DEC R0
        until not R0
    endupper
endroutine

; Fills the five places of `rating` with the largest groups that fit, the highest rank first. So a
; second three of a kind gives a pair, and a third pair may give the kicker.
routine take_groups
    upper
        MOV R3R2,rating + 1
        MOV [places_left],HAND_SIZE
        MOV [group_size],4
        loop
            if [places_left] >= [group_size]
                MOV R4,[group_size]
                DEC R4
                MOV R1R0,hand_suits + ACE
                loop
                    break if R4 < [R1R0]
                    DEC R0
                until not R0
                JMP @take if R0
            endif
            DEC [group_size]
            continue if [R1R0]
            break
        @take:
            MOV [R1R0],0
            INC R4
            MOV A,R0
            MOV R1R0,places_left
            loop
                MOV [R3R2],A
                INC R2
                DEC [R1R0]
                DEC R4
            until not R4
            switch [group_size]
            case 4
                MOV [rating],FOUR_OF_A_KIND
            case 3
                MOV [rating],THREE_OF_A_KIND
            case 2
                if [rating] == THREE_OF_A_KIND
                    MOV [rating],FULL_HOUSE
                else
                    INC [rating]
                endif
            endswitch
        endloop
        loop
            break if not [places_left]
            DEC [R1R0]
            MOV [R3R2],0
            INC R2
        endloop
    endupper
endroutine

routine keep_as_best
    upper
        MOV R3R2,rating
        MOV R1R0,best_rating
        MOV R4,1 + HAND_SIZE
        loop
            MOV A,[R3R2]
            MOV [R1R0],A
            next_digits
        until not R4
    endupper
endroutine

; R4 says how the hand last rated stands to the one kept: WEAKER, EQUAL or STRONGER.
routine compare_with_best
    upper
        MOV R3R2,rating
        MOV R1R0,best_rating
        MOV R4,1 + HAND_SIZE
        loop
            MOV A,[R3R2]
            SUB A,[R1R0]
            break if A
            next_digits
        until not R4
        if not R4
            MOV R4,EQUAL
        elif C
            MOV R4,STRONGER
        else
            MOV R4,WEAKER
        endif
    endupper
endroutine
