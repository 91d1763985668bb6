import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scribblescope import InputError
from scribblescope.tables.numbers import choose_decimal_mark, parse_numbers


def mark(separator, *columns):
    return choose_decimal_mark([(cells, range(2, 2 + len(cells))) for cells in columns], separator)


def parse(cells, decimal="."):
    return parse_numbers(cells, range(2, 2 + len(cells)), "x", decimal).tolist()


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1\N{NARROW NO-BREAK SPACE}234,5", ",", 1234.5),
        ("1\N{RIGHT SINGLE QUOTATION MARK}234.5", ".", 1234.5),
        ("\N{MINUS SIGN}2,5", ",", -2.5),
        ("1,5E-03", ",", 0.0015),
        ("'12", ".", 12),
        (",5", ",", 0.5),
        ("\N{FULLWIDTH DIGIT ONE}\N{FULLWIDTH FULL STOP}\N{FULLWIDTH DIGIT FIVE}", ".", 1.5),
    ],
)
def test_spellings(cell, decimal, value):
    assert parse(["7", cell], decimal) == [7, value]


@pytest.mark.parametrize(
    "cell", ["NaN", "inf", "-Infinity", "1e999", "1_000", "#DIV/0!", "12 mm", "1.2.3", "-", "5²"]
)
def test_a_non_number_is_refused_with_its_line(cell):
    with pytest.raises(InputError, match=r"line 3: x is .* not a number"):
        parse(["1", cell])


def test_empty_cells_are_missing_not_zero():
    assert np.isnan(parse(["1", "", "NA"])).tolist() == [False, True, True]


def test_mixed_decimal_marks_are_refused():
    with pytest.raises(InputError, match="other numbers use ',' decimals"):
        parse(["1,5", "2.5"], ",")


@pytest.mark.parametrize(
    ("separator", "columns", "expected"),
    [
        (";", [["1,234", "2,5"]], ","),
        (";", [["1,234"], ["0.5"]], "."),
        (";", [["12,345", "13,500"], ["16", "33"]], ","),
        (",", [["1.234", "987"]], "."),
        ("\t", [["1", "2"]], None),
    ],
)
def test_the_decimal_mark(separator, columns, expected):
    assert mark(separator, *columns) == expected


@pytest.mark.parametrize(
    ("separator", "columns"),
    [
        (";", [["987", "1.234"]]),
        ("\t", [["987", "1,234"]]),
        ("\t", [["987", "1.234"]]),
        (",", [["1,100", "1,234"], ["1", "0"]]),
    ],
)
def test_what_could_be_thousands_is_asked_about(separator, columns):
    with pytest.raises(InputError, match="decimal mark or a thousands mark"):
        mark(separator, *columns)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(".,")
)
def test_any_float_comes_back(values, decimal):
    assert parse([repr(value).replace(".", decimal) for value in values], decimal) == values
