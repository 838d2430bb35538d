; The deck is a bitmap, drawn from at random on demand.

JACK = 11
QUEEN = 12
KING = 13
ACE = 14

SPADES = 1
HEARTS = 2
DIAMONDS = 4
CLUBS = 8

.ram card_rank
.ram card_suit
.upper deck, 13                         ; the suits that remain of each rank, from the twos

.table one_hot                          ; of the index's two low bits
    .byte 1, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8
.endtable

routine shuffle, nested
    upper
        fill deck, 0xF
    endupper
endroutine

; Names cards at random until one is in the deck, so every card that remains is equally likely.
routine deal_card, nested
    CALL count_deck
    CALL shuffle if not R4
    upper
        loop
            CALL stir
            MOV R3,A
            continue if R3 < 2 or R3 > ACE
            CALL stir
            READ R4A,one_hot            ; `stir` leaves R1R0 at its result
            MOV R4,A
            break if R4 & [deck - 2 + R3]
        endloop
        XOR [R1R0],A
    endupper
    MOV [card_rank],R3
    MOV [card_suit],R4
card_drawn:                             ; tests stop here to replace card_rank and card_suit
    NOP
endroutine

; R4 gets the number of cards left, or 15 if there are more.
routine count_deck, nested
    MOV R4,0
    upper
        MOV R1R0,deck
        loop
            MOV A,[R1R0]
            loop
                break if not A
                CLC
                RRC A
                INC R4 if C
                JMP @enough if not R4 and C
            endloop
            INC R0
        until R0 == col(deck + size(deck))
        INC R4
@enough:
        DEC R4
    endupper
endroutine
