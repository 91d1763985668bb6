"""A free drawing gets a stage, and has no part in any test."""

from datetime import timedelta

import pytest

from scribblescope.core.errors import InputError
from scribblescope.export.summary.choosing import Options
from scribblescope.export.summary.result import Summary
from scribblescope.export.tables import StudyTables
from scribblescope.figures.reasons import Reason
from scribblescope.stages.placement import Placement
from scribblescope.study import models, progress
from scribblescope.study.rating import sampling
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.records import groups, rounds
from scribblescope.study.records.drawings import get_drawing, refile_drawing, set_free
from scribblescope.study.records.pictures import frame_picture
from scribblescope.study.records.scores import list_reviewed, next_waiting, standing
from scribblescope.study.records.stagings import save_model_stage, stage_standing
from scribblescope.study.weights import installed_files
from tests.study import making as make


def table(study, name):
    with StudyTables(study, identifying=False) as tables:
        return list(tables[name].records())


def listed(study, round_id):
    pupils = progress.follow_round(study, round_id).pupils
    return {pupil.child["code"]: pupil.state for pupil in pupils}


def test_a_free_drawing_is_no_attempt_and_puts_no_one_on_a_tests_list(study):
    tested, late, other = (make.add_child(study, code) for code in "ABC")
    round_id = rounds.open_round(study, "June", make.DAY)
    for child in (tested, late):
        rounds.enrol(study, round_id, child)
    free = [make.draw_freely(study, child, 4) for child in (tested, late, other)]
    assert progress.current_round(study)["id"] == free[2]["round_id"] == round_id
    assert next_waiting(study) is None

    assert make.review(study, make.photograph(study, tested))["counts"]
    refile_drawing(study, free[2]["id"], date=make.DAY + timedelta(days=1))
    assert listed(study, round_id) == {"A": "done", "B": "missing"}
    assert [(row["children"], row["drawings"]) for row in rounds.summarise_rounds(study)] == [
        (2, 1)
    ]
    with pytest.raises(InputError, match="free drawing"):
        make.review(study, free[1])

    groups.unenrol(study, round_id, late)
    set_free(study, free[2]["id"], False)
    assert listed(study, round_id) == {"A": "done", "C": "unreviewed"}


def test_free_drawings_alone_make_no_test(study):
    make.draw_freely(study, make.add_child(study))
    assert len(rounds.list_rounds(study)) == 1
    assert (rounds.list_tests(study), progress.current_round(study)) == ([], None)


def test_a_round_of_free_drawings_does_not_lose_an_opt_out(study):
    child, may = make.add_child(study), rounds.open_round(study, "May")
    make.draw_freely(study, child)
    rounds.set_attendance(study, may, child, "opted_out")
    rounds.enrol(study, november := rounds.open_round(study, "November"), child)
    assert listed(study, november) == {"C1": "opted_out"}


def test_each_kinds_answers_lie_unseen_until_it_is_changed_back(study):
    drawing = make.score_by_model(study, make.photograph(study, make.add_child(study)))
    refile_drawing(study, drawing["id"], task="Draw a person")
    sampling.draw_sample(study, "figures", 1)
    make.review(study, drawing, 12, mode="blind")

    set_free(study, drawing["id"], True)
    free = make.rate_stage(study, drawing, 3)
    assert (free["task"], free["stage"], standing(free).score) == ("Free drawing", 3, None)
    assert table(study, "scores") == list_reviewed(study) == list_cases(study, "figures") == []
    assert sampling.list_sample(study, "figures") == sampling.list_sample(study, "stages") == []
    sampling.draw_sample(study, "stages", 1)

    set_free(study, drawing["id"], False)
    test = get_drawing(study, drawing["id"])
    assert (test["task"], test["stage"], standing(test).score) == ("Draw a person", None, 12)
    assert table(study, "stages") == sampling.list_sample(study, "stages") == []
    assert len(sampling.list_sample(study, "figures")) == 1


def test_an_answer_to_a_page_that_has_changed_is_not_kept(study):
    drawing = make.rate_stage(study, make.draw_freely(study, make.add_child(study), 1), 2)
    frame_picture(study, drawing["id"], 90, None)
    queued = get_drawing(study, drawing["id"])
    assert (queued["staging"], queued["model_stage"], queued["stage"]) == ("waiting", None, 2)

    frame_picture(study, drawing["id"], 90, (0, 0, 0.5, 0.5))
    save_model_stage(study, queued, make.model_stage(4))
    assert stage_standing(get_drawing(study, drawing["id"])).flag == "waiting"
    with pytest.raises(InputError, match="changed"):
        make.rate_stage(study, drawing, 2, revision=queued["revision"])


def test_exports_and_summaries_carry_the_stages(study):
    child = make.add_child(study, birth_date="2021-01-01")
    placement = Placement(0.2, 0.3, 0.5, 0.1, 0.1, None, 1, 0, 0.5, 0.5, 0)
    make.draw_freely(study, child, 1, "dots", "circling", placement=placement)
    make.rate_stage(study, make.draw_freely(study, child, 1, "dots"), 2, "lines")
    make.draw_freely(study, child, 4, status="review", reasons=(Reason.BLURRED,))
    make.draw_freely(study, child, None)
    make.review(study, make.photograph(study, child), 9)

    names = ["free", "stage", "model_stage", "stage_flag", "shows_dots", "centre_x", "score"]
    assert [[row[name] for name in names] for row in table(study, "drawings")] == [
        [1, 1, 1, None, 1, 0.3, None],
        [1, 2, 1, None, 0, None, None],
        [1, 4, 4, "review", 0, None, None],
        [1, None, None, "blank", None, None, None],
        [0, None, None, None, None, None, 9],
    ]
    answers = [(r["author"], r["counts"], r["has_dots"]) for r in table(study, "stages")]
    assert answers[1:3] == [("stages-1", 0, 0.9), ("AB", 1, 0)]

    summary = Summary(study, Options())
    [row] = summary["children"].records()
    shares = ["stage_scribble", "stage_shape", "stage_picture", "shows_dots", "stages_reviewed"]
    assert [row[f"{name}_share"] for name in shares] == [0.5, 0.5, 0, 0.5, 0.5]
    assert (row["score"], "stage" in row) == (9, False)
    assert [row["stage"] for row in summary["drawings"].records()] == [1, 2, None, None, None]
    assert "2 free drawings are in no share" in summary.about["methods"]


@pytest.mark.usefixtures("backbone")
def test_a_released_study_takes_the_stage_model_only_when_it_needs_it(released_study):
    study = released_study
    assert not study.value("SELECT 1 FROM drawings WHERE staging NOT NULL")
    assert study.value("SELECT min(tested) FROM enrolments") == 1
    make.work(study)
    assert models.list_models(study, "stages") == []

    drawing = make.photograph(study, 1, free=True)
    make.work(study)
    assert stage_standing(get_drawing(study, drawing["id"])).name == "picture"
    assert table(study, "stages")[0]["author"] == models.pinned_version(study, "stages")

    make.rate_stage(study, drawing, 3)
    newer = installed_files("stages")
    newer["calibration.json"] += b" "
    models.adopt_model(study, models.store_model(study, "stages", newer))
    assert [models.count_pending(study, task) for task in ("stages", "figures")] == [1, 0]
    assert get_drawing(study, drawing["id"])["stage"] == 3
