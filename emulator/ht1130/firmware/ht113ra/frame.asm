; The 16 ms frame that all waiting goes through, with what works at any moment: MUTE and ON/OFF.

AUTO_OFF_FRAMES = 7501                  ; just over two minutes

routine frame, nested
frame_start:                            ; no sum is half done here, so tests may replace the bank
    MOV A,[speech]
    OUT PA,A                            ; otherwise 0, which drives both key rows for `stir`
    MOV [R1R0],0
    MOV A,[beat]                        ; every wait starts on a multiple of eight, and so does each flash
    AND A,7
    MOV R4,A
    MOV R4,0 if [key]
    if not R4                           ; no more often, since `stir` cannot time a key meanwhile
        CALL draw_readout
        CALL draw_cards
        CALL draw_lamps
    endif
    loop
        CALL stir
    until TMR
    CALL scan_keys

    INC [beat]
    INC [beat + 1] if not [R1R0]
    if [key]
        CALL restart_idle_time
    else
        CALL count_idle_time
        MOV [key],KEY_POWER if C
    endif

    if [key] == KEY_MUTE
        MOV [R1R0],A
        SOUND OFF
        MOV A,1
        XOR [muted],A
    elif [key] == KEY_POWER
        CALL sleep
    endif
endroutine

; Nothing else changes while the chip is halted, so the game goes on just where it was.
routine sleep, nested
    SOUND OFF
    MOV R4,0
    CALL fill_display
    loop                                ; a bounce of the release would wake the chip at once
        loop
        until TMR
        CALL scan_keys
    until [key_down] != KEY_POWER
    MOV A,NO_ROW
    OUT PA,A
    HALT
    MOV [key_down],KEY_POWER
    MOV [key_seen],A
    MOV [key],0
    MOV [beat + 1],A
    MOV [beat],8                        ; the next frame draws, with flashing lamps lit
    CALL restart_idle_time
endroutine

routine restart_idle_time
    MOV [idle_time],-AUTO_OFF_FRAMES & 0xF
    MOV [idle_time + 1],-AUTO_OFF_FRAMES >> 4 & 0xF
    MOV [idle_time + 2],-AUTO_OFF_FRAMES >> 8 & 0xF
    MOV [idle_time + 3],-AUTO_OFF_FRAMES >> 12 & 0xF
endroutine

; Sets C when the time is up.
routine count_idle_time
    MOV R1R0,idle_time
    MOV R4,4
    STC
    loop
        MOV A,0
        ADC A,[R1R0]
        MOV [R1R0],A
        INC R0
        DEC R4
    until not R4
endroutine

routine restart_beat
    MOV [beat],0
    MOV [beat + 1],A
endroutine

; Waits R4 steps of eight frames. Game keys are ignored meanwhile.
routine wait_steps, nested
    MOV [pause_left],R4
    loop
        MOV [beat],16 - 8
        loop
            CALL frame
        until not [beat]
        DEC [pause_left]
    until not [R1R0]
endroutine

; Long enough to read a hand.
routine glance, nested
    pause 5
endroutine

routine await_key, nested
    CALL restart_beat
    loop
        CALL frame
    until [key]
endroutine

; Puts out the lamps that ask for a key.
routine stop_waiting
    clear_bits game_lamps, DRAW_OR_HOLD
    MOV A,[flashing]
    XOR A,0xF
    AND [side_lamps],A
    MOV [flashing],0
endroutine
