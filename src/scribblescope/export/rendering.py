"""Templates to HTML, for reports and the studio alike. All that they are given is escaped."""

from datetime import date

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from scribblescope.core.wording import catalogue, spell_age, text
from scribblescope.figures import goodenough
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.results import TODDLER_NOTE
from scribblescope.study import norms
from scribblescope.study.models import SOFTWARE
from scribblescope.study.records.scores import spell_reasons, standing


def spell_day(day: str | date | None) -> str:
    """Name the month, so that no reader can take it for the day."""
    if day is None:
        return text("common.undated")
    day = date.fromisoformat(str(day))
    month = text("common.months").split()[day.month - 1]
    return text("common.day", day=day.day, month=month, year=day.year)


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
        "percent": "{:.0%}".format,
    }
    environment.globals |= {
        "t": text,
        "when": lambda child_id, day: spell_day(day),  # an export without names counts days
        "today": date.today,
        "standing": standing,
        "CLASSES": CLASSES,
        "TODDLER_NOTE": TODDLER_NOTE,
        "goodenough": goodenough,
        "norms": norms,
        "SOFTWARE": SOFTWARE,
        "catalogue": catalogue,
    }
    return environment
