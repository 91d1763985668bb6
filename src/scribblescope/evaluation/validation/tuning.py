"""Fine-tuning a study's model on its own labels, and trying it on children kept apart.

The model that is stored is the one that was tried: it never learns from the children kept apart,
so its figures stay true of it.
"""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from scribblescope.core.errors import InputError
from scribblescope.core.parallel import count_cores
from scribblescope.core.tasks import Task
from scribblescope.core.wording import text
from scribblescope.evaluation.validation.accuracy import Judged, judge
from scribblescope.ink.dots import split_strokes
from scribblescope.scribbles.classifier import Classifier, classify
from scribblescope.study import models
from scribblescope.study.rating.cases import Answer, Case, list_cases
from scribblescope.study.records.children import list_children
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.scores import list_reviewed, read_figure
from scribblescope.study.records.strokes import counted_ink, list_strokes
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import Trial, TrialResult
from scribblescope.study.weights import TUNED_FILE, Files

FEWEST_CHILDREN = 6
FEWEST_CASES = 20

Tuned = tuple[Files, list[Answer], list[int]]  # its answers to the tests, and each lesson's child
Verdict = Literal["worse", "no_use", "unclear", "better"]


@dataclass(frozen=True)
class Material:
    """The strokes or drawings that have a sure blind answer, however many raters gave one."""

    task: Task
    cases: list[Case]

    @property
    def children(self) -> set[int]:
        return {case.child_id for case in self.cases}

    @property
    def unseen(self) -> set[int]:
        """The children on whom the present model can fairly be tried."""
        return {case.child_id for case in self.cases if case.model}

    @property
    def shortfall(self) -> str | None:
        """Say what fine-tuning still needs, if anything."""
        if len(self.cases) < FEWEST_CASES or len(self.children) < FEWEST_CHILDREN:
            return text(
                "tuning.too_few",
                cases=text(f"cases.{self.task}"),
                fewest=FEWEST_CASES,
                fewest_children=FEWEST_CHILDREN,
                rated=len(self.cases),
                count=len(self.children),
            )
        return None if self.unseen else text("tuning.no_witness")


def gather_material(study: Study, task: Task) -> Material:
    return Material(task, [case for case in list_cases(study, task) if case.reference])


def fine_tune(study: Study, task: Task) -> int:
    """Store a fine-tuned model with its trial, without using it, and give its id."""
    tests = choose_tests(study, task)
    apart = {case.child_id for case in tests}
    tune = _tune_strokes if task == "scribbles" else _tune_figures
    files, answers, lessons = tune(study, tests, apart)
    before: list[Judged] = [(c, c.reference, c.model) for c in tests if c.reference and c.model]
    after = [(case, truth, own) for (case, truth, _), own in zip(before, answers, strict=True)]
    trial: Trial = {
        "learned_from": sorted(set(lessons)),
        "lessons": len(lessons),
        "against": models.pinned_version(study, task),
        "before": _describe(before, task),
        "after": _describe(after, task),
    }
    return models.store_model(study, task, files, trial)


def choose_tests(study: Study, task: Task) -> list[Case]:
    """Give the blind sample's cases from a third of its children, always the same where possible.

    Corrections made in the open would not do: they are mostly the present model's mistakes.
    """
    if models.count_pending(study, task):
        raise InputError(text("tuning.wait"))
    material = gather_material(study, task)
    if material.shortfall:
        raise InputError(material.shortfall)
    by_lot = sorted(material.unseen, key=lambda n: sha256(f"{study.uid}{n}".encode()).digest())
    apart = by_lot[: len(material.children) // 3]
    return [case for case in material.cases if case.model and case.child_id in apart]


def judge_trial(trial: Trial, task: Task) -> Verdict:
    """Say how a stored trial came out.

    `no_use` is no better than always giving the usual answer, and `better` needs the whole of the
    new model's interval to beat the old model's figure.
    """
    sign = 1 if task == "scribbles" else -1  # a share right, or an error in points
    old, new = trial["before"]["estimate"]["value"], trial["after"]["estimate"]
    if sign * new["value"] < sign * old:
        return "worse"
    if sign * new["value"] <= sign * trial["after"]["baseline"]:
        return "no_use"
    limits = (new["low"], new["high"])
    clear = all(limit is not None and sign * limit > sign * old for limit in limits)
    return "better" if clear else "unclear"


def _describe(judged: list[Judged], task: Task) -> TrialResult:
    result = judge(judged, task)
    value, low, high = result.estimate
    return {
        "cases": result.cases,
        "children": result.children,
        "estimate": {"value": value, "low": low, "high": high},
        "baseline": result.baseline or 0,
    }


def _tune_strokes(study: Study, tests: list[Case], apart: set[int]) -> Tuned:
    import torch

    from scribblescope.evaluation.comparison.choosing import make_method
    from scribblescope.evaluation.datasets.stroke_data import from_study

    torch.set_num_threads(max(1, count_cores() // 2))  # the studio stays in use meanwhile
    ids: dict[str | None, int] = {child["code"]: child["id"] for child in list_children(study)}
    lessons = [e for e in from_study(study.path) if e.child in ids and ids[e.child] not in apart]
    children = [ids[example.child] for example in lessons]
    method = make_method("scribbles", "default")
    method.fit([e.sample for e in lessons], [e.label for e in lessons], children)
    model: Classifier = method.classifier()
    answers = []
    for case in tests:
        page = get_drawing(study, case.subject.drawing_id)
        strokes = [stroke for stroke in list_strokes(study, page["id"]) if not stroke["left_out"]]
        at = [stroke["stroke_id"] for stroke in strokes].index(case.key)
        single = split_strokes(counted_ink(page, strokes))[at]
        answers.append(Answer((classify(single, model=model)[0].class_id,)))
    return model.to_files(), answers, children


def _tune_figures(study: Study, tests: list[Case], apart: set[int]) -> Tuned:
    """The network stays as it is. What is learned is how its items and total map to a score."""
    from scribblescope.evaluation.comparison.choosing import make_method
    from scribblescope.figures.methods.age_classes import YEARS, year_of_score
    from scribblescope.figures.methods.base import FigureSample
    from scribblescope.figures.methods.trained import FigureModel
    from scribblescope.learning.model_files import save_model

    base = models.figure_model(study).base
    samples, years, children = [], [], []
    for drawing in list_reviewed(study):
        year = year_of_score(drawing["reviewed_score"] or 0)
        if drawing["child_id"] and drawing["child_id"] not in apart and year in YEARS:
            samples.append(FigureSample.from_score(read_figure(study, base, drawing)))
            years.append(year)
            children.append(drawing["child_id"])
    if len(set(years)) < 2:
        raise InputError(text("tuning.too_alike"))
    method = make_method("figures", "default").fit(samples, years, children)
    readings = (read_figure(study, base, get_drawing(study, case.key)) for case in tests)
    tuned = map(FigureModel(method, 1).rescore, readings)
    answers = [Answer((), r.score or 0, (r.score_low or 0, r.score_high or 0)) for r in tuned]
    with TemporaryDirectory() as scratch:
        save_model(file := Path(scratch) / TUNED_FILE, "figures", method, {})
        own = {TUNED_FILE: file.read_bytes()}
    pinned = models.list_models(study, "figures")[0]
    return models.stored_files(study, pinned["id"]) | own, answers, children
