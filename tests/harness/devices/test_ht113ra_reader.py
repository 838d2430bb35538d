"""The HT113RA's Reader on screens that neither of our two firmwares shows."""

from segbench.devices.ht113ra.reader import Ht113raReader
from segbench.observe.lcd.glass import Screen


class Wordless(Ht113raReader):
    WORDS = {}


def follow(reader, *steps):
    """A step is a key, or a picture as `legends | digits | cards`. Gives the fields after each picture."""
    readings = []
    for t, step in enumerate(steps):
        if "|" not in step:
            reader.feel(t, step)
            continue
        lit, digits, cards = map(str.strip, step.split("|"))
        places = {f"card{n}": card for n, card in enumerate((cards.split() + [""] * 5)[:5], 1)}
        reader.see(t, Screen(frozenset(lit.split()), {"readout": digits, **places}, (), False, False))
        readings.append(reader.read())
    return readings


def field(name, readings):
    return [each[name] for each in readings]


def test_a_bet_with_no_word_is_told_by_the_keys():
    readings = follow(
        Wordless(),
        *("poker dollar | 2000 |", "KEY5", "poker dollar | 1 |", "KEY5", "poker dollar | 2 |"),
        *("DEAL", "poker | 2 |", "poker dollar | 1998 |"),
    )
    assert field("figure", readings) == ["bank", "bet", "bet", "bet", "bank"]
    assert (readings[-1]["screen"], readings[-1]["bet"], readings[-1]["bank"]) == ("dealing", 2, 1998)


def test_a_demo_may_play_a_hand():
    readings = follow(Wordless(), "black_jack | 0 |", "black_jack player draw_or_hold | 0 | AS 5H")
    assert field("screen", readings) == ["demo", "demo"]


def test_a_table_that_is_bare_before_the_draw_is_not_the_next_bet():
    readings = follow(
        Wordless(),
        *("poker dollar | 1 |", "DEAL", "poker dollar | 0 |", "poker draw_or_hold | 0 | 2S 4S 6H 8H 10D"),
        *("DEAL", "poker | 0 |", "poker | 0 | 3S", "poker | 0 | 3S 5S 7H 9H JD", "poker | 0 |"),
    )
    assert field("screen", readings)[1:] == [
        "dealing",
        "holding",
        "dealing",
        "dealing",
        "dealing",
        "game_over",
    ]


def test_a_verdict_that_goes_up_over_the_dealer_counts_once():
    readings = follow(
        Ht113raReader(),
        *("black_jack player | 1999 | 5S 9H", "black_jack dealer | L05E | KS 9D"),
        *("black_jack player | L05E | 5S 9H", "black_jack dealer | L05E | KS 9D"),
    )
    assert field("screen", readings) == ["dealing", "result", "dealing", "dealing"]


def test_a_legend_that_stays_lit_once_taken_is_an_offer_only_if_it_flashes():
    waiting = "black_jack player draw_or_hold {} | 1999 | 5S 5H".format
    splitting = "black_jack player split | 1998 | 5S"
    readings = follow(Ht113raReader(), waiting("split"), splitting, *map(waiting, ("split", "", "split")))
    assert field("offers", readings) == [{"split"}, set(), set(), set(), {"split"}]


def test_a_word_that_it_was_not_given_is_unreadable():
    assert field("screen", follow(Ht113raReader(), "black_jack player | PU5H | 5S 9H")) == ["unreadable"]
