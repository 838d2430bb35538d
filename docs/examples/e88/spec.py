"""What the E-88 must do. It has no manual, so each clause's section says what the clause rests on."""

from segbench import (
    After,
    AtLeast,
    AtMost,
    AutoOff,
    Changes,
    Every,
    Heard,
    Lit,
    Not,
    OnOffKey,
    Pressed,
    Procedure,
    Shows,
    Spec,
    Watch,
    While,
    assumed,
    stated,
)

from .pieces import POINTS, best_place, cleared, piece_and_pile, turned

CASE, GENRE, SEEN = "Printed on the case", "True of every such game", "Seen on this dump"
START, MUTE, LEFT, RIGHT, DOWN, ROTATE = map(Pressed, ["START", "MUTE", "LEFT", "RIGHT", "DOWN", "ROTATE"])
MENU, PLAYING, PAUSED = (Shows(screen=name) for name in ["menu", "playing", "paused"])
FALLING = Shows(speed=0, row=AtLeast(2), air=AtLeast(5))  # slowly, after the opening tune, with room to move
IN_THE_MIDDLE = Shows(column=range(2, 6))
LOUD = Lit("note")


def no_game_runs(view):
    return "game_over" in view.lit or "pause" in view.lit


def one_to_the_left(view, before):
    return view["column"] == before["column"] - 1


def one_to_the_right(view, before):
    return view["column"] == before["column"] + 1


def a_quarter_turn(view, before):
    return view["shape"] == turned(before["shape"], 1 if "clockwise" in view.lit else 3)


def four_rows_lower(view, before):
    return view["row"] is None or view["row"] >= before["row"] + 4


class Landings(Watch):
    """Compares the well as each piece falls with the well as the one before it fell."""

    before = None

    def key(self, t, name, down):
        if name == "DOWN" and down and self.view["shape"] is None:  # a piece may drop before it is seen
            self.before = None

    def see(self, view):
        if view.screen not in ("playing", "paused"):
            self.before = None
        elif view["shape"] and view["score"] is not None:
            if self.before:
                self.judge(self.before, view)
            self.before = view

    def judge(self, before, view):
        (_, old), (_, new) = piece_and_pile(before["well"]), piece_and_pile(view["well"])
        if new == old or any(row < 11 for row, _ in old):  # above a high pile, a piece may go unseen
            return
        lines, odd = divmod(len(old) + 4 - len(new), 10)
        gain, grown = view["score"] - before["score"], f"{len(old)} cells became {len(new)}"
        if odd or lines not in POINTS or not (lines or old < new):
            self.violated("land.stays", "four more cells in the pile, less ten for each line", grown)
            return
        self.passed("land.stays")
        if lines or cleared(new)[1]:
            self.check("line.goes", not cleared(new)[1], "no full row in the pile", "a full row")
        if lines:
            self.check("line.scores", gain > 0, "a higher score", f"{gain} more")
        self.check("line.points", gain == POINTS[lines], f"{POINTS[lines]} more points", f"{gain} more")
        turns = [turned(before["coming"] or "", quarters) for quarters in range(4)]
        self.check("next.comes", view["shape"] in turns, f"the piece {before['coming']}", view["shape"])


class BrickSpec(Spec):
    CLAUSES = (
        stated("power.off", CASE, "ON/OFF turns the unit off."),
        stated("power.on", CASE, "ON/OFF turns it on again."),
        stated("menu.mode", CASE, "DOWN/MODE chooses another game."),
        stated("menu.direction", CASE, "ROTATE/DIRECTION changes the arrow."),
        stated("game.start", CASE, "START/PAUSE starts a game."),
        stated("pause.on", CASE, "START/PAUSE pauses a game."),
        stated("pause.still", CASE, "Nothing moves in a paused game."),
        stated("pause.off", CASE, "START/PAUSE lets a paused game go on."),
        stated("sound.off", CASE, "SOUND puts out the note on the glass."),
        stated("sound.on", CASE, "SOUND lights the note again."),
        stated("sound.muted", CASE, "The unit is silent while the note is out."),
        stated("move.left", CASE, "LEFT moves the piece one column to the left."),
        stated("move.right", CASE, "RIGHT moves it one column to the right."),
        stated("move.rotate", CASE, "ROTATE gives it a quarter turn, the way that the arrow shows."),
        stated("next.comes", CASE, "The piece under NEXT comes next."),
        stated("fall.gravity", GENRE, "A piece falls by itself."),
        stated("land.stays", GENRE, "A piece that lands joins the pile."),
        stated("line.goes", GENRE, "A full row is cleared."),
        stated("line.scores", GENRE, "A cleared line raises the score."),
        assumed("line.points", SEEN, "One to four lines score 100, 300, 700 and 1500. Nothing else scores."),
        assumed("fall.pace", SEEN, "At speed 0, a piece falls a row every 0.34 s."),
        assumed("move.down", SEEN, "A press of DOWN drops it by four rows or more."),
        assumed("menu.speed", SEEN, "RIGHT/LEVEL changes the number under SPEED."),
        assumed("menu.level", SEEN, "LEFT/HEIGHT changes the number over LEVEL."),
        assumed("sound.keys", SEEN, "A key in the menu makes a sound."),
        assumed("power.auto-off", SEEN, "It turns off after 270 s in the menu or paused."),
    )
    PARTS = (
        OnOffKey("ON_OFF", off="power.off", on="power.on"),
        After("menu.mode", DOWN, Changes("well"), within=0.5, when=MENU),
        After("menu.direction", ROTATE, Changes("clockwise"), within=0.5, when=MENU),
        After("menu.speed", RIGHT, Changes("speed"), within=0.5, when=MENU),
        After("menu.level", LEFT, Changes("level"), within=0.5, when=MENU),
        After("game.start", START, Not(Lit("game_over")), within=0.5, when=MENU),
        After("pause.on", START, PAUSED, within=0.5, when=FALLING),
        While("pause.still", PAUSED, Not(Changes("well"))),
        After("pause.off", START, PLAYING, within=0.5, when=PAUSED),
        After("sound.off", MUTE, Not(LOUD), within=0.5, when=[MENU, LOUD]),
        After("sound.on", MUTE, LOUD, within=0.5, when=[MENU, Not(LOUD)]),
        While("sound.muted", Not(LOUD), Not(Heard()), unless=MUTE),
        After("sound.keys", Pressed("LEFT", "RIGHT"), Heard(), within=0.5, when=[MENU, LOUD]),
        After("move.left", LEFT, one_to_the_left, within=0.3, when=[FALLING, IN_THE_MIDDLE]),
        After("move.right", RIGHT, one_to_the_right, within=0.3, when=[FALLING, IN_THE_MIDDLE]),
        After("move.rotate", ROTATE, a_quarter_turn, within=0.3, when=[FALLING, IN_THE_MIDDLE]),
        After("move.down", DOWN, four_rows_lower, within=0.3, when=FALLING),
        After("fall.gravity", Shows(row=3), Not(Shows(row=AtMost(3))), within=2, when=PLAYING),
        Every("fall.pace", Changes("row"), 0.34, when=FALLING),
        AutoOff("power.auto-off", 270, when=no_game_runs, keys=["START"]),
        Landings,
    )

    def is_astray(self, view):
        return view.screen == "other-game" or (view.screen == "playing" and view["speed"] != "0")

    def procedures(self, seat):
        def clear_lines():
            self.recover(seat)
            seat.tap("START")
            for _ in range(30):
                if not place_a_piece(seat):
                    break

        def leave_it_paused():
            self.recover(seat)
            for _ in range(2):
                seat.look(8)
                seat.tap("START")
            seat.let_sleep()
            seat.switch_on()
            seat.switch_off()

        return [
            Procedure("clearing lines", ["land", "line", "next"], clear_lines),
            Procedure("leaving it paused", ["power"], leave_it_paused),
        ]


def place_a_piece(seat):
    """Returns whether there was one to place."""
    if not seat.wait_until(lambda: seat["row"], 10):
        return False
    shape, column = best_place(seat["shape"], piece_and_pile(seat["well"])[1])
    for _ in range(12):
        if seat["shape"] is None or (seat["shape"], seat["column"]) == (shape, column):
            break
        seat.tap("ROTATE" if seat["shape"] != shape else "LEFT" if column < seat["column"] else "RIGHT")
    seat.unit.hold("DOWN")
    seat.wait_until(lambda: seat["row"] == 0, 3)
    seat.unit.release("DOWN")
    return True
