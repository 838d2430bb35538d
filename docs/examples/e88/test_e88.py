"""Tests of the E-88, and mostly of its first game. All but the last also run on a bench."""

import pytest
from pieces import COLUMNS, POINTS, ROWS, best_place, cleared, draw, dropped, piece_and_pile, turned

from segbench import AtLeast, Contains

pytestmark = pytest.mark.segbench(device=".")


@pytest.fixture
def menu(dut):
    dut.expect(screen="menu", digits=0)
    return dut


@pytest.fixture
def game(menu):
    """The first piece has begun to fall, after the opening tune."""
    menu.press("START")
    menu.expect(screen="playing", score=0, row=2)
    return menu


def place_a_piece(dut):
    """Plays it well, checks the pile and the score that follow, and returns the lines that it cleared."""
    dut.expect(row=AtLeast(1))
    score, coming, (_, pile) = dut.fields["score"], dut.fields["coming"], piece_and_pile(dut.fields["well"])
    shape, column = best_place(dut.fields["shape"], pile)
    dut.press_until("ROTATE", shape=shape, max_presses=4, within=0)
    dut.press_until("LEFT" if column < dut.fields["column"] else "RIGHT", column=column, within=0)
    dut.hold("DOWN")
    pile, lines = cleared(pile | dropped(shape, column, pile))
    rest = Contains(draw(pile, range(4, ROWS), range(COLUMNS)), row=4)
    dut.expect(well=rest, row=0, shape=coming, score=score + POINTS[lines], within=3)
    dut.release("DOWN")
    return lines


@pytest.mark.parametrize(("key", "field", "most"), [("RIGHT", "speed", 9), ("LEFT", "level", 12)])
def test_a_setting_counts_up_and_starts_again(menu, key, field, most):
    for value in [*range(1, most + 1), 0]:
        menu.press(key)
        menu.expect(**{field: value}, within=0.5)


def test_there_are_eight_games(menu):
    first = menu.fields["well"]
    menu.press("DOWN")
    assert menu.press_until("DOWN", well=first) == 7


def test_the_level_is_the_height_of_the_first_pile(menu):
    menu.press("LEFT", times=3)
    menu.press("START")
    menu.expect(screen="playing", well=lambda well: min(piece_and_pile(well)[1], default=[0])[0] == ROWS - 3)


def test_a_piece_falls_three_rows_a_second(game):
    start = game.time
    game.expect(row=14)
    assert 12 / (game.time - start) == pytest.approx(3, rel=0.15)


def test_the_walls_stop_a_piece(game):
    game.press_until("LEFT", column=0, max_presses=5, within=0)
    game.press("LEFT")
    game.expect_stays(column=0, during=0.3)
    last = COLUMNS - len(game.fields["shape"].split("/")[0])
    assert game.press_until("RIGHT", column=last, within=0) == last
    game.press("RIGHT")
    game.expect_stays(column=last, during=0.3)


@pytest.mark.parametrize(("arrow", "quarters"), [("clockwise", 1), ("anticlockwise", 3)])
def test_a_piece_turns_as_the_arrow_shows(menu, arrow, quarters):
    menu.press_until("ROTATE", lit=arrow, max_presses=1)
    menu.press("START")
    menu.expect(row=2)
    for _ in range(4):
        shape = menu.fields["shape"]
        menu.press("ROTATE")
        menu.expect(shape=turned(shape, quarters), within=0.3)


def test_thirty_pieces_land_and_score_as_they_should(game):
    lines = sum(place_a_piece(game) for _ in range(30))
    assert lines > 0
    game.press("START")
    game.expect(lit="lines", digits=lines)  # a paused game shows its lines and its score in turn


def test_a_paused_game_stands_still_even_while_it_is_off(game):
    game.press("LEFT")  # on a bench, a key must be seen to work before its silence counts
    game.press("START")
    game.expect(screen="paused")
    well = game.fields["well"]
    game.press("LEFT")
    game.expect_stays(well=well, during=5)
    game.press("ON_OFF")
    game.expect_stays(screen="off", during=2)
    game.press("ON_OFF")
    game.expect(screen="paused", well=well)
    game.press("START")
    game.expect(screen="playing", row=10)


def test_a_muted_game_is_silent(menu):
    menu.press("MUTE")
    menu.press("START")
    menu.expect_never(sounding=True, during=10)
    menu.hold("MUTE")
    menu.expect(sounding=True, lit="note", within=0.5)


def test_a_full_well_ends_the_game(game):
    game.expect(screen="over", within=120)
    game.expect(well="/".join(["#" * COLUMNS] * ROWS))
    game.expect(screen="menu")


@pytest.mark.parametrize("number", range(2, 8))  # game 8 waits for ever
def test_another_game_ends_if_it_is_left_alone(menu, number):
    menu.press("DOWN", times=number - 1)
    choice = menu.fields["well"]
    menu.press("START")
    menu.expect(screen="other-game")
    menu.expect_change("well")
    menu.expect(screen="menu", well=choice, within=180)


def test_an_idle_unit_turns_off(menu):
    menu.expect_stays(screen="menu", during=230)
    menu.expect(screen="off", within=80)


def test_a_high_score_is_kept(game):
    game.write_ram(0x4D, [4, 2])  # the score's hundreds and thousands
    game.expect(screen="menu", within=120)
    game.expect(lit="hi", digits=2400)
