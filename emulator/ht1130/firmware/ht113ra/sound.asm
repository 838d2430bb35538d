; Sound effects and the speech chip's triggers. An effect's number is its channel in board.toml.

CARD_DEALT = 0
PROMPT = 1
SCORE = 2
GOOD_HAND = 3
WRONG_KEY = 4
SHUFFLING = 5
NATURAL = 6
BLACKJACK_LOST = 7
BLACKJACK_WON = 8
POKER_LOST = 9
POKER_WON = 10
GAME_START = 11
GAME_OVER = 12
MONEY_IN = 13                           ; speech alone: its channel is silent

; The high nibble goes to PA for a frame. PA3 tells a trigger from a key scan.
SAY_SHUFFLE = 0x90
SAY_DEAL = 0xA0
SAY_MONEY_IN = 0xB0
SAY_MONEY_DROP = 0xC0
SAY_LOSE = 0xD0
SAY_WIN = 0xE0

.table speech_of_effect
    .byte SAY_DEAL, 0, SAY_MONEY_DROP, 0, 0, SAY_SHUFFLE, SAY_WIN
    .byte SAY_LOSE, SAY_WIN, SAY_LOSE, SAY_WIN, 0, 0, SAY_MONEY_IN
.endtable

; Starts effect R4, in place of any that is playing.
routine play_effect
    return if [muted]
    MOV A,R4
    SOUND A
    MOV R1R0,speech
    READ MR0A,speech_of_effect
endroutine
