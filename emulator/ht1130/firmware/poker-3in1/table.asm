; The three rows of cards: dealing them, turning them up and rating them.

CARD_PAUSE = 2
SHOWDOWN_PAUSE = 8

.ram ranks, PLACES                      ; by card place; 0 if it is empty
.ram suits, PLACES
.ram next_place
.ram player_class
.ram dealer_class
.ram outcome                            ; WEAKER, EQUAL or STRONGER, for the player

; Each of these two deals `count` cards, going on from `next_place`.
.macro deal_face_up count
    MOV R4,count
    CALL deal_open_cards
.endmacro

.macro deal_face_down count
    MOV R4,count
    CALL deal_covered_cards
.endmacro

routine deal_open_cards, nested
    .local count
    MOV [count],R4
    loop
        CALL take_card
        CALL draw_face
        CALL after_card
        DEC [count]
    until not [count]
endroutine

routine deal_covered_cards, nested
    .local count
    MOV [count],R4
    loop
        CALL take_card
        CALL go_to_next_place
        put_back
        CALL after_card
        DEC [count]
    until not [count]
endroutine

routine take_card, nested
    CALL deal_card
    MOV [ranks + [next_place]],[card_rank]
    MOV [suits + [next_place]],[card_suit]
endroutine

routine go_to_next_place
    MOV [place],[next_place]
    MOV [place + 1],0
endroutine

routine draw_face, nested
    CALL go_to_next_place
    put_card [ranks + [next_place]], [suits + [next_place]]
endroutine

routine after_card, nested
    INC [next_place]
    announce DEAL_SOUND
    pause CARD_PAUSE
endroutine

; Takes the last hand off the table and the glass.
routine clear_table, nested
    clear ranks
    MOV [RESULT_LAMPS],0
    MOV [MOVE_LAMPS],0
    for R4 = 0 to 2
        MOV [PLAYER_CLASS_LAMPS + R4],0
        MOV [DEALER_CLASS_LAMPS + R4],0
    endfor
    go_to_place 0
    for [next_place] = 1 to PLACES
        put_gap
    endfor
    MOV [next_place],PLAYER_ROW
endroutine

; Adds the cards in the row that starts at place R4 to the hand being rated.
routine add_row, nested
    .local at
    .local left
    MOV [at],R4
    for [left] = ROW_LENGTH downto 1
        add_to_hand [ranks + [at]], [suits + [at]]
        INC [at]
    endfor
endroutine

; Rates a row together with the board.
.macro rate_row first_place
    CALL clear_hand
    MOV R4,first_place
    CALL add_row
    MOV R4,BOARD_ROW
    CALL add_row
    CALL rate_hand
.endmacro

routine rate_player, nested
    rate_row PLAYER_ROW
    MOV [player_class],[hand_class]
endroutine

routine rate_dealer, nested
    rate_row DEALER_ROW
    MOV [dealer_class],[hand_class]
endroutine

; The high nibble is which nibble of lamps, and the low one its bit.
.table lamp_of_class
    .byte 0x01, 0x02, 0x04, 0x08, 0x11, 0x12, 0x14, 0x18, 0x21, 0x22
.endtable

.macro light_class class_lamps, class
    READ R4A,lamp_of_class + [class]
    MOV [class_lamps + R4],A
.endmacro

; Turns up the dealer's cards, names both hands and sets `outcome`.
routine showdown, nested
    CALL rate_dealer
    CALL keep_as_best
    CALL rate_player
    CALL compare_with_best
    MOV [outcome],R4
    for [next_place] = DEALER_ROW to DEALER_ROW + ROW_LENGTH - 1
        CALL draw_face
    endfor
    light_class DEALER_CLASS_LAMPS, dealer_class
    light_class PLAYER_CLASS_LAMPS, player_class
    announce DEAL_SOUND
    pause SHOWDOWN_PAUSE
endroutine
