; Time, keys and power. The timer ticks every 8 ms, and each tick scans the keys. A frame is three ticks.

FRAMES_A_STEP = 7                       ; `pause` counts in steps of 168 ms
IDLE_FRAMES = 5024                      ; two minutes and a little; a multiple of 16
SCANS_TO_AGREE = 5

; [beat + 1] counts beats of 384 ms, from here to 15. Lamps flash dark on the odd ones, and the rules
; show a waiting player the dealer's hand from 12 on.
FIRST_BEAT = 6

agreeing_scans = speech                 ; there is no speech chip

.macro tick
    loop
        CALL stir
    until TMR
    CALL scan_keys
.endmacro

.macro scan_row rows, on_pm2, on_pm3
    MOV A,rows
    OUT PA,A
    IN A,PM
    MOV R4,on_pm2 if not A2
    MOV R4,on_pm3 if not A3
.endmacro

routine frame, nested
    CALL draw
    MOV [key],0
    tick
    tick
    tick
    INC [beat]
    if not [R1R0]
        INC [beat + 1]
        MOV [R1R0],FIRST_BEAT if not [R1R0]
    endif

    CALL count_idle_frame
    MOV [key],KEY_POWER if C
    return if not [key]
    if A == KEY_MUTE
        SOUND OFF
        MOV [key],0
        MOV A,1
        XOR [muted],A
    elif [key] == KEY_POWER
        SOUND OFF
        MOV R4,0
        CALL fill_glass
        loop                            ; until the key is up, or its bounce would wake the chip
            tick
        until [key_down] != KEY_POWER
        MOV A,0b1111
        OUT PA,A
        HALT
        MOV [key_down],KEY_POWER
        MOV [key_seen],A
        MOV [key],0
        CALL restart_beat
    endif
    MOV R1R0,idle_time
    for R4 = 4 downto 1
        MOV [R1R0],0
        INC R0
    endfor
endroutine

; Sets C when the unit has been left alone for too long.
routine count_idle_frame
    MOV R1R0,idle_time
    loop
        INC [R1R0]
        break if [R1R0]
        INC R0
    endloop
    CLC
    return if [idle_time + 3] != IDLE_FRAMES >> 12
    return if [idle_time + 2] != IDLE_FRAMES >> 8 & 0xF
    return if [idle_time + 1] != IDLE_FRAMES >> 4 & 0xF
    STC
endroutine

; Of several keys, the last in this order counts.
routine scan_keys
    MOV R4,0
    scan_row 0b1110, KEY_MUTE, 3
    scan_row 0b1101, 5, KEY_GAME
    scan_row 0b1011, 2, 4
    scan_row 0b0111, 1, KEY_DEAL
    MOV A,0                             ; all rows low, so that `stir` feels any key
    OUT PA,A
    IN A,PS
    MOV R4,KEY_POWER if not A2

    if R4 != [key_seen]
        MOV [R1R0],R4
        MOV [agreeing_scans],1
    elif [agreeing_scans] < SCANS_TO_AGREE - 1
        INC [R1R0]
    else
        MOV [key],R4 if not [key_down]
        MOV [key_down],R4
    endif
endroutine

routine restart_beat
    MOV [beat + 1],FIRST_BEAT
    MOV [beat],0
endroutine

routine await_key, nested
    CALL restart_beat
    loop
        CALL frame
    until [key]
endroutine

; R4 steps, deaf to the game's keys.
routine wait_steps, nested
    MOV [pause_left],R4
    loop
        MOV [beat],16 - FRAMES_A_STEP
        loop
            CALL frame
        until not [beat]
        DEC [pause_left]
    until not [pause_left]
endroutine

routine glance, nested
    pause 3
endroutine

routine play_effect
    MOV A,[muted]
    return if A
    MOV A,R4
    SOUND A
endroutine
