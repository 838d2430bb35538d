; Ranks a three-card hand.

.alias top_rank, strength + 2, 1
.alias middle_rank, strength + 1, 1
.alias bottom_rank, strength, 1

.macro put_in_order higher, lower
    if [higher] < [lower]
        MOV R4,[higher]
        MOV [higher],[lower]
        MOV [lower],R4
    endif
.endmacro

; Sets `strength` from the cards of `hand`.
routine evaluate, nested
    MOV [top_rank],[first_ranks + [hand]]
    MOV [middle_rank],[second_ranks + [hand]]
    MOV [bottom_rank],[third_ranks + [hand]]
    put_in_order top_rank, middle_rank
    put_in_order middle_rank, bottom_rank
    put_in_order top_rank, middle_rank

    MOV [combination],HIGH_CARD
    if [top_rank] == [bottom_rank]
        MOV [combination],THREE_OF_A_KIND
    elif [top_rank] == [middle_rank]
        MOV [combination],PAIR
    elif [middle_rank] == [bottom_rank]
        MOV [combination],PAIR
        MOV [bottom_rank],[top_rank]    ; the odd card counts last
        MOV [top_rank],[middle_rank]
    else
        CALL find_straight_or_flush
    endif
endroutine

routine find_straight_or_flush
    if [top_rank] == ACE and [middle_rank] == 3
        MOV [top_rank],3                ; the ace is low in A-2-3
        MOV [middle_rank],2
        MOV [bottom_rank],1
    endif
    MOV A,[top_rank]
    SUB A,[bottom_rank]
    MOV [combination],STRAIGHT if A == 2

    MOV A,[first_suits + [hand]]
    AND A,[second_suits + [hand]]
    AND A,[third_suits + [hand]]
    return if not A
    if [combination] == STRAIGHT
        MOV [combination],STRAIGHT_FLUSH
    else
        MOV [combination],FLUSH
    endif
endroutine

routine check_dealer, nested
    MOV [notices],DOES_NOT_QUALIFY
    MOV [notices],QUALIFIES if [dealer_strength + 3] != HIGH_CARD or [dealer_strength + 2] >= QUEEN
endroutine
