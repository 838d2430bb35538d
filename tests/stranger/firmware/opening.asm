; Black Jack's first four cards, the player's before the dealer's. It stands in for the opening of the
; included rules, at `blackjack`, and joins them at the first move.

open_blackjack:
    MOV [stake],1
    MOV [waiting_stake],0
    MOV [insured],A
    CALL show_player
    CALL deal
    CALL deal
    pause 2
    CALL show_dealer
    CALL deal_covered
    CALL deal
    pause 3
    CALL show_player

    CALL halve_bet
    compare bank, amount
    JMP offer_insurance if C and [dealer + 1] == ACE
    CALL end_hand_on_a_natural
    JMP first_move
