"""Dates, ages and numbers as lists hold them. Each is read with the rest of its column in view."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Literal

from scribblescope.core.alphabet import plain_letters
from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.records.fields import Order, read_date

NA = "NA"

_MISSING = {"", NA, "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "."}
_MISSING |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!"}
_UNKNOWN = re.compile(r"\W*(na|n/?d|none|unknown|desconocid[oa]|desconhecid[oa]|inconnue?)?\W*")
_FLOAT = re.compile(r"-?[0-9]{1,14}(?:(?P<tail>\.0|(?:\.[0-9]+)?[eE][-+]0[0-9])|\.[0-9]+)?")
_ISO = re.compile(r"\d{4}-\d\d-(\d\d)")
_NUMBER = r"(\d{1,4}(?:[.,]\d+)?)"
_YEARS, _MONTHS = "(?:years?|yrs?|y|anos?|ans?|a)", "(?:months?|mths?|mos?|meses|mes|mois|m)"
_SPELT_AGE = re.compile(
    rf"(?:{_NUMBER} ?{_YEARS}\.?(?: old)?)?[ ,]*(?:(?:and|y|e|et) )?(?:{_NUMBER} ?{_MONTHS}\.?)?"
)
_CLINICAL_AGE = re.compile(r"(\d\d?)[;:+](0?\d|1[01])(?:[.;:]\d\d?)?")  # years;months.days


class AmbiguousDatesError(InputError):
    """A date can be read in several ways; `meanings` has them, by order."""

    def __init__(self, typed: str, line: int, meanings: dict[Order, date]) -> None:
        super().__init__(text("roster.ambiguous", typed=typed), line=line)
        self.typed = typed
        self.meanings = meanings


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or says so as R, SPSS or a failed formula would."""
    return cell in _MISSING or cell.isspace()


def tidy_number(cell: str) -> str:
    """Write a number as it would be typed: pandas saves round 2 as 2.0, and R 100000 as 1e+05."""
    if found := _FLOAT.fullmatch(unicodedata.normalize("NFKC", cell)):
        return f"{float(found[0]):.15g}" if found["tail"] else found[0]
    return cell


def is_unknown(cell: str) -> bool:
    """Whether a cell that should hold a date or an age holds a dash, or a word for not knowing."""
    return bool(_UNKNOWN.fullmatch(cell.lower()))


def read_dates(lines: Mapping[str, int], order: Order | None = None) -> dict[str, date]:
    """Read all of a file's dates, given with a line of each, in the one order that fits them all.

    Raises:
        AmbiguousDatesError: If several orders fit, and `order` does not choose.
    """
    meanings = {typed: read_date(typed) for typed in lines if not is_unknown(typed)}
    fitting: set[Order] = {order} if order else {"dmy", "mdy", "ymd"}
    # A year in front or a month's name leaves no doubt, whatever the other cells are like.
    bare = {
        typed: own
        for typed, own in meanings.items()
        if len(set(own.values())) != 1 or not re.match(r"\d{4}|.*[^\W\d]{3}", typed)
    }
    for typed, own in bare.items():
        if not own:
            raise InputError(text("roster.bad_date", typed=typed[:40]), line=lines[typed])
        if not (fitting := fitting & own.keys()):
            raise InputError(text("roster.other_order", typed=typed), line=lines[typed])
    for typed, own in bare.items():
        if len(set((open_to := {o: d for o, d in own.items() if o in fitting}).values())) > 1:
            raise AmbiguousDatesError(typed, lines[typed], open_to)
    _check_conversion(meanings.keys() - bare.keys(), bare, lines)
    return {t: own[min(fitting if t in bare else own)] for t, own in meanings.items()}


def guess_age_role(cells: Iterable[str]) -> Literal["age_years", "age_months"] | None:
    """Tell years from months where only one of them could be the ages of drawing children."""
    numbers = [_number(cell) for cell in cells if re.fullmatch(_NUMBER, cell)]
    if not numbers or (min(numbers) < 12 and max(numbers) <= 18):
        return "age_years"
    return "age_months" if min(numbers) >= 12 and max(numbers) > 18 else None


def has_fractions(cells: Iterable[str]) -> bool:
    """Whether a column of years has decimals, so that its 6 means just six, and not six-something.

    Raises:
        InputError: If they look like months after a point, as 5.9, 5.10 and 5.11 do.
    """
    parts = {found[1] for cell in cells if (found := re.fullmatch(r"\d+[.,](\d+)", cell))}
    if parts & {"10", "11"} and parts <= {*map(str, range(12))}:
        raise InputError(text("roster.dotted_age"))
    return bool(parts - {"0"})


def read_age(years: str, months: str, *, exact: bool = False) -> tuple[int, bool] | None:
    """Give an age in whole months from a cell of years, of months or both, and if it is rough.

    Whole years are rough unless `exact`, and give the middle of that year.

    >>> read_age("5;6", ""), read_age("5", "6"), read_age("", "66"), read_age("6 anos", "")
    ((66, False), (66, False), (66, False), (78, True))
    """
    in_years, in_months = (
        None if is_unknown(cell) else _split_age(cell, bare_years=at == 0)
        for at, cell in enumerate((years, months))
    )
    if in_years and in_months and in_months[0] is None and (in_months[1] or 0) < 12:
        in_months = (in_years[0] // 1 if in_years[0] else 0, in_months[1])
    if not (parts := in_months or in_years):
        return None
    whole, rest = parts
    if rest is None and whole is not None and whole.is_integer() and not exact:
        return int(whole) * 12 + 6, True
    # 5.08 years was rounded from 61 months, while 60.9 months is still 60 completed ones.
    return round(12 * (whole or 0)) + int(rest or 0), False


def has_decimal_commas(cells: list[str]) -> bool:
    """Whether a column is of numbers with decimal commas, which are no thousands marks."""
    numeric = all(re.fullmatch(r"-?\d+(,\d+)?", cell) for cell in cells)
    return numeric and any(re.search(r",(\d\d?|\d{4,})$", cell) for cell in cells)


def _split_age(cell: str, *, bare_years: bool) -> tuple[float | None, float | None]:
    plain = plain_letters(cell)
    if re.fullmatch(_NUMBER, plain):
        return (_number(plain), None) if bare_years else (None, _number(plain))
    found = _CLINICAL_AGE.fullmatch(plain) or _SPELT_AGE.fullmatch(plain)
    if not found or not any(found.groups()):
        raise InputError(text("roster.bad_age", typed=cell[:40]))
    years, months = (_number(part) if part else None for part in found.groups())
    return years, months


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def _check_conversion(
    plain: Iterable[str], bare: Mapping[str, Mapping[Order, date]], lines: Mapping[str, int]
) -> None:
    """A spreadsheet set to the other order swaps the dates that it can, and leaves the rest."""
    days = [int(found[1]) for typed in plain if (found := _ISO.match(typed))]
    if len(days) > 2 and max(days) <= 12 and bare and all(len(own) == 1 for own in bare.values()):
        typed = next(iter(bare))
        raise InputError(text("roster.half_converted", typed=typed), line=lines[typed])
