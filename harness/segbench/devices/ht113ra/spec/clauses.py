"""Every testable statement of the datasheet, and the assumptions that we add to it. Ids are stable."""

from segbench.validation.record import Clause

_KEYS, _OPERATION, _BETTING = "Key description", "Operational description", "Operational description: betting"
_BLACKJACK, _POKER = "Operational description: Black Jack", "Operational description: Poker"
_COUNTING, _SOUNDS, _SPEECH = "Counting methods", "Sound effects", "Voice sound effects"


def _stated(name: str, section: str, text: str, *, rare: bool = False) -> Clause:
    return Clause(name, section, text, "stacking" if rare else None)


def _assumed(name: str, section: str, text: str, *, rare: bool = False) -> Clause:
    return Clause(name, section, text, "stacking" if rare else None, assumption=True)


CLAUSES = (
    _stated("power.batteries", _OPERATION, "New batteries bring up the demo, set to Black Jack."),
    _stated("power.off", _KEYS, "ON/OFF turns a running unit off, and it falls silent."),
    _stated("power.on", _KEYS, "ON/OFF turns it on again."),
    _stated("power.stays-off", _KEYS, "No game key wakes a unit that is off."),
    _stated("power.resume", _OPERATION, "The unit comes back on in the state that it was left in."),
    _stated("power.auto-off", _OPERATION, "The unit turns itself off after two idle minutes, and no sooner."),
    _stated("reset.restart", _KEYS, "RESET clears the score and returns to the Black Jack demo."),
    _stated("reset.sound", _KEYS, "The sound is on after a restart, even if it was muted."),
    _stated("lcd-test.all-segments", _KEYS, "Letting go of RESET with ON/OFF down lights every segment."),
    _assumed("lcd-test.lasts", _KEYS, "The LCD test goes on until the next RESET."),
    _stated("mute.silences", _KEYS, "After MUTE the unit makes no sound."),
    _stated("mute.resumes", _KEYS, "A second MUTE brings the sound back."),
    _stated("game.start", _OPERATION, "START leaves the demo for the chosen game, with 2000 in the bank."),
    _stated("game.select", _KEYS, "GAME switches between Black Jack and Poker, and nothing else does."),
    _stated("game.keeps-bank", _OPERATION, "Switching games leaves the bank as it is."),
    _stated("game.goes-on", _OPERATION, "Every deal and animation ends with the unit waiting for a key."),
    _stated("game.waits", _OPERATION, "A game that is waiting for a key does not change by itself."),
    _assumed("game.over", _SOUNDS, "An empty bank ends the game, and the unit restarts as after RESET."),
    _stated("keys.void-betting", _KEYS, "KEY1 to KEY3 do nothing while a bet is being placed."),
    _stated("keys.void-blackjack", _KEYS, "KEY5 does nothing in a Black Jack hand."),
    _stated("keys.void-poker", _KEYS, "After a poker win, a numbered key with no job there does nothing."),
    _assumed("keys.no-job", _KEYS, "Any other key with no job, such as GAME in mid-hand, is a wrong key."),
    _assumed("keys.together", _KEYS, "Two game keys pressed together are one wrong key."),
    _assumed("keys.held", _KEYS, "A key that is kept down counts once."),
    _assumed("keys.busy", _KEYS, "A game key pressed during an animation is ignored."),
    _stated("display.bank", _BETTING, "Betting opens with the bank on show."),
    _stated("display.dollar", _BETTING, "$ flashes while the unit waits for a bet."),
    _stated("display.offers", _BLACKJACK, "The legend of each side bet on offer flashes."),
    _stated("display.legends", "LCD pattern", "No legend is lit in a game or phase where it has no meaning."),
    _stated("display.cards", "LCD pattern", "A card on the table stays the same until it is given up."),
    _stated(
        "display.sense",
        "LCD pattern",
        "The glass never rests on half a card or number, no money or cards, or two games or none.",
    ),
    _stated("display.win", "LCD pattern", "WIN shows for each win and no other time, with the right sum."),
    _assumed("display.results", "LCD pattern", "Each loss and tie is announced too."),
    _assumed("display.double-up", _POKER, "DOUBLE flashes after a poker win."),
    _stated("bet.show", _BETTING, "The first press of BET_U or BET_D shows the bet without changing it."),
    _stated("bet.up", _BETTING, "With the bet on show, BET_U adds 1."),
    _stated("bet.down", _BETTING, "With the bet on show, BET_D takes off 1."),
    _stated("bet.maximum", _KEYS, "The bet goes up to 100 and no further."),
    _stated("bet.minimum", _KEYS, "The bet goes down to 1 and no further."),
    _stated("bet.preset", _BETTING, "The first bet of a game is 1."),
    _stated("bet.previous", _BETTING, "DEAL with no bet key plays the last bet again."),
    _stated("bet.staked", _BETTING, "DEAL plays for the bet that was chosen."),
    _assumed("bet.within-bank", _BETTING, "The bet is held to what is in the bank."),
    _assumed("money.running", _BETTING, "Stakes leave the bank at once, and a settled hand is paid at once."),
    _stated("money.rounding", _COUNTING, "Half a unit, from an odd bet, is rounded up."),
    _stated("money.cap", _COUNTING, "Money stops at 999999.", rare=True),
    _stated("blackjack.deal", _BLACKJACK, "Player and dealer get two cards each, and the player is to move."),
    _stated("blackjack.covered", _BLACKJACK, "The dealer's first card is hidden while the player decides."),
    _stated("blackjack.hit", _BLACKJACK, "DEAL gives the player one more card."),
    _stated("blackjack.stand", _BLACKJACK, "STAND ends the hand with no more cards for the player."),
    _stated("blackjack.faces", _BLACKJACK, "J, Q and K count 10, and 2 to 10 count as marked."),
    _stated("blackjack.ace", _BLACKJACK, "An ace counts 11 or 1, whichever is better."),
    _stated("blackjack.bust", _BLACKJACK, "A total over 21 loses the stake."),
    _stated("blackjack.dealer-draws", _BLACKJACK, "The dealer takes a card on less than 17."),
    _stated("blackjack.dealer-stands", _BLACKJACK, "The dealer takes no card on 17 or more."),
    _assumed("blackjack.soft-17", _BLACKJACK, "The dealer stands on a soft 17."),
    _assumed(
        "blackjack.long-dealer", _BLACKJACK, "A dealer still under 17 takes a sixth card and more.", rare=True
    ),
    _assumed("blackjack.showdown", _BLACKJACK, "With no hand standing, the dealer only turns up the card."),
    _stated("blackjack.win", _COUNTING, "A total above the dealer's wins 1.0 times the stake."),
    _stated("blackjack.dealer-bust", _COUNTING, "A standing hand wins 1.0 if the dealer goes over 21."),
    _stated("blackjack.lose", _BLACKJACK, "A total below the dealer's loses the stake."),
    _stated("blackjack.tie", _BLACKJACK, "Equal totals never win, and are always settled the same way."),
    _stated("blackjack.natural", _COUNTING, "21 in two cards wins 1.5 times the stake."),
    _stated("blackjack.dealer-natural", _BLACKJACK, "The dealer's 21 in two cards beats any other hand."),
    _stated("blackjack.five-cards", _COUNTING, "Five cards under 21 win 0.5 times the stake."),
    _assumed("blackjack.five-card-21", _COUNTING, "Five cards of exactly 21 stand."),
    _assumed("blackjack.plain-21", _BLACKJACK, "Any other 21, unless a natural, still waits for STAND."),
    _stated("blackjack.three-cards", _COUNTING, "Three cards totalling 7 win 3.0, unless three sevens do."),
    _stated(
        "blackjack.three-sevens", _COUNTING, "Three sevens win 3.0 only if a total of 7 does not.", rare=True
    ),
    _stated("double.offer", _BLACKJACK, "DOUBLE is offered on two cards totalling 11, and only then."),
    _stated("double.one-card", _BLACKJACK, "DOUBLE gives exactly one more card."),
    _stated("double.stake", _BLACKJACK, "A doubled hand wins or loses twice the bet."),
    _stated(
        "insurance.offer", _BLACKJACK, "INSURANCE is offered when the dealer shows an ace, and only then."
    ),
    _stated(
        "insurance.lost", _BLACKJACK, "It costs half the bet; with no natural that is lost and play goes on."
    ),
    _stated("insurance.refund", _BLACKJACK, "Against the dealer's natural, an insured player gets all back."),
    _assumed("insurance.natural", _BLACKJACK, "A player with a natural is offered insurance, and only that."),
    _stated("split.offer", _BLACKJACK, "SPLIT is offered on two cards of the same value, and only then."),
    _stated("split.hands", _BLACKJACK, "SPLIT makes a hand of each card, with a second stake."),
    _stated("split.settle", _BLACKJACK, "Each split hand wins or loses by itself."),
    _assumed("split.once", _BLACKJACK, "A split hand cannot be split again.", rare=True),
    _assumed("split.aces", _BLACKJACK, "Split aces play on, and 21 after a split is no natural.", rare=True),
    _assumed("split.double", _BLACKJACK, "A split hand can be doubled.", rare=True),
    _stated("side-bet.only-one", _BLACKJACK, "Buying insurance ends the offer of any other side bet."),
    _stated("side-bet.funds", _BLACKJACK, "No side bet is offered without the money for it."),
    _stated("poker.deal", _POKER, "DEAL gives five cards, none of them held."),
    _stated("poker.hold", _POKER, "KEY1 to KEY5 hold the cards from left to right."),
    _assumed("poker.release", _POKER, "A second press lets a held card go."),
    _stated("poker.highlight", _POKER, "The held cards are highlighted, and no others."),
    _stated("poker.draw", _POKER, "The second DEAL replaces just the cards that are not held."),
    _stated("poker.nothing", _COUNTING, "A hand with no combination loses the stake."),
    _stated("poker.low-pair", _COUNTING, "A pair below jacks loses the stake."),
    _stated("poker.high-pair", _COUNTING, "A pair of jacks or better pays 1."),
    _stated("poker.two-pairs", _COUNTING, "Two pairs pay 2."),
    _stated("poker.three-of-a-kind", _COUNTING, "Three of a kind pays 3."),
    _stated("poker.straight", _COUNTING, "A straight pays 5."),
    _stated("poker.flush", _COUNTING, "A flush pays 8."),
    _stated("poker.full-house", _COUNTING, "A full house pays 35."),
    _stated("poker.four-of-a-kind", _COUNTING, "Four of a kind pays 100.", rare=True),
    _stated("poker.straight-flush", _COUNTING, "A straight flush pays 500.", rare=True),
    _stated("poker.royal-flush", _COUNTING, "A royal flush pays 1000.", rare=True),
    _assumed("poker.low-ace", _COUNTING, "A-2-3-4-5 is a straight, but none wraps past the ace.", rare=True),
    _stated("poker.take", _POKER, "TAKE adds the winnings to the bank, and betting follows."),
    _stated("guess.start", _POKER, "DOUBLE after a win starts BIG/SMALL, with the rightmost card covered."),
    _stated("guess.four-cards", _POKER, "Beside it lie the four most recent cards."),
    _stated("guess.big", _POKER, "BIG wins on a card above 7 and loses on one below."),
    _stated("guess.small", _POKER, "SMALL wins on a card below 7 and loses on one above."),
    _stated("guess.seven", _POKER, "A 7 wins whichever way the player guessed."),
    _stated("guess.ace", _POKER, "An ace is always low, or always high."),
    _stated("guess.pays", _POKER, "A right guess pays double."),
    _stated("guess.loses", _POKER, "A wrong guess loses all that was staked."),
    _assumed("guess.again", _POKER, "After a right guess the player may double again."),
    _stated("deck.no-repeat", _OPERATION, "There are 52 cards, and none comes twice between shuffles."),
    _stated("deck.shuffle-due", _OPERATION, "No hand starts on fewer than 10 cards without a shuffle."),
    _stated("deck.shuffle-early", _OPERATION, "There is no shuffle while 10 cards or more remain."),
    _stated("deck.shuffle-display", _OPERATION, "A shuffle highlights each of the five places by itself."),
    _stated("deck.fair", _OPERATION, "A shuffle favours no card and no order."),
    _stated("deck.as-drawn", _OPERATION, "The card shown is the card that was drawn.", rare=True),
    _assumed("deck.first-shuffle", _OPERATION, "The first hand after a restart begins with a shuffle."),
    _assumed(
        "deck.refill", _OPERATION, "In mid-hand only an empty deck is shuffled, less the table.", rare=True
    ),
    _stated("sound.deal", _SOUNDS, "The dealing sound plays when cards are dealt, and only then."),
    _stated("sound.prompt", _SOUNDS, "The prompt sounds when a new hand awaits the player."),
    _stated("sound.score", _SOUNDS, "The score music plays on TAKE, and never without winnings."),
    _stated("sound.good-hand", _SOUNDS, "A poker deal of jacks or better has its own prompt."),
    _stated("sound.wrong-key", _SOUNDS, "The wrong-key sound answers a void key, and never a valid one."),
    _stated("sound.shuffle", _SOUNDS, "The shuffling sound goes with a shuffle, and only then."),
    _stated(
        "sound.natural", _SOUNDS, "The Black Jack music plays when a natural wins, and never without one."
    ),
    _stated("sound.blackjack-lost", _SOUNDS, "Losing at Black Jack has its sound."),
    _stated("sound.blackjack-won", _SOUNDS, "Winning at Black Jack has its music."),
    _stated("sound.poker-lost", _SOUNDS, "Losing at Poker has its sound."),
    _stated("sound.poker-won", _SOUNDS, "Winning at Poker has its music."),
    _stated("sound.start", _SOUNDS, "The start music plays when a game starts, and only then."),
    _stated("sound.game-over", _SOUNDS, "The game-over music plays when the money runs out, and only then."),
    _stated("sound.known", "Features", "Every sound is one of the 13 effects."),
    _assumed(
        "sound.whole", _SOUNDS, "An effect plays to its end unless another, a voice or a switch stops it."
    ),
    _assumed(
        "sound.pattern", _SOUNDS, "Each card, prompt, result and payment sounds once, and nothing else does."
    ),
    _stated("speech.shuffle", _SPEECH, "The shuffling voice is triggered by a shuffle, and only then."),
    _stated("speech.deal", _SPEECH, "The dealing voice is triggered by a deal, and only then."),
    _stated("speech.money-in", _SPEECH, "The money-in voice is triggered when a stake is placed."),
    _stated("speech.money-drop", _SPEECH, "The money-drop voice is triggered when winnings are paid."),
    _stated("speech.lose", _SPEECH, "The losing voice is triggered by a loss, and only then."),
    _stated("speech.win", _SPEECH, "The winning voice is triggered by a win, and only then."),
    _assumed("speech.pattern", _SPEECH, "Each card, stake, result and payment triggers its voice once."),
    _assumed("speech.muted", _SPEECH, "MUTE silences the voices too."),
)

ASSUMED = frozenset(clause.id for clause in CLAUSES if clause.assumption)
