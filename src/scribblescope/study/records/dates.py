"""Ages, and dates as people type them."""

import re
from contextlib import suppress
from datetime import date
from typing import Literal

Order = Literal["dmy", "mdy", "ymd"]

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_TIME = re.compile(r"[t\s]+\d{1,2}:\d\d.*$")
_PARTS = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d]+)")


def age_months(birth_date: str | None, day: str | None) -> int | None:
    """Count the whole months between two ISO dates; None if one is missing or they are reversed."""
    if not birth_date or not day or day < birth_date:
        return None
    born, then = date.fromisoformat(birth_date), date.fromisoformat(day)
    return 12 * (then.year - born.year) + then.month - born.month - (then.day < born.day)


def read_date(typed: str) -> dict[Order, date]:
    """Give every date that the text can mean, by the order of its parts.

    03/04/2021 has two meanings, 2021-04-03 and 3 April 2021 have one, and other text has none.
    """
    typed = _TIME.sub("", typed.strip().lower())
    if re.fullmatch(r"\d{8}", typed):
        typed = f"{typed[:4]}-{typed[4:6]}-{typed[6:]}"
    parts = [number or word for number, word in _PARTS.findall(typed)]
    meanings: dict[Order, date] = {}
    order: Order
    for order in ("dmy", "mdy", "ymd"):
        with suppress(ValueError):
            meanings[order] = _build(**dict(zip(order, parts, strict=True)))
    return meanings


def _build(d: str, m: str, y: str) -> date:
    if len(y) not in (2, 4) or len(d) > 2 or (m.isdigit() and len(m) > 2):
        raise ValueError
    named = [number for number, name in enumerate(_MONTHS, 1) if name.startswith(m)]
    month = named[0] if named and len(m) >= 3 else int(m)
    year = int(y)
    if len(y) == 2:
        year += 2000
        if year > date.today().year:  # no child was born in the last century
            raise ValueError
    return date(year, month, int(d))
