; A second HT113RA. The card rules and the arithmetic are included from the built-in firmware, and
; call back into the files here for all that can be seen, heard or pressed.

.model ht1130

PLANTED_FAULT = 0                       ; 1: a dealer's bust pays double

SPLIT_EQUAL_RANKS = 1
LATE_DEALER_NATURAL = 1
DOUBLE_UP_ON_KEY4 = 1
ACE_HIGH_IN_GUESS = 1
THREE_SEVENS = 0
FIVE_CARDS_STAND = 0
DEALER_WINS_TIES = 0
POKER_RETURNS_STAKE = 0
GUESS_PAYS_TWICE_BET = 0

.include "../../../emulator/ht1130/firmware/ht113ra/memory.inc"
.include "../../../emulator/ht1130/firmware/ht113ra/macros.inc"
.include "sound.inc"

reset:
    CALL clear_ram
    IN A,PS
    JMP demo if A2
    MOV [key_down],KEY_POWER            ; the LCD test: `draw` lights everything until a readout is chosen
    MOV [key_seen],A
    loop
        CALL await_key
    endloop

; Five backs, of which one after another is turned up.
demo:
    MOV [game_lamps],BLACK_JACK
    CALL show_bank
    MOV [card_suit],SPADES
    loop
        for [step] = 0 to PLACES - 1
            CALL lay_backs
            MOV [card_rank],KING + 1 if [card_rank] < ACE + 1
            DEC [card_rank]
            MOV A,[card_suit]
            RL A
            MOV [R1R0],A
            MOV R1R0,player + [step]
            MOV R3R2,card_rank
            CALL copy_one_card
            CALL restart_beat
            loop
                CALL frame
                JMP start if [key] == KEY_DEAL
                CALL refuse_all_but_game if [key]
            until [beat + 1] == FIRST_BEAT + 2
        endfor
    endloop

start:
    MOV [bank + 3],2
    INC [bet]
    announce GAME_START

next_hand:
    CALL clear_table
    MOV [side_lamps],0
    CALL show_bank
    clear amount
    compare amount, bank
    JMP betting if NC
    announce GAME_OVER
    pause 15
    CALL clear_ram
    JMP demo

; All but `noise`, which seeds the deal. Also starts the chip's timers.
routine clear_ram
    MOV R1R0,0x7F
    loop
        MOV [R1R0],0
        DEC R1 if not R0
        DEC R0
    until not R1 and R0 == noise + NOISE_SIZE - 1
    MOV [noise - 1],0
    SOUND ONE
    TIMER ON
endroutine

.include "betting.asm"
.include "opening.asm"
.include "verdicts.asm"
.include "timing.asm"
.include "screens.asm"
.include "glass.asm"
.include "../../../emulator/ht1130/firmware/ht113ra/blackjack.asm"
.include "../../../emulator/ht1130/firmware/ht113ra/poker.asm"
.include "../../../emulator/ht1130/firmware/ht113ra/hands.asm"
.include "../../../emulator/ht1130/firmware/ht113ra/deck.asm"
.include "../../../emulator/ht1130/firmware/ht113ra/numbers.asm"
