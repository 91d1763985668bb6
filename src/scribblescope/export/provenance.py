"""What an export says about how it was made: versions, settings and a paragraph to cite."""

from datetime import UTC, datetime

from scribblescope.core.tasks import RATED_TASKS, RatedTask
from scribblescope.core.wording import text
from scribblescope.evaluation.validation.findings import Findings
from scribblescope.export.disclosure import Disclosure
from scribblescope.figures.totals import COVERAGE
from scribblescope.ink.dots import CANVAS_SHARE
from scribblescope.ink.movement.motion import CUTOFF_HZ, RATE_HZ
from scribblescope.pages import download
from scribblescope.scribbles.results import UNSURE_BELOW
from scribblescope.study import models
from scribblescope.study.importing.history import describe_imports
from scribblescope.study.models import SOFTWARE
from scribblescope.study.rating.agreement import Comparison
from scribblescope.study.rating.cases import count_withdrawn
from scribblescope.study.rating.sampling import count_population, list_draws, list_sample
from scribblescope.study.records.authors import list_answering_models
from scribblescope.study.store import schema
from scribblescope.study.store.database import Study

Facts = dict[str, str | float | None]

_SETTINGS: Facts = {
    "unsure_below": UNSURE_BELOW,
    "dot_share_of_page": CANVAS_SHARE,
    "score_range_coverage": COVERAGE,
    "movement_rate_hz": RATE_HZ,
    "movement_cutoff_hz": CUTOFF_HZ,
    "figures_backbone": f"{download.REPOSITORY}@{download.REVISION}",
}


def describe_export(source: Disclosure) -> Facts:
    """Give the facts by name; `methods` is the paragraph."""
    study = source.study
    about: Facts = {
        "scribblescope_version": SOFTWARE,
        "study_format": len(schema.MIGRATIONS),
        "exported_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "identifying": int(source.identifying),
        "own_columns_held_back": len(source.own.held_back),
    }
    sentences = [text("methods.software", version=SOFTWARE), *describe_imports(study)]
    for task in RATED_TASKS:
        used = list_answering_models(study, task)
        names = ", ".join(text("methods.run_by", **model._asdict()) for model in used)
        about[f"{task}_model"] = models.pinned_version(study, task)
        about[f"{task}_answers_by"] = names or None
        if used:
            sentences.append(text(f"methods.{task}", models=names, **_SETTINGS))
        if {model.author for model in used} & set(models.learned_from(study, task)):
            sentences.append(text("methods.tuned"))
        sentences += _describe_rating(source.findings[task])
    sentences.append(text("methods.counting"))
    return about | _SETTINGS | {"methods": " ".join(sentences)}


def as_text(about: Facts) -> str:
    facts = (f"{name}: {value}" for name, value in about.items() if value is not None)
    return "\n".join(
        [str(about["methods"]), "", *(f for f in facts if not f.startswith("methods")), ""]
    )


def _describe_rating(findings: Findings) -> list[str]:
    study, task, cases = findings.study, findings.task, findings.cases
    withdrawn = count_withdrawn(study, task)
    if not cases and not withdrawn:
        return []
    sentences = _describe_sample(study, task)
    raters = {name for case in cases for name in case.blind}
    if cases:
        twice = sum(len(case.blind) > 1 for case in cases)
        sentences.append(text("methods.rated", count=len(raters), rated=len(cases), twice=twice))
    if withdrawn:
        sentences.append(text("methods.withdrawn", count=withdrawn))
    sentences += [
        _describe_pair(pair, task) for pair in findings.agreement if pair.overall.estimate
    ]
    if contested := sum(case.contested for case in cases):
        unsettled = sum(case.disputed for case in cases)
        counts = {"count": contested, "settled": contested - unsettled, "open": unsettled}
        sentences.append(text("methods.settled", **counts))
    if overruled := sum(bool(case.settled) and not case.contested for case in cases):
        sentences.append(text("methods.overruled", count=overruled))
    return sentences


def _describe_sample(study: Study, task: RatedTask) -> list[str]:
    """Each draw is told with the population of its own day."""
    draws, cases = list_draws(study, task), text(f"cases.{task}")
    sentences: list[str] = []
    for draw in draws:
        key = "drawn_again" if sentences else "drawn" if draw.population else "drawn_unknown"
        sentences.append(text(f"methods.{key}", cases=cases, **vars(draw)))
    if (lost := sum(draw.size for draw in draws) - len(list_sample(study, task))) > 0:
        sentences.append(text("methods.lost", count=lost))
    if draws and (population := count_population(study, task)) != draws[-1].population:
        sentences.append(text("methods.population_now", population=population, cases=cases))
    return sentences


def _describe_pair(pair: Comparison, task: RatedTask) -> str:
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
