"""Free drawings go through the same blind rating as strokes and figures."""

import pytest
from pydantic import ValidationError

from scribblescope.core.errors import InputError
from scribblescope.evaluation.validation.findings import Findings
from scribblescope.study.rating import raters, sampling
from scribblescope.study.rating.disputes import list_disputes
from scribblescope.study.rating.reviews import withdraw_review
from scribblescope.study.records.drawings import get_drawing
from tests.study import making as make


@pytest.fixture
def drawings(study):
    children = [make.add_child(study, code) for code in "ABCDE"]
    made = [make.draw_freely(study, child, 1, "dots") for child in children]
    sampling.draw_sample(study, "stages", 5)
    return made


def test_agreement_and_accuracy_are_of_the_stage_and_of_each_kind(study, drawings):
    for drawing, first, second in zip(drawings, (1, 1, 2, 2, 1), (1, 1, 2, 1, None), strict=True):
        make.rate_stage(study, drawing, first, "dots", mode="blind")
        make.rate_stage(study, drawing, second, *["dots"] * (second == 1), rater="CD", mode="blind")
    pair = Findings(study, "stages").agreement[0]
    assert (pair.unsure, pair.overall.cases, pair.overall.same) == (1, 4, 0.75)
    assert pair.overall.estimate.value == pytest.approx(0.5)
    assert (pair.parts["dots"].same, pair.parts["shape"].present) == (0.75, 2)
    assert [case.key for case in list_disputes(study, "stages", "AB").unsettled] == [3, 4, 5]

    make.rate_stage(study, drawings[3], 1, rater="EF", mode="settle")
    found = Findings(study, "stages").accuracy
    right = [part.estimate.value for part in (found.overall, *found.parts.values())]
    assert right[:4] == [0.8, 1, 0, 0.8]  # all, scribble, shape, dots
    assert "kappa of the stage between AB and CD was 0.50" in make.methods(study)
    with pytest.raises(InputError, match="settled"):
        make.rate_stage(study, drawings[3], 2, mode="blind")


def test_the_answer_that_counts(study, drawings):
    drawing = drawings[0]
    assert make.rate_stage(study, drawing, 2, mode="blind")["stage"] == 2
    assert make.rate_stage(study, drawing, None, mode="blind")["stage"] == 1
    corrected = make.rate_stage(study, drawing, 3, rater="CD")
    with pytest.raises(InputError):
        make.rate_stage(study, drawing, 4, rater="EF", replaces=None)
    with pytest.raises(InputError, match="blind"):
        make.rate_stage(study, drawing, 3, rater="cd", mode="blind")
    withdraw_review(study, drawing["id"], corrected["stage_review_id"], "stages")
    assert get_drawing(study, drawing["id"])["stage"] == 1


@pytest.mark.parametrize("answer", [(5,), (1, "stars"), (0, "dots")])
def test_an_impossible_answer_is_refused(study, answer):
    with pytest.raises(ValidationError):
        make.rate_stage(study, make.draw_freely(study, None), *answer)


def test_merging_and_removing_raters_reach_their_stages(study, drawings):
    make.rate_stage(study, drawings[0], 2, rater="AB")
    make.rate_stage(study, drawings[0], 3, rater="A.B.", mode="blind")
    raters.merge_raters(study, "A.B.", "AB")
    assert raters.list_raters(study) == [raters.Rater("AB", 0, 1)]
    assert Findings(study, "stages").cases == []
    raters.remove_rater(study, "AB")
    assert get_drawing(study, drawings[0]["id"])["stage"] == 1
