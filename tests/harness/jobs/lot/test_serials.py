import pytest

from segbench.jobs.lot.serials import checked_serial, read_serials
from segbench.support.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "007\r\n\r\n A 2 \r\n",
        "\ufeffSerial No.\n007\nA 2",
        'Delivery 4;;\n\nbox;S/N;note\n1;007;"x;y"\n1;A 2;\n;;\n',
        "sep=,\nserial_number,box\n007,1\nA 2,1\nTotal,2",
        '"007",\n"A 2",',
        "Barcode\n007\nA 2\n",
        "Barcode,Serial\n4006381333931,007\n4006381333931,A 2",
        "serial\n007\nserial\nA 2\nTotal: 2 units",
        'serial,note\n007,"scratched,\nsee the photo"\nA 2,a 5" crack',
        "box,serial\n1,007\n1,A 2\nTotal,2",
    ],
)
def test_a_list_as_people_save_it(tmp_path, text):
    (tmp_path / "list").write_bytes(text.encode())
    assert read_serials(tmp_path / "list") == ["007", "A 2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b", "list:1: .*several values"),
        ("serial\n1.23457E+15", "has rounded"),
        ("serial\n1001.0", "as a number"),
        ("serial\n1 001", "grouped the digits"),
        ("serial;box\n1.001;1", "grouped the digits"),
        ("\n", "no serial"),
        ("x" * 201, "200"),
        ('serial,note\nU1,"5 mm scratch\nU2,\nU3,', "list:2: a quote on this line is not closed"),
        ('serial,note\nU1,"5 mm\nU2,\nU3,crack of 1"\nU4,', "list:2: a quote"),
        ('U1\n"U2\nU3', "list:2: a quote"),
        ('U1\nU2"\nU3', "list:2: .*stray quote"),
        ("Gerät\nU1\nU2", "list:1: 'Gerät' may be a heading"),
        ("ID\n1001", "list:1: .*put a line `serial` above"),
        ("序列号\nU1", "may be a heading"),
        ("Column1\nU000001\nU000002", "may be a heading"),
        ("Lot 42\nU1\nU2", "may be a heading"),
        ("Units", "may be a heading"),
        ("serial\nU1\nU2\n\nChecked by Ada", "list:5: .*or a note"),
        ("U1\nU2\nserial\nU3", "list:1: 'U1' is above the heading"),
        ("serial,serial\nU1,U2", "several columns"),
        ("serial\nU1,U2", "several values"),
        ("serial\nU1;U2\nU3,\nU4,", "list:2: .*separator"),
        ("U1 U2 U3", "not one serial number"),
        ("box,serial\n1,U1\n2,", "list:3: this row has no serial number"),
        ("note,serial\nok,U1\nbent, 2,U2", "list:3: .*more values"),
        ("Barcode\n", "no serial"),
    ],
)
def test_a_bad_list(tmp_path, text, cause):
    (tmp_path / "list").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        read_serials(tmp_path / "list")


@pytest.mark.parametrize(
    "serials",
    ["A B C", "U9 U10", "XKQ7P2 B4MZT9 QWE1RT", "LOT7-001 LOT7-002 U3", "ABC123", "u1 U1 U2", "L7|01 L7|02"],
)
@pytest.mark.parametrize("heading", ["", "serial\n"])
def test_a_first_line_that_is_like_the_rest_is_a_unit(tmp_path, heading, serials):
    (tmp_path / "list").write_text(heading + serials.replace(" ", "\n"))
    assert read_serials(tmp_path / "list") == serials.split()


def test_a_heading_vouches_for_an_odd_serial_number(tmp_path):
    (tmp_path / "list").write_text("serial\nGOLDEN\nU1")
    assert read_serials(tmp_path / "list") == ["GOLDEN", "U1"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_short_list_keeps_its_letters(tmp_path, encoding):
    (tmp_path / "list").write_text("serial\nÄ×1\nÄ×2", encoding)
    assert read_serials(tmp_path / "list") == ["Ä×1", "Ä×2"]


def test_an_accent_is_the_same_however_it_was_typed(tmp_path):
    (tmp_path / "list").write_text("U\u03081", "utf-8")
    assert [*read_serials(tmp_path / "list"), checked_serial("U\u03081")] == ["Ü1", "Ü1"]
