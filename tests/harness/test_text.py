"""Bytes become the same text, whether they are read whole or as they come."""

import pytest

from segbench_text.decoding import stream_text, text_of
from segbench_text.errors import TextError

TEXTS = ["A♠", "5×3", "°C", "Ä1\nÄ2\n", "Ü-001\n", "“x”", "№1", "序列号\nU1", "0,1\n" * 50 + "µs\n", ""]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_is_read_as_it_was_written(encoding, end):
    for text in TEXTS:
        if text.encode(encoding, "ignore").decode(encoding) == text:
            data = text.replace("\n", end).encode(encoding)
            assert text_of(data) == text
            for size in (2, 3, 7):
                chunks = (data[at : at + size] for at in range(0, len(data), size))
                assert "".join(stream_text(chunks, 100)) == text


@pytest.mark.parametrize("data", [b"\x89PNG\0\0", "U1\n".encode("utf-16-le"), "U1\n".encode("utf-16")[:-1]])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(TextError, match="UTF-16"):
        text_of(data)
    with pytest.raises(TextError, match="UTF-16"):
        list(stream_text([data], 100))


def test_a_line_without_end_is_not_held_for_ever():
    assert next(stream_text(iter(lambda: b"x" * 60, b""), 100)) == "x" * 120
