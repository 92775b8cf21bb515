import io
import sys

import pytest

from gridwave.errors import InputError
from gridwave.formats import text
from gridwave.formats.text import MAX_TITLES, decode, plain_text, read_bytes, skip_titles


def test_clean_text_is_not_copied():
    data = b"1 0\n" * 100
    assert plain_text(data) is data


def test_each_kind_of_line_end_is_one_line():
    assert plain_text("a\r\nb\rc\n\r\nd\u2028e".encode()) == b"a\nb\nc\n\nd\ne"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp949", "cp1252"])
def test_a_short_text_of_numbers_is_not_taken_for_another_encoding(encoding):
    starts = ["", "#", '"', "\x1b", "\u2212", "\u2013 ", "\u200b", "\u00a0", "\u3000", "예제\n"]
    ends = ["1\u00a01\n1\n", "1 \u22121\n", "1 1\n\u3000", "6 4\n0 0 1 \u20131\n" * 500]
    texts = [start + end for start in starts for end in ends]
    held = [text for text in texts if text.encode(encoding, "replace").decode(encoding) == text]
    assert [decode(text.encode(encoding)) for text in held] == held != []


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "sparse"
    with path.open("wb") as stream:
        stream.truncate(text.MAX_BYTES + 1)
    with pytest.raises(InputError, match="longer than the limit of 1,073,741,824 bytes"):
        read_bytes(path)


def test_a_pipe_is_read_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 12)
    monkeypatch.setattr(text, "_CHUNK", 4)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"0123456789ab")))
    assert read_bytes(None) == b"0123456789ab"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"0123456789abc")))
    with pytest.raises(InputError, match="standard input: the text is longer"):
        read_bytes(None)


def test_a_long_document_is_not_all_titles():
    notes = []
    document = b"word\n" * (MAX_TITLES + 1) + b"1\n"
    assert document[skip_titles(document, notes.append) :].split() == [b"word", b"1"]
    assert len(notes) == MAX_TITLES
