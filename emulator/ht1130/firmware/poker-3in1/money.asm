; The bank and the pot, in decimal with the units first. Every bet is a number of chips of 50.

.ram bank, 6
.ram pot, 6                             ; a royal flush in Let It Ride makes it 150150
.ram amount, 6

.macro price chips
    MOV R4,chips
    CALL price_chips
.endmacro

; Sets `amount` to the worth of R4 chips.
routine price_chips, nested
    .local chips
    MOV [chips],R4
    clear amount
    MOV A,[chips]
    CLC
    RRC A
    MOV [amount + 2],A
    MOV [amount + 1],5 if C
endroutine

; Moves `amount` from the bank to the pot and sets C, or else refuses it aloud.
routine stake, nested
    compare bank, amount
    if NC
        announce WRONG_KEY_SOUND
        CLC
        return
    endif
    subtract bank, amount
    CALL add_to_pot
    STC
endroutine

routine add_to_pot, nested
    add_to pot, amount
endroutine

; Moves `amount` from the pot to the bank, which stops at 999999.
routine pay_out, nested
    subtract pot, amount
    add_to bank, amount
    if C
        fill bank, 9
    endif
endroutine

; A table of odds has a byte for each class: a number up to 15, times a power of ten.
TENS = 0x10
HUNDREDS = 0x20
THOUSANDS = 0x30
.ram odds_figure
.ram odds_zeros

; Adds `amount`, times the odds for the player's hand, to the pot.
.macro pay_odds odds_table
    READ R4A,odds_table + [player_class]
    MOV [odds_figure],A
    MOV [odds_zeros],R4
    CALL add_at_odds
.endmacro

routine add_at_odds, nested
    loop
        break if not [odds_zeros]
        DEC [odds_zeros]
        times_ten amount
    endloop
    add_times pot, amount, [odds_figure]
endroutine

routine draw_money, nested
    draw_number BANK_SEG, bank
    draw_number POT_SEG, pot
endroutine

routine show_stake, nested
    CALL draw_money
    announce CHIPS_SOUND
endroutine
