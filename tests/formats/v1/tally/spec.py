from segbench import Clause, Procedure, Reading, Script, Seat, TurnSpec, common_clauses


class TallySpec(TurnSpec):
    CLAUSES = (
        Clause("count.start", "Rules", "The count starts at 3."),
        Clause("count.up", "Rules", "UP adds one."),
        Clause("count.full", "Rules", "FULL lights at 9.", needs="stacking"),
        Clause("sound.up", "Sound", "UP beeps.", assumption=True),
        *common_clauses("Rules", "game.waits", "game.goes-on"),
    )
    READINGS = (Reading("wraps", "UP at 9", "The count stays.", "The count goes back to 0."),)
    BETWEEN_ROUNDS = HAND_SCREENS = ("counting",)
    STATE = ("bank", "suits")

    def follow_restart(self, script: Script) -> None:
        script.require_after("count.start", bank=3)

    def follow(self, script: Script) -> None:
        if script.next_key("UP", "DRAW") == "DRAW":
            return
        before = script.before["bank"]
        expected = before + 1 if before < 9 else 0 if script.other_reading("wraps") else 9
        script.require("count.up", "count", expected, script.after["bank"])
        script.observe_sound("sound.up", "beep")
        if expected == 9:
            script.observe("count.full", "FULL:", True, "full" in script.after.lit)

    def procedures(self, seat: Seat):
        def fill():
            seat.set_bank(8)
            seat.press("UP", "UP")

        return [Procedure("filling up", ["count.full"], fill, needs="stacking")]

    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        seat.begin_hand()
        seat.reset()
        seat.press("UP", seat.random.choice(["UP", "DRAW"]))
