"""Each instrument's CSV, clean and after a trip through a spreadsheet."""

import re

import pytest

STEPS = range(24)
VOLTS = [(n // 3 % 2 * 2.5 + 0.125, n // 6 % 2 * -1.5) for n in STEPS]
BITS = [(n // 3 % 2, n // 6 % 2) for n in STEPS]


def rows(pattern, table):
    return [
        pattern.format(n=n, t=n * 0.002 - 0.01, a=a, b=b, ab=a + 2 * b, ms=2 * n)
        for n, (a, b) in enumerate(table)
    ]


# The format that is reported, the first channel's name and kind, and the lines.
KINDS = {
    "logic 2": (
        "Saleae Logic 2",
        "channel 0",
        "digital",
        ["Time [s],Channel 0,Channel 1", *rows("{t:.9f},{a},{b}", BITS)],
    ),
    "logic 2 iso": (
        "Saleae Logic 2",
        "x",
        "digital",
        ["Time [s],X,Y", *rows("2024-02-29T23:59:59.{ms:03}000000+01:00,{a},{b}", BITS)],
    ),
    "logic 2 trigger": (
        "Saleae Logic 2",
        "a",
        "analog",
        ["Trigger [s],Time [s],A,B", *rows("0.5,{t:.3f},{a},{b}", VOLTS)],
    ),
    "logic 1": (
        "Saleae Logic 1",
        "channel 0",
        "digital",
        ["Time[s], Channel 0, Channel 1", *rows("{t:.15f}, {a}, {b}", BITS)],
    ),
    "agilent": (
        "Agilent",
        "1",
        "analog",
        ["x-axis,1,2", "second,Volt,Volt", *rows("{t:+.3E},{a:+.3E},{b:+.3E}", VOLTS)],
    ),
    "agilent packed": ("Agilent", "d0", "digital", ["x-axis,D0-D7", "second,", *rows("{t:+.3E},{ab}", BITS)]),
    "rigol": (
        "Rigol",
        "ch1",
        "analog",
        [
            "X,CH1,CH2,Start,Increment,",
            "Sequence,Volt,Volt,-1.0e-02,2.0e-03",
            *rows("{n},{a:.3e},{b:.3e},", VOLTS),
        ],
    ),
    "siglent": (
        "Siglent",
        "ch3",
        "analog",
        [
            "Record Length,Analog:24",
            "Vertical Scale,1.00,2.00",
            "Source,CH3,CH4",
            "Second,Volt,Volt",
            *rows("{t:.5f},{a},{b}", VOLTS),
        ],
    ),
    "siglent beside": (
        "Siglent",
        "ch3",
        "analog",
        [
            "Record Length,24,,Source,CH3,CH4",
            "Sample Interval,0.002,,Second,Volt,Volt",
            *rows(",,,{t:.5f},{a},{b}", VOLTS),
        ],
    ),
    "plain": ("CSV", "left", "analog", ["time (ms),left (V),right (V)", *rows("{ms},{a},{b}", VOLTS)]),
    "no header": ("CSV", "ch1", "digital", rows("{t:.3f},{a},{b}", BITS)),
    "numbered": ("CSV", "0", "digital", ["Time,0,1", *rows("{t:.3f},{a},{b}", BITS)]),
    "data frame": ("CSV", "a", "digital", [",t,a,b,remark", *rows("{n},{t:.3f},{a}.0,{b}.0,fine", BITS)]),
    "no time": ("CSV", "a", "digital", ["; Samplerate: 500 Hz", "A,B", *rows("{a},{b}", BITS)]),
}


def european(text):
    return re.sub(r"(?<=[0-9])\.(?=[0-9])", ",", text.replace(",", ";"))


def quoted_commas(text):
    return "\n".join(
        ",".join(f'"{cell}"' for cell in line.split(";")) for line in european(text).splitlines()
    )


SPREADSHEETS = {
    "semicolons": lambda text: text.replace(",", ";").encode(),
    "decimal commas": lambda text: european(text).encode(),
    "quoted decimal commas": lambda text: quoted_commas(text).encode(),
    "tabs in utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "big-endian utf-16": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "title": lambda text: f"Prüfung 3,,\n2024-05-01,,\n,,\n{text}".encode("cp1252"),
    "empty rows": lambda text: (text.replace("\n", "\n\n,,\n") + ",,\n").encode(),
    "cleared rows": lambda text: (text + re.sub("[^,\n]", "", text.splitlines(True)[-1]) * 2).encode(),
    "a line of spaces": lambda text: f"{text}  \n".encode(),
    "mark and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "padded": lambda text: text.replace("\n", ",,\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "sep line": lambda text: f"sep=;\n{european(text)}".encode(),
}


def summary(found):
    channels = [
        (x["name"].lower(), x["kind"], x["edges"], x.get("min"), x.get("max")) for x in found["channels"]
    ]
    return round(found["duration"], 9), channels


@pytest.mark.parametrize("kind", KINDS)
def test_clean_and_through_a_spreadsheet(inspect, tmp_path, kind):
    maker, name, channel_kind, lines = KINDS[kind]
    path, text = tmp_path / "c.csv", "\n".join(lines) + "\n"
    path.write_text(text)
    clean = inspect(path)
    duration, (first, second, *_) = summary(clean)
    assert clean["format"].startswith(maker)
    assert (duration, first[:3], second[1:3]) == (0.046, (name, channel_kind, 7), (channel_kind, 3))
    assert first[3:] == ((0.125, 2.625) if channel_kind == "analog" else (None, None))
    for how, change in SPREADSHEETS.items():
        if not (kind == "no time" and how == "quoted decimal commas"):  # its comment has a semicolon
            path.write_bytes(change(text))
            assert summary(inspect(path)) == summary(clean), how


@pytest.mark.parametrize("row", ["1.500,25;1", '"1,500.25",1', "1 500,25;1", "1500.25 s,TRUE"])
def test_grouped_digits_and_units(inspect, tmp_path, row):
    (tmp_path / "c.csv").write_text(("t;A\n0;0\n" if ";" in row else "t,A\n0,0\n") + row)
    assert summary(inspect(tmp_path / "c.csv")) == (1500.25, [("a", "digital", 1, None, None)])


@pytest.mark.parametrize("header", ["x-axis,D0-D7\n,-\nsecond,", 'x-axis,"D0-\nD7"\nsecond,'])
def test_an_untidy_header_still_unpacks_its_digital_column(inspect, tmp_path, header):
    (tmp_path / "c.csv").write_text("\n".join([header, *rows("{t:.3f},{ab}", BITS)]) + "\n")
    channels = summary(inspect(tmp_path / "c.csv"))[1]
    assert [channel[:3] for channel in channels[:2]] == [("d0", "digital", 7), ("d1", "digital", 3)]


def test_gaps_and_overloads_are_no_data(inspect, tmp_path):
    (tmp_path / "c.csv").write_text("Time [s],D,A\n0,0,0.5\n1,X,9.9E37\n2,1,\n3,0,2.5\n4,X,X\n")
    assert summary(inspect(tmp_path / "c.csv"))[1] == [
        ("d", "digital", 1, None, None),
        ("a", "analog", 1, 0.5, 2.5),
    ]
