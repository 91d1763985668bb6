"""A list of children: the preview in which its user says what each column is, and its import."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Query, Request
from pydantic import TypeAdapter

from scribblescope.core.errors import InputError
from scribblescope.study.records.fields import Form, Line, Order
from scribblescope.study.records.own_columns import drop_own_column
from scribblescope.study.roster.cells import AmbiguousDatesError
from scribblescope.study.roster.codes import NamesakesError
from scribblescope.study.roster.headings import Role
from scribblescope.study.roster.reading import Roster, RosterOptions
from scribblescope.study.roster.saving import ConflictError, Step, import_roster, plan_roster
from scribblescope.study.store.database import Study
from scribblescope.web.rendering import render
from scribblescope.web.state import CurrentStudy, FileBody, Json

router = APIRouter()

_ROLES = TypeAdapter(dict[str, Role])


class RosterChoices(Form):
    """The preview's fields. Each column's is named "role:" and its heading."""

    order: Order | None = None
    encoding: Line | None = None
    headed: bool | None = None
    fill_groups: bool | None = None
    ages: Literal["today", "test"] | None = None
    moved: bool | None = None
    correct: bool = False
    revive: bool = False
    save: bool = False

    @property
    def for_plan(self) -> dict[str, bool | None]:
        return {"correct": self.correct, "moved": self.moved, "revive": self.revive}

    def to_options(self, request: Request) -> RosterOptions:
        chosen = {k[5:]: v for k, v in request.query_params.items() if k.startswith("role:")}
        return RosterOptions(
            columns=_ROLES.validate_python(chosen),
            encoding=self.encoding,
            order=self.order,
            headed=self.headed,
            fill_groups=self.fill_groups,
            ages_on=date.today() if self.ages == "today" else None,
        )


class ColumnName(Form):
    name: str


@dataclass(frozen=True)
class Preview:
    """`plan` is None while a fault or a question stands in the way."""

    html: str
    plan: list[Step] | None


@router.post("/api/roster")
def upload_roster(
    request: Request, study: CurrentStudy, data: FileBody, form: Annotated[RosterChoices, Query()]
) -> Json:
    options = form.to_options(request)
    roster = Roster(data, options)
    # A school's list gives ages in years, as of now. A lab gives the months at the test.
    if form.ages is None and "age_months" not in roster.roles.values():
        roster.options = replace(options, ages_on=date.today())
    if form.save:
        import_roster(study, roster, **form.for_plan)
        return {"go": "/"}
    preview = preview_roster(study, roster, form)
    return {"preview": preview.html, "ready": preview.plan is not None}


@router.delete("/api/columns")
def drop_column(study: CurrentStudy, column: ColumnName) -> Json:
    drop_own_column(study, column.name)
    return {}


def preview_roster(study: Study, roster: Roster, form: RosterChoices) -> Preview:
    """Show how a list was read, with each choice that it leaves open."""
    shown: dict[str, Any] = dict.fromkeys(("plan", "doubt", "namesakes", "conflict", "fault"))
    try:
        shown["plan"] = plan_roster(study, roster, **form.for_plan)
    except AmbiguousDatesError as error:
        shown["doubt"] = error
    except NamesakesError as error:
        shown["namesakes"] = error
    except ConflictError as error:
        shown["conflict"] = error
    except InputError as error:
        shown["fault"] = error
    if form.order:  # the question stays, so that a wrong answer can be changed
        shown["doubt"] = roster.find_doubtful_date()
    html = render(
        "parts/roster_preview.html", roster=roster, form=form, roles=get_args(Role), **shown
    )
    return Preview(html, shown["plan"])
