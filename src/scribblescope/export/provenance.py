"""What an export says about how it was made: versions, settings and a paragraph to cite."""

from datetime import UTC, datetime

from scribblescope.core.wording import text
from scribblescope.figures.totals import COVERAGE
from scribblescope.ink.dots import CANVAS_SHARE
from scribblescope.ink.movement.motion import CUTOFF_HZ, RATE_HZ
from scribblescope.pages import download
from scribblescope.scribbles.results import UNSURE_BELOW
from scribblescope.study import models
from scribblescope.study.models import SOFTWARE, TASKS, Task
from scribblescope.study.rating.agreement import Comparison, compare_raters
from scribblescope.study.rating.cases import list_cases, list_disputes
from scribblescope.study.rating.sampling import count_population, list_sample
from scribblescope.study.store import schema
from scribblescope.study.store.database import Record, Study

_LATEST = {  # each case's latest answer by a model
    "scribbles": "label_details WHERE id IN (SELECT max(id) FROM label_details"
    " WHERE author_kind = 'model' GROUP BY stroke_id)",
    "figures": "score_details WHERE id IN (SELECT model_score_id FROM drawing_details)",
}
_SETTINGS = {
    "unsure_below": UNSURE_BELOW,
    "dot_share_of_page": CANVAS_SHARE,
    "score_range_coverage": COVERAGE,
    "movement_rate_hz": RATE_HZ,
    "movement_cutoff_hz": CUTOFF_HZ,
    "figures_backbone": f"{download.REPOSITORY}@{download.REVISION}",
}


def describe_export(study: Study, identifying: bool) -> Record:
    """Give the facts by name; `methods` is the paragraph."""
    about: Record = {
        "scribblescope_version": SOFTWARE,
        "study_format": len(schema.MIGRATIONS),
        "exported_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "identifying": int(identifying),
    }
    sentences = [text("methods.software", version=SOFTWARE)]
    for task in TASKS:
        used = study.rows(f"SELECT DISTINCT author, software FROM {_LATEST[task]} ORDER BY 1, 2")
        names = ", ".join(text("methods.run_by", **row) for row in used)
        about[f"{task}_model"] = models.pinned_version(study, task)
        about[f"{task}_answers_by"] = names or None
        if used:
            sentences.append(text(f"methods.{task}", models=names, **_SETTINGS))
        if {row["author"] for row in used} & set(models.learned_from(study, task)):
            sentences.append(text("methods.tuned"))
        sentences += _describe_rating(study, task)
    sentences.append(text("methods.counting"))
    return about | _SETTINGS | {"methods": " ".join(sentences)}


def as_text(about: Record) -> str:
    facts = (f"{name}: {value}" for name, value in about.items() if value is not None)
    return "\n".join([about["methods"], "", *(f for f in facts if not f.startswith("methods")), ""])


def _describe_rating(study: Study, task: Task) -> list[str]:
    cases = list_cases(study, task)
    rated = [case for case in cases if case.blind]
    if not rated:
        return []
    counts = {
        "count": len({name for case in rated for name in case.blind}),
        "rated": len(rated),
        "sampled": len(list_sample(study, task)),
        "population": count_population(study, task),
        "cases": text(f"cases.{task}"),
    }
    pairs = [pair for pair in compare_raters(cases, task) if pair.overall.estimate]
    return [
        text("methods.rated", **counts),
        *(_describe_pair(pair, task) for pair in pairs),
        text(
            "methods.settled",
            settled=sum(bool(case.settled) for case in cases),
            open=len(list_disputes(cases)),
        ),
    ]


def _describe_pair(pair: Comparison, task: Task) -> str:
    assert pair.overall.estimate
    value, low, high = pair.overall.estimate
    interval = "" if low is None else text("methods.interval", low=low, high=high)
    return text(
        "methods.pair",
        statistic=text(f"statistic.{task}"),
        first=pair.first,
        second=pair.second or text("validate.the_model"),
        value=value,
        interval=interval,
        cases=pair.overall.cases,
    )
