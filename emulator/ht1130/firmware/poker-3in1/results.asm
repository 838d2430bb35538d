; The ends of a hand. At all but `dealer_wins`, the pot holds what the player is due.

RESULT_PAUSE = 8
FRAMES_BEFORE_COUNT = 64
FRAMES_A_COUNT = 4                      ; long enough for each figure to be read

.ram verdict                            ; the result's lamps

dealer_wins:
    MOV [RESULT_LAMPS],DEALER_WIN
    announce DEALER_WINS_TUNE
    pause RESULT_PAUSE
    clear pot
    CALL draw_money
    JMP next_hand

tie:
    MOV [verdict],TIE
    announce TIE_TUNE
    JMP collect

player_wins:
    MOV [verdict],PLAYER_WIN
celebrate:
    announce PLAYER_WINS_TUNE
collect:
    CALL draw_money
    MOV [RESULT_LAMPS],[verdict]
    CALL count_pot
    JMP next_hand

routine count_pot, nested
    .local steps_to_wait
    MOV [steps_to_wait],FRAMES_BEFORE_COUNT / FRAMES_A_COUNT - 1
    loop
        CALL watch_for_take
        if C
            announce CHIPS_SOUND
            copy amount, pot
        elif [steps_to_wait]
            DEC [steps_to_wait]
            continue
        else
            set_number amount, 1
        endif
        CALL pay_out
        CALL draw_money
        test_zero pot
        break if C
    endloop
endroutine

; Waits for one step of the count, and sets C if TAKE is pressed.
routine watch_for_take, nested
    .local frames
    for [frames] = FRAMES_A_COUNT downto 1
        CALL frame
        if [pressed] and [key] == KEY_START
            STC
            return
        endif
    endfor
    CLC
endroutine
