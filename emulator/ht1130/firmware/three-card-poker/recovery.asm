; "Malfunctions void all plays and pays": a reset goes back to the bank as it was between rounds.
;
; A record is the bank's digits and then their complements, so RAM as it powers up is not taken for one,
; and nor is one that a reset cut short. There are two, so that one is always whole.

.upper first_record, 16, KEPT_ROW * 16
.upper second_record, 16, (KEPT_ROW + 1) * 16

.macro write_record record
    stash record, bank
    for [repeats] = 0 below size(bank)
        MOV A,[bank + [repeats]]
        XOR A,0xF
        MOV R4,A
        CALL stash_digit
    endfor
.endmacro

.macro return_if_whole record
    fetch bank, record
    for [repeats] = 0 below size(bank)
        CALL fetch_digit
        MOV A,[bank + [repeats]]
        XOR A,0xF
        MOV [complement],A
        break if R4 != [complement]
    endfor
    return if [repeats] == size(bank)
.endmacro

routine keep_bank, nested
    write_record first_record
    write_record second_record
endroutine

; The bank is zero if neither record is whole.
routine recover_bank, nested
    .local complement
    return_if_whole first_record
    return_if_whole second_record
    clear bank
endroutine
