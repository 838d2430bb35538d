; Draws the glass.
;
;   SEG 0-26   the card places: three for each hand, then the dealer's      27-29  their tens, then the chips
;   SEG 30-34  each hand's circles and outcome     35  the combination      36     the notices and the prompt

CHIP_LAMPS = 0xBB
HAND_LAMPS = DISPLAY + 2 * 30
COMBINATION_LAMPS = DISPLAY + 2 * 35
NOTICE_LAMPS = DISPLAY + 2 * 36
PROMPT_LAMPS = NOTICE_LAMPS + 1

BANK_SEG = 37                           ; then the total bet, the winnings, the two stakes and the payout

.table combination_lamps
    .byte 1, 2, 4, 8, 16, 32
.endtable

; No prompt is lit while the rest is half drawn.
routine show, nested
    MOV [PROMPT_LAMPS],0
    CALL draw_cards
    CALL draw_figures
    CALL draw_hand_lamps
    CALL draw_combination
    READ R4A,one_hot + [chip_size]
    MOV [CHIP_LAMPS],A
    MOV [NOTICE_LAMPS],[notices]
    MOV [PROMPT_LAMPS],[prompt]
endroutine

routine draw_cards, nested
    .local whose
    go_to_place 0
    for [whose] = 0 to DEALER
        if [whose] == DEALER and [first_ranks + DEALER] and not [notices]
            put_back
            put_back
            put_back
        else
            put_card [first_ranks + [whose]], [first_suits + [whose]]
            put_card [second_ranks + [whose]], [second_suits + [whose]]
            put_card [third_ranks + [whose]], [third_suits + [whose]]
        endif
    endfor
endroutine

.macro put_once_settling number
    if [notices]
        put_number number
    else
        put_blanks size(number)
    endif
.endmacro

routine draw_figures, nested
    draw_number BANK_SEG, bank
    put_number staked
    put_once_settling winnings
    put_number ante
    put_number pair_plus
    put_once_settling payout
endroutine

routine draw_hand_lamps, nested
    .local whose
    MOV R3R2,HAND_LAMPS
    for [whose] = 0 below HANDS
        MOV R4,[circles + [whose]]
        INC R4 if [whose] == [hand]     ; SELECTED
        MOV [R3R2],R4
        next_nibble
        MOV [R3R2],[outcomes + [whose]]
        next_nibble
    endfor
endroutine

routine draw_combination, nested
    if [first_ranks + [hand]]
        CALL evaluate
        READ R4A,combination_lamps + [combination]
    else
        MOV R4,A
    endif
    MOV [COMBINATION_LAMPS],A
    MOV [COMBINATION_LAMPS + 1],R4
endroutine
