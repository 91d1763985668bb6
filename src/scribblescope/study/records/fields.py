"""What people type into the studio's forms and their rosters: its checks, and its dates."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from scribblescope.core.wording import catalogue, spell_labelled, spell_number, text

MAX_TEXT = 200

Order = Literal["dmy", "mdy", "ymd"]

_MONTHS = (  # in English, Spanish, Portuguese and French
    "january enero janeiro janvier",
    "february febrero fevereiro février fevrier",
    "march marzo março marco mars",
    "april abril avril",
    "may mayo maio mai",
    "june junio junho juin",
    "july julio julho juillet",
    "august agosto août aout",
    "september septiembre setiembre setembro septembre",
    "october octubre outubro octobre",
    "november noviembre novembro novembre",
    "december diciembre dezembro décembre decembre",
)
_TIME = re.compile(r"[t\s]+\d{1,2}:\d\d.*$")
_PARTS = re.compile(r"(\d+)(?:st|nd|rd|th|er\b|º)?|\bdel?\b|\bof\b|([^\W\d]+)")


def one_line(typed: str) -> str:
    """Make one line of any text, with no control characters."""
    kept = (" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in typed)
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def short_line(typed: str) -> str:
    """Make one line of any text, cut to the length that a study holds."""
    return one_line(typed)[:MAX_TEXT]


def _check_line(typed: str) -> str:
    if len(typed) > MAX_TEXT:
        raise ValueError(text("error.too_long", limit=MAX_TEXT))
    if not (line := one_line(typed)):
        raise ValueError(text("error.required"))
    return line


def _not_future(day: date) -> date:
    # A day's grace allows for a tablet whose clock is in another time zone.
    if not date(1900, 1, 1) <= day <= date.today() + timedelta(days=1):
        raise ValueError(text("error.future_date"))
    return day


Line = Annotated[str, AfterValidator(_check_line)]
Day = Annotated[date, AfterValidator(_not_future)]


class Form(BaseModel):
    """A set of fields, in which an empty box means that the value is not known."""

    model_config = ConfigDict(allow_inf_nan=False, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, typed: Any) -> Any:
        if not isinstance(typed, dict):
            return typed
        return {k: v for k, v in typed.items() if not (isinstance(v, str) and not v.strip())}

    def columns(self) -> dict[str, Any]:
        """Give the fields as the study file holds them."""
        return self.model_dump(mode="json")


def explain(error: ValidationError | Any) -> str:
    """Say which field was refused and why, in the catalogue's words and without what was typed."""
    first = error.errors()[0]
    kind, limits = first["type"], first.get("ctx", {})
    if kind == "value_error":  # from a check of our own
        cause = str(limits["error"])
    else:
        # Pydantic's kinds begin with what was expected: int_parsing, date_from_datetime_parsing.
        keys = (kind, kind.partition("_")[0], "other")
        key = next(key for key in keys if key in catalogue()["invalid"])
        numbers = {
            name: spell_number(n, "g") for name, n in limits.items() if isinstance(n, int | float)
        }
        cause = text(f"invalid.{key}", **numbers)
    labels = catalogue()["field"]
    names = [labels[part] for part in first["loc"] if part in labels]
    return spell_labelled(names[-1], cause) if names else cause[:1].upper() + cause[1:]


def read_date(typed: str) -> dict[Order, date]:
    """Give every date that the text can mean, by the order of its parts.

    03/04/2021 has two meanings, 2021-04-03 and 3 April 2021 have one, and other text has none.
    """
    typed = _TIME.sub("", one_line(typed).lower())
    if re.fullmatch(r"\d{8}", typed):
        typed = f"{typed[:4]}-{typed[4:6]}-{typed[6:]}"
    parts = [number or word for number, word in _PARTS.findall(typed) if number or word]
    if len(parts) > 3 and not parts[0].isdigit():  # the day of the week, such as segunda-feira
        parts = parts[2 if parts[1] == "feira" else 1 :]
    meanings: dict[Order, date] = {}
    order: Order
    for order in ("dmy", "mdy", "ymd"):
        with suppress(ValueError):
            meanings[order] = _build(**dict(zip(order, parts, strict=True)))
    return meanings


def _build(d: str, m: str, y: str) -> date:
    if len(y) not in (2, 4) or len(d) > 2 or (m.isdigit() and len(m) > 2):
        raise ValueError
    named = [number for number, names in enumerate(_MONTHS, 1) if f" {m}" in f" {names}"]
    month = named[0] if len(named) == 1 and len(m) >= 3 else int(m)
    year = int(y)
    if len(y) == 2:
        year += 2000
        if year > date.today().year:  # no child was born in the last century
            raise ValueError
    return date(year, month, int(d))
