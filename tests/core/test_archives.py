import io
import stat
import zipfile

import pytest

from scribblescope.core import archives
from scribblescope.core.archives import is_archive, walk_archive
from scribblescope.core.errors import InputError
from tests.ink.making import workbook, zipped


def walk(data):
    found = walk_archive(io.BytesIO(data), "a.zip")
    return [str(item) if isinstance(item, InputError) else (item.name, item.data) for item in found]


def test_files_come_in_a_folders_order_without_the_systems_own():
    link = zipfile.ZipInfo("link.jpg")
    link.external_attr = stat.S_IFLNK << 16
    junk = ["__MACOSX/may/._2.jpg", "may/.DS_Store", "Thumbs.db", "may/", link]
    names = ["may/10.jpg", "may\\2.jpg", "./B.jpg", "../../a.jpg", "/c.jpg", *junk]
    assert [name for name, _ in walk(zipped(dict.fromkeys(names, b"x")))] == [
        f"a.zip/{name}" for name in ("a.jpg", "B.jpg", "c.jpg", "may/2.jpg", "may/10.jpg")
    ]


@pytest.mark.parametrize("name", [b"Zo\xc3\xab.jpg", b"Zo\x89.jpg"], ids=["Mac", "Windows"])
def test_accents_in_names_are_kept(name):
    data = zipped({"n" * len(name): b"x"}).replace(b"n" * len(name), name)
    assert walk(data) == [("a.zip/Zoë.jpg", b"x")]


def test_a_damaged_file_costs_only_itself():
    data = bytearray(zipped({"1": bytes(range(256)), "2": b"whole"}))
    data[90] ^= 1
    first, second = walk(bytes(data))
    assert first.startswith("a.zip/1: the file is damaged")
    assert second == ("a.zip/2", b"whole")


def test_zips_inside_are_opened_to_a_depth_and_workbooks_are_not():
    book = workbook(ink=[["x"]])
    deep = zipped({"1": b"one", "d.zip": zipped({"2": b"two"})})
    assert walk(zipped({"b.zip": zipped({"c.zip": deep}), "ink.xlsx": book})) == [
        ("a.zip/b.zip/c.zip/1", b"one"),
        "a.zip/b.zip/c.zip/d.zip: ZIPs are opened only 3 deep; unpack it first",
        ("a.zip/ink.xlsx", book),
    ]
    assert not is_archive(io.BytesIO(book))


def with_password(data):
    at = data.index(b"PK\1\2") + 8
    return data[:at] + b"\1" + data[at + 1 :]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"1": b"x"})[:-30], "truncated"),
        (zipped({}), "no files"),
        (with_password(zipped({"1": b"x"})), "password"),
        (zipped(dict.fromkeys("1234", b"x")), "more than 3 files"),
        (zipped({"1": bytes(9000)}), "would grow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_zip_is_refused_before_any_of_it_is_unpacked(monkeypatch, data, cause):
    monkeypatch.setattr(archives, "MAX_FILES", 3)
    monkeypatch.setattr(archives, "MAX_GROWTH_BYTES", 5000)
    stream = io.BytesIO(data)
    assert is_archive(stream)
    with pytest.raises(InputError, match=rf"a\.zip: .*{cause}"):
        next(walk_archive(stream, "a.zip"))


def test_zips_inside_share_the_limits(monkeypatch):
    monkeypatch.setattr(archives, "MAX_GROWTH_BYTES", 5000)
    first, second = walk(zipped(dict.fromkeys("bc", zipped({"1": bytes(4000)}))))
    assert first == ("a.zip/b/1", bytes(4000))
    assert "a.zip/c: the ZIP would grow" in second


def test_a_file_past_the_limit_or_its_stated_size_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 1000)
    data = zipped({"1": bytes(70_000)})
    assert "the file is over" in walk(data)[0]
    assert "damaged" in walk(data.replace((70_000).to_bytes(4, "little"), b"\x09\0\0\0"))[0]
