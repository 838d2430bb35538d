; The 16 ms frame that all waiting goes through, sleep and sound. There are no interrupts.

IDLE_FRAMES = IDLE_SECONDS * 125 / 2
.assert IDLE_FRAMES < 0x10000

.ram beat, 2
.ram muted
.upper idle_frames, 4

; In steps of eight frames, or 128 ms.
.macro pause steps
    MOV R4,steps
    CALL wait_steps
.endmacro

.macro announce effect
    MOV R4,effect
    CALL play_effect
.endmacro

routine frame, nested
frame_start:                            ; no sum is half done here, so tests may replace the bank
    MOV A,[spare_outputs]
    OUT PA,A                            ; drives every row, so that `stir` sees just when a key moves
    upper
        loop
            CALL stir
        until TMR
    endupper
    INC [beat]
    INC [beat + 1] if not [R1R0]
.if IDLE_SECONDS
    CALL count_idle_time
    CALL sleep if C
.endif
    CALL scan_keys
.if IDLE_SECONDS
    CALL restart_idle_time if [pressed]
.endif
    CALL each_frame
endroutine

routine await_key, nested
    loop
        CALL frame
    until [pressed]
endroutine

routine wait_steps, nested
    .local steps
    .local frames
    MOV [steps],R4
    loop
        for [frames] = 1 to 8
            CALL frame
        endfor
        DEC [steps]
    until not [R1R0]
endroutine

; Sets C when the time is up.
routine count_idle_time
    upper
        MOV R1R0,idle_frames
        loop
            INC [R1R0]
            break if [R1R0]
            INC R0
        endloop
        CLC
        if [idle_frames] == col(IDLE_FRAMES) and [idle_frames + 1] == row(IDLE_FRAMES)
            STC if [idle_frames + 2] == col(IDLE_FRAMES >> 8) and [idle_frames + 3] == IDLE_FRAMES >> 12
        endif
    endupper
endroutine

routine restart_idle_time, nested
    upper
        clear idle_frames
    endupper
endroutine

; Nothing changes while the chip is halted, so the game goes on just where it was.
routine sleep, nested
    SOUND OFF
    MOV A,0
    OUT PC,A                            ; the LCD is off until the next `upper`
    OUT PA,A
    HALT
    for R4 = 1 to 3                     ; the key that woke it stops bouncing
        loop
        until TMR
    endfor
    CALL ignore_held_keys
    CALL restart_idle_time
endroutine

; Starts the board's sound channel R4, in place of any that is playing.
routine play_effect
    return if [muted]
    MOV A,R4
    SOUND A
endroutine
