"""Templates to HTML, for reports and the studio alike. All that they are given is escaped."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, pass_context
from markupsafe import Markup

from scribblescope.core.alphabet import alphabetical
from scribblescope.core.languages import (
    ENGLISH,
    current_language,
    language_tag,
    list_languages,
    name_language,
    speaking,
)
from scribblescope.core.wording import (
    catalogue,
    say,
    spell_age,
    spell_day,
    spell_list,
    spell_month,
    spell_number,
    spell_percent,
    text,
)
from scribblescope.figures import goodenough
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.results import TODDLER_NOTE
from scribblescope.stages.definitions import KIND_NAMES
from scribblescope.study import norms
from scribblescope.study.models import SOFTWARE
from scribblescope.study.records.scores import name_status, spell_reasons, standing
from scribblescope.study.records.stagings import STAGE_NAMES, list_shown, stage_standing


def in_language(language: str | None, caller: Callable[[], str]) -> Markup:
    """For `{% call in_language("es") %}`: word the block in that language, and mark it so."""
    with speaking(language):
        return Markup('<div lang="{}">{}</div>').format(language_tag(), caller())


def name_test(name: str, day: str | None) -> str:
    """Reword a test that is named for its month, whichever language it was named in."""
    if day is None:
        return name
    own = spell_month(day)
    for language in list_languages():
        with speaking(language):
            if name.casefold() == spell_month(day).casefold():
                return own
    return name


def sort_names(rows: Iterable[Any], field: str | None = None) -> list[Any]:
    """Put names, or rows by their `field`, in the order of the reader's alphabet."""
    return sorted(rows, key=lambda row: alphabetical((row[field] if field else row) or ""))


def _each_time(spell: Callable[..., str]) -> Callable[..., str]:
    """Keep Jinja from working out a filter of a constant once, in the first reader's language."""
    return pass_context(lambda _, *values: spell(*values))


def make_environment(*packages: str) -> Environment:
    """Give the reports' templates, along with those of any other packages."""
    environment = Environment(
        loader=ChoiceLoader([*map(PackageLoader, (*packages, "scribblescope.export"))]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: "" if value is None else value,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "day": spell_day,
        "age": lambda months: "" if months is None else spell_age(months).replace(" ", "\xa0"),
        "reasons": spell_reasons,
        "kinds": lambda names: spell_list([text(f"quantity.kind_{name}") for name in names]),
        "month": spell_month,
        "number": _each_time(spell_number),
        "percent": _each_time(spell_percent),
        "listed": spell_list,
        "alphabetical": sort_names,
    }
    environment.globals |= {
        "t": text,
        "say": say,
        "in_language": in_language,
        "name_test": name_test,
        "language_tag": language_tag,
        "is_translated": lambda: current_language() != ENGLISH,
        "language_names": lambda: {code: name_language(code) for code in list_languages()},
        "when": lambda child_id, day: spell_day(day),  # an export without names counts days
        "today": date.today,
        "standing": standing,
        "name_status": name_status,
        "stage_standing": stage_standing,
        "list_shown": list_shown,
        "STAGE_NAMES": STAGE_NAMES,
        "KIND_NAMES": KIND_NAMES,
        "CLASSES": CLASSES,
        "TODDLER_NOTE": TODDLER_NOTE,
        "goodenough": goodenough,
        "norms": norms,
        "SOFTWARE": SOFTWARE,
        "catalogue": catalogue,
    }
    return environment
