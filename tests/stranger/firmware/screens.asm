; Chooses what `draw` will show.

; Beyond the ten figures, of which 5 and 0 also serve as S and O.
LETTER_B = 10
LETTER_H = 11
LETTER_L = 12
LETTER_P = 13
LETTER_U = 14
SPACE = 15

.macro spell_one letter
    MOV [R1R0],letter
    DEC R0
.endmacro

.macro spell first, second, third, fourth
    MOV R1R0,amount + 5
    spell_one first
    spell_one second
    spell_one third
    spell_one fourth
    spell_one SPACE
    MOV [R1R0],A
.endmacro

routine show_player
    MOV [hand_lamps],PLAYER
    return if not [waiting]
    set_bits side_lamps, SPLIT
    spell 5, LETTER_P, SPACE, SPACE
    MOV [amount],1
    INC [amount] if [second_lamp]
    JMP show_amount
endroutine

routine show_dealer
    MOV [hand_lamps],DEALER
    JMP show_bank if [waiting]
endroutine

routine show_bank
    set_bits side_lamps, DOLLAR
    MOV [readout],row(bank)
endroutine

routine show_prize
    set_bits game_lamps, WIN
    MOV R4,row(prize)
    JMP show_without_dollar
endroutine

routine show_loss
    spell LETTER_L, 0, 5, 5
    JMP show_amount
endroutine

routine show_push
    spell LETTER_P, LETTER_U, 5, LETTER_H
    JMP show_amount
endroutine

; `amount` holds the bet.
routine show_bet
    MOV R1R0,amount + 5
    MOV [R1R0],LETTER_B
    loop
        DEC R0
        break if [R1R0]
        MOV [R1R0],SPACE
    endloop
show_amount:
    MOV R4,row(amount)
show_without_dollar:
    MOV [readout],R4
    clear_bits side_lamps, DOLLAR
endroutine

routine lay_backs
    MOV R1R0,player + PLACES
    loop
        DEC R0
        MOV [R1R0],BACK
        INC R1
        MOV [R1R0],0xF
        DEC R1
    until not R0
endroutine

routine stop_waiting
    MOV [flashing],0
    clear_bits game_lamps, DRAW_OR_HOLD
endroutine
