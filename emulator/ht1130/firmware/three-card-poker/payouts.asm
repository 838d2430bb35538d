; The three pay tables. Odds are to one, and written as two decimal digits.

.table pair_plus_odds
    .byte 0
    .byte 0x01                          ; pair
    .byte 0x04                          ; flush
    .byte 0x06                          ; straight
    .byte 0x30                          ; three of a kind
    .byte 0x40                          ; straight flush
.endtable

.table ante_bonus_odds
    .byte 0, 0, 0
    .byte 1                             ; straight
    .byte 4                             ; three of a kind
    .byte 5                             ; straight flush
.endtable

; What comes back of the ante and the Play bet together, in antes.
BACK_UNQUALIFIED = 3
BACK_FOR_WIN = 4
BACK_FOR_TIE = 2
BACK_FOR_LOSS = 0

; Sets `payout`, stakes included, and the outcome of `hand`, whose stakes and strength are loaded.
routine pay_hand, nested
    clear payout
    return if not [circles + [hand]] or [outcomes + [hand]] == FOLDED
    CALL pay_pair_plus
    CALL pay_ante if [circles + [hand]] & HAS_PLAY
endroutine

routine pay_pair_plus, nested
    .local odds, 2
    MOV [outcomes + [hand]],LOST
    return if [combination] == HIGH_CARD
    MOV [outcomes + [hand]],WON
    READ R4A,pair_plus_odds + [combination]
    MOV [odds],A
    MOV [odds + 1],R4
    add_times payout, pair_plus, [odds + 1]
    times_ten payout
    add_times payout, pair_plus, [odds]
    add_to payout, pair_plus            ; the stake
endroutine

routine pay_ante, nested
    .local antes_back
    .local outcome
    MOV [outcome],WON
    MOV [antes_back],BACK_UNQUALIFIED
    if [notices] & QUALIFIES
        MOV [antes_back],BACK_FOR_WIN
        compare dealer_strength, strength
        if C
            MOV [outcome],LOST
            MOV [antes_back],BACK_FOR_LOSS
            compare strength, dealer_strength
            if C
                MOV [outcome],TIED
                MOV [antes_back],BACK_FOR_TIE
            endif
        endif
    endif
    MOV [outcomes + [hand]],[outcome]
    add_times payout, ante, [antes_back]
    READ R4A,ante_bonus_odds + [combination]
    add_times payout, ante, A
endroutine
