; Caribbean Stud, from the deal on. The ante is in the pot.

CALL_CHIPS = 2

.table caribbean_odds                   ; from a high card to a royal flush
    .byte 1, 1, 2, 3, 4, 5, 7, 2 | TENS, 5 | TENS, 1 | HUNDREDS
.endtable

caribbean:
    deal_face_up 5
    deal_face_down 4
    deal_face_up 1
    loop
        MOV R4,CALL_OFFER | FOLD_OFFER
        CALL offer_moves
        break if [key] == KEY_FOLD
        price CALL_CHIPS
        CALL stake
    until C
    CALL stop_waiting
    JMP dealer_wins if [key] == KEY_FOLD
    CALL show_stake
    pause CARD_PAUSE
    CALL showdown

    CALL rate_dealer
    if [hand_class] == HIGH_CARD
        JMP dealer_does_not_qualify if [top_rank] < ACE or [strength + 2] < KING
    endif
    JMP dealer_wins if [outcome] == WEAKER
    JMP tie if [outcome] == EQUAL
    CALL pay_ante
    price CALL_CHIPS
    pay_odds caribbean_odds
    JMP player_wins

dealer_does_not_qualify:
.if NO_QUALIFY_PAYS_150 == 0
    CALL pay_ante
.endif
    MOV [verdict],PLAYER_WIN | NO_QUALIFY
    JMP celebrate

routine pay_ante, nested
    price 1
    CALL add_to_pot
endroutine
