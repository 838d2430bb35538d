; What works at any moment: ON/OFF, SOUND and the backlight's switch.

.ram switched_off

routine each_frame, nested
    return if [switched_off]
    test_key 0, LIGHT_SWITCH
    MOV [spare_outputs],0
    MOV [spare_outputs],BACKLIGHT if C
    if [pressed]
        switch [key]
        case KEY_POWER
            JMP switch_off
        case KEY_SOUND
            SOUND OFF
            MOV A,1
            XOR [muted],A
            announce SELECT_SOUND
            MOV [pressed],0
        case LIGHT_SWITCH
            MOV [pressed],0
        endswitch
    endif
    CALL draw_speaker
    if [MONEY_LAMPS] and not [beat]     ; shows a bank that a test has replaced
        CALL draw_money
    endif
endroutine

routine draw_speaker
    if [muted]
        clear_bits TITLE_LAMPS, SPEAKER
    else
        set_bits TITLE_LAMPS, SPEAKER
    endif
endroutine

; Unlike the sleep that comes by itself, this forgets the game.
switch_off:
    SOUND OFF
    MOV [switched_off],1
    MOV [spare_outputs],0
    CALL clear_glass
    loop                                ; or a bounce of the release would wake the chip
        CALL frame
        test_key 0, KEY_POWER
    until NC
    CALL sleep
    MOV [switched_off],0
    MOV [muted],0
    JMP menu
