; STEP counts from 1 to 15. ROLL shows a number that depends on the moment. RARE does nothing until the count is 4.
COUNT = 0xE0                    ; SEG0
TWIN = 0xE1                     ; SEG1 always shows what SEG0 does
ROLLED = 0xE2
FLAG = 0xE3
.ram count
.ram keys
.ram spin

    for R1 = 0xE to 0xF
        for R0 = 0 to 15
            MOV [R1R0],0
        endfor
    endfor
    MOV [count],1
    MOV [keys],15
    SOUND ONE
    TIMER ON
    loop
        MOV [COUNT],[count]
        MOV [TWIN],[count]
        IN A,PS
        MOV R4,A
        if A != [keys]
            MOV [keys],R4
            switch [keys]
            case 0b1110
                INC [count] if [count] != 15
                SOUND 0
            case 0b1101
                MOV [ROLLED],[spin]
            case 0b1011
                if [count] >= 4
                    MOV [FLAG],5
                endif
            endswitch
        endif
        loop
            INC [spin]
        until TMR
    endloop
