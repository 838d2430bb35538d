import pytest

from segbench.errors import InputError
from segbench.lot.serials import read_serials


@pytest.mark.parametrize(
    "text",
    [
        "007\r\n\r\n A 2 \r\n",
        "\ufeffSerial No.\n007\nA 2",
        'Delivery 4;;\n\nbox;S/N;note\n1;007;"x;y"\n1;A 2;\n;;\n',
        "sep=,\nserial_number,box\n007,1\nA 2,1\nTotal,2",
        '"007",\n"A 2",',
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
        ("\n", "no serial"),
        ("x" * 201, "200"),
    ],
)
def test_a_bad_list(tmp_path, text, cause):
    (tmp_path / "list").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_serials(tmp_path / "list")
