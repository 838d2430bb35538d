; Waiting for a game key. PRESS stays lit until `stop_waiting`, so a bet can still be refused.

.ram wanted_keys                        ; a bit for each of the first four keys
.ram flashing                           ; the prompt that flashes, if any

.macro prompt lamp, wanted_key
    MOV [flashing],lamp
    MOV [wanted_keys],1 << wanted_key
    CALL await_wanted_key
.endmacro

; Lights the moves in R4, and waits for the key of one.
routine offer_moves, nested
    MOV [OFFER_LAMPS],R4
    MOV [wanted_keys],R4
    CALL await_wanted_key
endroutine

routine await_wanted_key, nested
    MOV [beat],0
    MOV [beat + 1],0
    loop
        MOV R4,[flashing]
        MOV R4,0 if [beat + 1] & 1
        MOV A,R4
        OR A,PRESS
        MOV [PROMPT_LAMPS],A
        CALL frame
        continue if not [pressed]
        JMP menu if [key] == KEY_NEW_GAME
        if [key] <= KEY_FOLD
            READ R4A,one_hot + [key]
            break if A & [wanted_keys]
        endif
        announce WRONG_KEY_SOUND
    endloop
endroutine

routine stop_waiting
    MOV [PROMPT_LAMPS],0
    MOV [OFFER_LAMPS],A
    MOV [RIDE_LAMPS],A
    MOV [flashing],A
endroutine
