"""What fine-tuning needs, and what is said of its trial."""

import pytest

from scribblescope.core.errors import InputError
from scribblescope.evaluation.validation import tuning
from scribblescope.evaluation.validation.accuracy import measure_accuracy
from scribblescope.evaluation.validation.tuning import fine_tune, judge_trial
from scribblescope.study import models
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.records import labels
from tests.study import making as make


def test_it_counts_cases_and_not_answers_and_says_how_many_there_are(study):
    for number in range(6):
        page = make.record(study, make.add_child(study, f"C{number}"), make.DOT, make.DOT)
        for stroke in make.stroke_ids(study, page):
            for rater in ("AB", "CD"):
                labels.add_blind_rating(study, stroke, rater, make.DOT if number else None)
    with pytest.raises(InputError, match=r"20 different strokes .* So far: 10, by 5 children"):
        fine_tune(study, "scribbles")


@pytest.mark.parametrize(
    ("task", "before", "after", "baseline", "verdict"),
    [
        ("scribbles", 0.8, (0.7, 0.5, 0.9), 0.3, "worse"),
        ("scribbles", 0.2, (0.3, 0.1, 0.5), 0.3, "no_use"),
        ("scribbles", 0.8, (0.9, 0.7, 1.0), 0.3, "unclear"),
        ("scribbles", 0.6, (0.9, 0.7, 1.0), 0.3, "better"),
        ("figures", 2.0, (2.5, 1.0, 4.0), 5.0, "worse"),
        ("figures", 6.0, (5.5, 5.1, 5.9), 5.0, "no_use"),
        ("figures", 2.0, (1.0, None, None), 5.0, "unclear"),
        ("figures", 2.0, (1.0, 0.5, 1.5), 5.0, "better"),
    ],
)
def test_a_trial_is_judged_in_the_tasks_own_direction(task, before, after, baseline, verdict):
    estimate = dict(zip(("value", "low", "high"), after, strict=True))
    trial = {
        "before": {"estimate": {"value": before}},
        "after": {"estimate": estimate, "baseline": baseline},
    }
    assert judge_trial(trial, task) == verdict


@pytest.mark.usefixtures("backbone")
def test_tuning_totals_on_some_children_helps_with_the_others(study, monkeypatch):
    monkeypatch.setattr(tuning, "FEWEST_CASES", 6)
    for number in range(6):
        page = make.photograph(study, make.add_child(study, f"C{number}"))
        make.review(study, page, 31 + number % 2, mode="blind")  # far above what is drawn
    make.work(study)
    model_id = fine_tune(study, "figures")
    pinned, tuned = models.list_models(study, "figures")
    trial = tuned["trial"]
    assert (len(trial["learned_from"]), trial["after"]["children"]) == (4, 2)
    assert trial["after"]["estimate"]["value"] < 4 < trial["before"]["estimate"]["value"]
    assert (pinned["trial"], models.count_pending(study, "figures")) == (None, 0)
    models.adopt_model(study, model_id)
    make.work(study)
    found = measure_accuracy(list_cases(study, "figures"), "figures")
    assert (found.overall.cases, found.unfair) == (2, 4)
    assert found.overall.estimate.value == trial["after"]["estimate"]["value"]
