; The keys and sounds of board.toml, and where each part of the glass is in display RAM.

KEY_ROWS = 2
KEY_BET = 0                             ; and CHECK
KEY_DEAL = 1                            ; and CALL
KEY_RAISE = 2                           ; and PULL
KEY_FOLD = 3                            ; and RIDE
KEY_POWER = 4
LIGHT_SWITCH = 5
KEY_START = 8                           ; and TAKE
KEY_NEW_GAME = 9
KEY_SOUND = 10
BACKLIGHT = 0b1000                      ; on PA

DEAL_SOUND = 0
KNOCK_SOUND = 1
CHIPS_SOUND = 2
SELECT_SOUND = 3
WRONG_KEY_SOUND = 4
START_TUNE = 5
PLAYER_WINS_TUNE = 6
DEALER_WINS_TUNE = 7
TIE_TUNE = 8
GAME_OVER_TUNE = 9

BANK_SEG = 0
POT_SEG = 6

CARDS_AT = 0x98
TENS_AT = 0xC6
PLAYER_ROW = 0                          ; the first of each row's card places
DEALER_ROW = 5
BOARD_ROW = 10
ROW_LENGTH = 5
PLACES = 15

; ---- Lamps. Those that change together share a nibble.
TITLE_LAMPS = 0xCA
HOLDEM = 0b0001                         ; also the values of `game`
CARIBBEAN = 0b0010
LET_IT_RIDE = 0b0100
ALL_GAMES = 0b0111
SPEAKER = 0b1000
MENU_FRAMES = 0xCB                      ; a bit a game, as above

MONEY_LAMPS = 0xCC
BANK_AND_POT = 0b0011

BUTTON_LAMPS = 0xCD
DEALER_BUTTON = 0b0001                  ; also the values of `button`
PLAYER_BUTTON = 0b0010

MOVE_LAMPS = 0xCE
FOLDS = 0b0001
CHECKS = 0b0010
CALLS = 0b0100
RAISES = 0b1000

RESULT_LAMPS = 0xCF
PLAYER_WIN = 0b0001
DEALER_WIN = 0b0010
TIE = 0b0100
NO_QUALIFY = 0b1000

PROMPT_LAMPS = 0xD0
PRESS = 0b0001
DEAL_PROMPT = 0b0010
BET_PROMPT = 0b0100
GAME_OVER = 0b1000

OFFER_LAMPS = 0xD1                      ; each has the bit of its key
CHECK_OFFER = 1 << KEY_BET
CALL_OFFER = 1 << KEY_DEAL
RAISE_OFFER = 1 << KEY_RAISE
FOLD_OFFER = 1 << KEY_FOLD
RIDE_LAMPS = 0xD2
PULL_AND_RIDE = 0b0011

PLAYER_CLASS_LAMPS = 0xD4               ; three nibbles each, a bit a class
DEALER_CLASS_LAMPS = 0xD8
