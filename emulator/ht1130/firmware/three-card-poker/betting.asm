; Placing chips. The bank is not touched until the deal.

MOST_ON_A_CIRCLE = 500
LARGEST_CHIP = 3

.ram stake, 3                           ; of the circle that is being changed

betting:
    MOV [prompt],PLACE_BETS
    loop
        CALL await_key_between_rounds
        continue if C
        switch [key]
        case KEY_CHIP_DOWN, KEY_CHIP_UP
            CALL change_chip_size
        case KEY_ANTE_DOWN, KEY_ANTE_UP, KEY_PAIR_DOWN, KEY_PAIR_UP
            CALL change_circle
        case KEY_CLEAR
            announce CLICK
            JMP new_table
        case KEY_DEAL
            CALL deal_if_covered
        default
            announce REFUSED
        endswitch
    endloop

routine change_chip_size, nested
    if [key] == KEY_CHIP_UP and [chip_size] != LARGEST_CHIP
        INC [chip_size]
        announce CLICK
    elif [key] == KEY_CHIP_DOWN and [chip_size]
        DEC [chip_size]
        announce CLICK
    else
        announce REFUSED
    endif
endroutine

routine change_circle, nested
    .local before, 3
    if [key] >= KEY_PAIR_DOWN
        copy stake, pair_plus
    else
        copy stake, ante
    endif
    copy before, stake
    CALL move_chip
    if C
        CALL put_stake
        STC
        CALL check_cover if [key] & 1
    endif
    if C
        announce CHIP_MOVED
    else
        copy stake, before
        CALL put_stake
        announce REFUSED
    endif
endroutine

; Adds a chip to `stake` for an UP key, or takes one off. C is set if that is allowed.
routine move_chip, nested
    .local amount, 3
    switch [chip_size]
    case 0
        set_number amount, 1
    case 1
        set_number amount, 5
    case 2
        set_number amount, 25
    default
        set_number amount, 100
    endswitch
    if [key] & 1
        add_to stake, amount
        set_number amount, MOST_ON_A_CIRCLE
        compare amount, stake
        return
    endif
    test_zero stake
    if C
        CLC
        return
    endif
    subtract stake, amount
    if NC
        clear stake
    endif
    STC
endroutine

routine put_stake, nested
    if [key] >= KEY_PAIR_DOWN
        copy pair_plus, stake
    else
        copy ante, stake
    endif
    CALL save_stakes
    CALL add_up_stakes
endroutine

; Sets C if the bank covers every stake, and a Play bet for every ante.
routine check_cover, nested
    .local needed, 4
    .local selected
    clear needed
    MOV [selected],[hand]
    for [hand] = 0 below HANDS
        CALL load_stakes
        add_times needed, ante, 2
        add_to needed, pair_plus
    endfor
    MOV [hand],[selected]
    CALL load_stakes
    compare bank, needed
endroutine

; Sets `staked` and `circles`, with no Play bets.
routine add_up_stakes, nested
    .local selected
    .local lamps
    clear staked
    MOV [selected],[hand]
    for [hand] = 0 below HANDS
        CALL load_stakes
        add_to staked, ante
        add_to staked, pair_plus
        test_zero ante
        MOV [lamps],0
        MOV [lamps],HAS_ANTE if NC
        test_zero pair_plus
        if NC
            set_bits lamps, HAS_PAIR_PLUS
        endif
        MOV [circles + [hand]],[lamps]
    endfor
    MOV [hand],[selected]
    CALL load_stakes
endroutine

routine clear_stakes, nested
    upper
        clear antes
        clear pair_pluses
    endupper
    clear circles
    clear staked
endroutine

.macro point_at_stake stakes
    MOV A,[hand]
    ADD A,[R1R0]
    ADD A,[R1R0]
    MOV R3R2,stakes + A
.endmacro

.macro load_stake variable, stakes
    point_at_stake stakes
    fetch_from_r3r2 variable
.endmacro

.macro save_stake variable, stakes
    point_at_stake stakes
    stash_at_r3r2 variable
.endmacro

routine load_stakes, nested
    load_stake ante, antes
    load_stake pair_plus, pair_pluses
endroutine

routine save_stakes, nested
    save_stake ante, antes
    save_stake pair_plus, pair_pluses
endroutine
