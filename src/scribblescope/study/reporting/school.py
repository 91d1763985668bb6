"""What a school says about itself, for the pages that it prints."""

from scribblescope.study.records.fields import Form, Line
from scribblescope.study.store.database import Study


class School(Form):
    """`school_contact` is whom families should ask. `age_equivalents` prints the 1926 ages."""

    school_name: Line | None = None
    school_contact: Line | None = None
    age_equivalents: bool = False


def get_school(study: Study) -> School:
    """Give the school's settings, each at its default until it is set."""
    return School.model_validate({name: study.setting(name) for name in School.model_fields})


def save_school(study: Study, school: School) -> None:
    """Replace all of the school's settings."""
    with study.transaction():
        for name, value in school.columns().items():
            study.set_setting(name, str(value or ""))
