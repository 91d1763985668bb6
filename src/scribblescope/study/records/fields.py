"""The checks on what people type into the studio's forms."""

import unicodedata
from datetime import date, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from scribblescope.core.wording import catalogue, text

MAX_TEXT = 200


def one_line(typed: str) -> str:
    """Make one line of any text, with no control characters."""
    kept = (" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in typed)
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def _short_line(typed: str) -> str:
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


Line = Annotated[str, AfterValidator(_short_line)]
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
    """Say which field was refused and why, without repeating what was typed."""
    first = error.errors()[0]
    names = [part for part in first["loc"] if isinstance(part, str) and part != "body"]
    cause = text("error.required") if first["type"] == "missing" else first["msg"]
    cause = cause.removeprefix("Value error, ")
    return f"{catalogue()['field'].get(names[-1], names[-1])}: {cause}" if names else cause
