import pytest

from segbench.device.device import built_in_devices, load_device
from segbench.support.names import find_name

KNOWN = ["BLACK_JACK", "STAND/DEAL", "BET", "BET-", "RESET", "/RESET", "clk", "CLK", "P1_1", "P11"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Black Jack", "BLACK_JACK"),
        ("black\N{EN DASH}jack", "BLACK_JACK"),
        ("stand / deal", "STAND/DEAL"),
        (" bet ", "BET"),
        ("\N{FULLWIDTH LATIN SMALL LETTER B}et", "BET"),
        ("bet -", "BET-"),
        ("/ reset", "/RESET"),
        ("clk", "clk"),
        ("Clk", None),
        ("p1_1", "P1_1"),
        ("p1-1", None),
        ("", None),
    ],
)
def test_a_name_is_found_however_it_is_spelt_but_never_guessed(typed, meant):
    assert find_name(typed, KNOWN) == meant


@pytest.mark.parametrize("name", built_in_devices())
def test_no_two_names_of_a_built_in_devices_keys_are_spelt_alike(name):
    device = load_device(name.upper().replace("-", " "))
    for typed in (*device.keys, *device.aliases):
        assert device.key(" ".join(typed.lower())) == device.aliases.get(typed, typed)


def test_a_users_folder_is_not_taken_for_a_built_in_device_spelt_alike(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_device("LasVegas").name == "las-vegas"
    (tmp_path / "LasVegas").mkdir()
    (tmp_path / "LasVegas" / "device.toml").write_text('name = "mine"\nboard = "ht113ra"')
    assert load_device("LasVegas").name == "mine"
