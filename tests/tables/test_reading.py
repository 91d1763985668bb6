import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scribblescope import InputError
from scribblescope.tables import reading as tables
from scribblescope.tables.reading import column_key, find_header, read_tables, split_lines


def rows(text):
    (table,) = read_tables(text.encode())
    return list(table.rows)


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,2\n",
        "a;b\r\n1;2",
        "a\tb\r1\t2\r",
        "a|b\n1|2\n",
        "a  b\n 1   2\n",
        '"a"\t"b"\n"1"\t"2"\n',
        "\ufeff a , b \n\n,\n1, 2\n\n",
        "sep=;\na;b\n1;2\n",
    ],
)
def test_separators_and_line_ends(text):
    assert [cells for _, cells in rows(text)] == [["a", "b"], ["1", "2"]]


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("x,y,tool\n1,2,pen; red\n3,4,pen; red\n", ","),
        ("Spring\ncode,notes\nA,tall; shy\nB,a|b; c; d\nC,\n", ","),
        ("Pupils, spring\nname;age\nAda, B.;4\nBo, C.;5\n", ";"),
        ("Pen, 2020\n1,5;2\n3,5;4\n", ";"),
    ],
)
def test_marks_within_text_are_no_separator(text, separator):
    assert tables.read_tables(text.encode())[0].separator == separator


def test_a_decimal_comma_is_no_separator():
    assert rows("Wave 1, spring\nx;y\n1,5;2,5\n3,5;4,5\n")[-1] == (4, ["3,5", "4,5"])


def test_line_numbers_are_those_that_an_editor_shows():
    assert [line for line, _ in rows('a,b\n\n"two\nlines",1\nc,2\n')] == [1, 3, 5]


def test_an_open_quote_is_refused_and_swallows_no_rows():
    with pytest.raises(InputError, match="line 2: a quoted cell is damaged"):
        rows('a,b\n"1,2\n3,4\n')


def test_the_header_is_found_below_a_title():
    (table,) = read_tables(b"Class 2b\n\nCode,Birth date\nA1,2020-01-31\n")
    header, rest = find_header(table, lambda cells: "birthdate" in map(column_key, cells))
    assert header == (3, ["Code", "Birth date"])
    assert list(rest) == [(4, ["A1", "2020-01-31"])]


def test_with_no_header_no_row_is_lost():
    (table,) = read_tables(b"1,2\n" * 150)
    header, rest = find_header(table, lambda cells: False)
    assert (header, len(list(rest))) == (None, 150)


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="over 16,384 cells"):
        rows("1," * 20_000)
    monkeypatch.setattr(tables, "MAX_LINE_CHARACTERS", 50)
    with pytest.raises(InputError, match="over 50 characters"):
        list(split_lines(["1,2\n", *["3" * 20] * 3]))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("a\r\n", max_size=5)))
def test_lines_do_not_depend_on_where_chunks_end(chunks):
    assert [*filter(None, split_lines(chunks))] == "".join(chunks).splitlines(keepends=True)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(*[st.text('aé1,;\t"\n ', max_size=6).map("<{}>".format)] * 3), min_size=1),
    st.sampled_from(",;\t"),
)
def test_quoted_cells_come_back(written, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(written)
    assert [tuple(cells) for _, cells in rows(text.getvalue())] == written
