"""The stranger against the datasheet, by eye alone. Every unit here runs in strict mode from random RAM."""

import pytest

from segbench import open_dut
from segbench.emulation.firmware import assemble_file
from tests.stranger.eyes import SEGMENTS, UNREADABLE, describe
from tests.stranger.player import BACKS, FOLDER, Player

SOURCE = FOLDER / "firmware" / "main.asm"


def started(*keys, **options):
    player = Player(**options)
    player.press("DEAL", *keys)
    return player


def wrong_banks(player, game, hands, bet):
    wrong, bank = 0, 2000
    for _ in range(hands):
        expected = bank + game(bet)
        bank = int(player.seen.text)
        wrong += bank != expected
        assert not any(UNREADABLE in [*seen.digits, *seen.cards] for seen in player.shown)
    return wrong


def test_blackjack_keeps_the_bank_right():
    player = started(*["KEY5"] * 15, seed=1)
    assert wrong_banks(player, player.blackjack, 100, bet=15) == 0
    assert all(player.met[key] for key in ("KEY1", "KEY2", "KEY3"))


def test_poker_keeps_the_bank_right():
    player = started("GAME", *["KEY5"] * 3, seed=2, clock_error=-15)
    assert wrong_banks(player, player.poker, 100, bet=3) == 0
    assert player.met["guess"] > 10


def test_it_fits_the_chip_even_with_the_planted_fault_which_play_soon_meets(tmp_path):
    program, _ = assemble_file(SOURCE, {"PLANTED_FAULT": 1})
    assert (program.model.name, len(program.rom)) == ("ht1130", 4096)
    assert program.ram_used <= 128
    (tmp_path / "faulty.bin").write_bytes(program.rom)
    player = started(rom=tmp_path / "faulty.bin")
    assert wrong_banks(player, player.blackjack, 15, bet=1) > 0


def test_the_demo_leads_to_2000_and_a_flashing_dollar():
    player = Player()
    demo = player.watch(3)
    assert {(seen.text, seen.legends) for seen in demo} == {("0", frozenset({"BLACK JACK", "$"}))}
    assert len({tuple(seen.cards) for seen in demo}) > 3
    player.press("DEAL")
    assert {(seen.text, "$" in seen.legends) for seen in player.watch(1)} == {("2000", True), ("2000", False)}
    player.press("GAME")
    assert (player.seen.text, player.seen.legends) == ("2000", {"POKER", "$"})
    player.press("RESET")
    assert (player.seen.text, player.seen.legends) == ("0", {"BLACK JACK", "$"})


@pytest.mark.parametrize("clock_error", [-15, 15])
def test_each_press_of_80_ms_moves_the_bet_which_wraps(clock_error):
    player, bets = started(clock_error=clock_error), []
    for key in ["KEY4"] * 3 + ["KEY5"] * 102:
        player.press(key)
        bets.append(player.seen.text)
    assert bets == [f"b {bet}" for bet in (1, 100, 99, 100, *range(1, 101), 1)]


def test_a_shuffle_highlights_each_place_in_turn():
    player = started("DEAL")
    lit = [[place.highlight for place in seen.places] for seen in player.watch(2.5)]
    assert [each.index(True) for each in lit if sum(each) == 1] == [0, 1, 2, 3, 4]


def test_a_void_key_sounds_unless_muted():
    player, heard = started(), []
    player.unit.wait(2)
    for _ in range(3):
        player.tones.clear()
        player.press("KEY1")
        player.unit.wait(0.5)
        heard.append(bool(player.tones))
        player.press("MUTE")
    assert heard == [True, False, True]


def test_it_turns_off_by_key_or_after_two_minutes_and_resumes():
    player = started("GAME", "DEAL", clock_error=0)
    player.unit.wait(5)
    player.press("KEY2")
    before = player.seen
    assert not player.watch(119.5)[-1].blank
    assert player.watch(2)[-1].blank
    states = []
    for key in ("DEAL", "ONOFF", "ONOFF", "ONOFF"):
        player.press(key)
        states.append("off" if player.seen.blank else player.seen)
    assert states == ["off", before, "off", before]


def test_reset_with_onoff_lights_everything():
    player = started()
    player.unit.hold("ONOFF")
    player.press("RESET")
    player.unit.release("ONOFF")
    assert all(seen.all_on for seen in player.watch(3))
    player.press("RESET")
    assert player.seen.text == "0"


def test_an_empty_bank_ends_the_game():
    player = started("GAME", "KEY4", "KEY4")
    while "POKER" in player.seen.legends:
        assert player.unit.time < 1000
        player.press("KEY4" if player.seen.legends & {"WIN", "DOUBLE"} else "DEAL")
        player.unit.wait(1)
    assert any(seen.text == "0" and not seen.cards for seen in player.shown)
    player.press("DEAL", "KEY5")
    assert (player.seen.text, player.seen.cards) == ("b 1", BACKS)


def test_the_bench_file_serves_it():
    with open_dut(FOLDER, bench=FOLDER / "bench.toml") as unit:
        unit.wait(0.5)
        unit.press("DEAL")
        assert describe(unit.fields["lcd"]).text == "2000"


def test_no_segment_is_wired_twice():
    assert len({name for names in SEGMENTS for name in names}) == 128
