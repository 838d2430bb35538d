; Poker and Black Jack for the HT1130, written from the HT113RA's datasheet. It is not Holtek's ROM.
;
; The games only change variables and then wait. All waiting goes through `frame`, which draws the
; glass from those variables and scans the keys, 62.5 times a second. There are no interrupts.

.model ht1130
.include "readings.inc"
.include "memory.inc"
.include "macros.inc"

STARTING_THOUSANDS = 2

reset:
    IN A,PS
    JMP new_game if A0
    MOV R4,0xF                          ; ON/OFF is down as RESET is released: the LCD test
    CALL fill_display
    loop
    endloop

new_game:
    MOV R4,0
    CALL fill_display
    CALL clear_variables
    CALL restart_idle_time
    MOV [game_lamps],BLACK_JACK
    CALL show_bank
    MOV [side_lamps],0
    TIMER ON

; Lays out a royal flush, again and again, until DEAL.
demo:
    CALL clear_table
    MOV [card_suit],SPADES
    MOV [card_rank],10
    loop
        CALL add_card
        CALL restart_beat
        loop
            CALL frame
            if [key] == KEY_DEAL
                JMP start
            elif [key] == KEY_GAME
                CALL switch_game
            elif [key]
                announce WRONG_KEY
            endif
        until [beat + 1] == 2
        JMP demo if [card_rank] == ACE
        INC [card_rank]
        MOV [card_rank],ACE if [card_rank] == KING + 1
    endloop

start:
    MOV [bank + 3],STARTING_THOUSANDS
    MOV [bet],1
    announce GAME_START

next_hand:
    CALL clear_table
    CALL show_bank
    clear amount
    compare amount, bank
    JMP betting if NC
    MOV [hand_lamps],PLAYER             ; or it would look like the betting screen
    MOV [side_lamps],0
    announce GAME_OVER
    pause 15
    JMP new_game

; Keeps `noise`, so that games after a RESET differ.
routine clear_variables
    MOV R1R0,noise + NOISE_SIZE
    loop
        loop
            MOV [R1R0],0
            INC R0
        until not R0
        INC R1
    until R1 == 8
    MOV [noise - 1],0
endroutine

routine switch_game
    MOV A,BLACK_JACK | POKER
    XOR [game_lamps],A
endroutine

.include "betting.asm"
.include "blackjack.asm"
.include "poker.asm"
.include "results.asm"
.include "hands.asm"
.include "deck.asm"
.include "numbers.asm"
.include "frame.asm"
.include "keys.asm"
.include "display.asm"
.include "sound.asm"
