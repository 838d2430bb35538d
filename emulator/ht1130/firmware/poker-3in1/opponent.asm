; The computer's choice of move. It goes by its own cards, the board, the raises so far and chance.

WEAK = 0
FAIR = 4                                ; each is where its line of `chances` starts
GOOD = 8
STRONG = 12

OWN_RANKS = ranks + DEALER_ROW
OWN_SUITS = suits + DEALER_ROW

; Fifteenths: how often it folds in the high nibble, and raises in the low. A column for each
; number of raises so far. It never folds when it could check, and now and then it bluffs.
.table chances
    .byte 0x02, 0x61, 0xA0, 0xA0        ; WEAK
    .byte 0x07, 0x02, 0x10, 0x20        ; FAIR
    .byte 0x0D, 0x09, 0x03, 0x00        ; GOOD
    .byte 0x0F, 0x0F, 0x0F, 0x0F        ; STRONG
.endtable

routine choose_move, nested
    .local situation
    .local roll
    if [ranks + BOARD_ROW]
        CALL judge_with_board
    else
        CALL judge_hole_cards
    endif
    MOV A,R4
    ADD A,[raises]
    MOV [situation],A
    loop
        CALL random
    until R4 < 15
    MOV [roll],R4
    READ R4A,chances + [situation]
    if A > [roll]
        MOV [move],RAISE
        return
    endif
    MOV A,R4
    STC
    ADC A,[roll]                        ; only the highest rolls carry
    MOV [move],STAY
    MOV [move],FOLD if C
endroutine

; Each of these two gives its opinion in R4.
routine judge_hole_cards, nested
    if [OWN_RANKS] == [OWN_RANKS + 1]
        MOV R4,GOOD
        MOV R4,STRONG if [OWN_RANKS] >= 8
    elif [OWN_RANKS] >= 10 and [OWN_RANKS + 1] >= 10
        MOV R4,GOOD
    elif [OWN_RANKS] >= QUEEN or [OWN_RANKS + 1] >= QUEEN or [OWN_SUITS] == [OWN_SUITS + 1]
        MOV R4,FAIR
    else
        MOV R4,WEAK
    endif
endroutine

; The board is the player's too, so what counts is how much the hole cards add to it.
routine judge_with_board, nested
    .local board_class
    .local board_top
    CALL clear_hand
    MOV R4,BOARD_ROW
    CALL add_row
    CALL rate_hand
    MOV [board_class],[hand_class]
    MOV [board_top],[top_rank]
    CALL rate_dealer
    MOV A,[hand_class]
    SUB A,[board_class]
    MOV R4,A
    if R4 >= 2
        MOV R4,STRONG
    elif R4 and [top_rank] >= [board_top]
        MOV R4,GOOD
    elif R4 or [hand_class] >= STRAIGHT or [OWN_RANKS] == ACE or [OWN_RANKS + 1] == ACE
        MOV R4,FAIR
    else
        MOV R4,WEAK
    endif
endroutine
