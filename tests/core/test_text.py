import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scribblescope import InputError
from scribblescope.core import text
from scribblescope.core.text import decode_text, stream_text

ROSTER = "code;name\r\nA1;Zoë Müller\r\nA2;Françoise\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(encoding):
    assert decode_text(ROSTER.encode(encoding)) == ROSTER


def test_big_endian_utf16():
    assert decode_text(f"\ufeff{ROSTER}".encode("utf-16-be")) == ROSTER


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text(st.characters(categories=["L", "M", "N", "P", "S", "Zs"]), max_size=12))
def test_utf8_is_never_taken_for_another_encoding(name):
    assert decode_text(f"code,name\nA1,{name}\n".encode()) == f"code,name\nA1,{name}\n"


@pytest.mark.parametrize("data", [b"x,y\n1,\x002\n", bytes(range(256))])
def test_binary_data_is_refused(data):
    with pytest.raises(InputError, match="not text"):
        decode_text(data)


@pytest.mark.parametrize("shift", range(3))
def test_a_character_may_straddle_two_chunks(monkeypatch, shift):
    monkeypatch.setattr(text, "_CHUNK_BYTES", 64)
    whole = "x" * shift + "1,名前\n" * 40
    chunks = list(stream_text(io.BytesIO(whole.encode())))
    assert len(chunks) > 1
    assert "".join(chunks) == whole


def test_a_late_change_of_encoding_is_refused(monkeypatch):
    monkeypatch.setattr(text, "_CHUNK_BYTES", 64)
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode_text(b"1,2\n" * 40 + "Zoë,3\n".encode("cp1252"))
