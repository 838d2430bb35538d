"""Reads the screen, the score and the falling piece. Of the E-88's eight games, it knows the first."""

from segbench import Choice, Kind, Number, Reader, as_number

from .pieces import ROWS, cells_of, piece_and_pile, shape_of

ONE = ".#./##./.#./.#./.#./.#./###"  # the menu shows the number of the game in the well


class BrickReader(Reader):
    FIELDS = {
        "screen": Choice("off", "menu", "playing", "paused", "over", "other-game", "unreadable"),
        "score": Number(),
        "coming": Kind(),  # the shape under NEXT
        "shape": Kind(),  # that of the falling piece
        "row": Number(),  # its top
        "column": Number(),  # its left
        "air": Number(),  # the empty rows below it
    }
    is_game_one, fields = True, dict.fromkeys(FIELDS)

    def see(self, t, screen):
        self.fields = dict.fromkeys(self.FIELDS) | {"screen": self.name_of(screen)}
        if self.fields["screen"] != "playing":
            return
        self.fields["score"] = as_number(screen.text["digits"])
        if coming := cells_of(screen.grids["next"].rows):
            self.fields["coming"] = shape_of(coming)
        piece, pile = piece_and_pile(screen.grids["well"])
        if len(piece) == 4:
            air = min((r for r, _ in pile), default=ROWS) - max(piece)[0] - 1
            column = min(c for _, c in piece)
            self.fields |= {"shape": shape_of(piece), "row": min(piece)[0], "column": column, "air": air}

    def name_of(self, screen):
        if screen.blank or screen.unreadable:
            return "off" if screen.blank else "unreadable"
        well = screen.grids["well"]
        if "game_over" not in screen.lit:
            return "other-game" if not self.is_game_one else "paused" if "pause" in screen.lit else "playing"
        if "pause" in screen.lit or not well.count or "#" in well.rows[-1]:  # a curtain rises and falls
            return "over"
        self.is_game_one = shape_of(cells_of(well.rows)) == ONE
        return "menu"

    def read(self):
        return self.fields
