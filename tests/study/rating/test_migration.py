"""What becomes of the raters and the sample of a study in the first format."""

import sqlite3
from contextlib import closing

from scribblescope.study.rating import raters, sampling
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.store import schema
from scribblescope.study.store.database import Study
from tests.study import making as make

# Émilie changes stroke 1 to unsure under another spelling. She corrects stroke 2 in the open and
# then rates it. AB rates stroke 3, which émilie settles.
FIRST_FORMAT = f"""
{schema.MIGRATIONS[0]}
PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 1;
INSERT INTO children (code, folded_code) VALUES ('C', 'c');
INSERT INTO visits (child_id) VALUES (1);
INSERT INTO drawings (visit_id, kind) VALUES (1, 'imported');
INSERT INTO events VALUES (1, 1, 'a', 'stroke', ''), (2, 1, 'b', 'stroke', ''),
    (3, 1, 'c', 'stroke', '');
INSERT INTO strokes (id, drawing_id, number, label_id, class_id)
VALUES (1, 1, 1, 2, 5), (2, 1, 2, 5, 7), (3, 1, 3, 7, 9);
INSERT INTO sampled (drawing_id, stroke_id) VALUES (1, 1), (1, 2), (1, 3);
INSERT INTO authors VALUES (1, 'model', 'm'), (2, 'rater', 'Émilie'), (3, 'rater', 'émilie'),
    (4, 'rater', 'AB'), (5, 'settled', 'émilie');
INSERT INTO labels (stroke_id, author_id, class_id, unsure, blind) VALUES (1, 1, 4, 0, 0),
    (1, 2, 5, 0, 1), (1, 3, NULL, 1, 1), (2, 2, 6, 0, 0), (2, 3, 7, 0, 1), (3, 4, 8, 0, 1),
    (3, 5, 9, 0, 0);
"""


def test_only_a_review_that_began_unticked_is_known_to_be_complete(released_study):
    rows = released_study.rows(
        "SELECT DISTINCT blind, items_checked FROM scores"
        " WHERE status = 'reviewed' AND figure_class = 'B' ORDER BY blind"
    )
    assert [tuple(row.values()) for row in rows] == [(0, None), (1, 51)]


def test_spellings_are_joined_and_only_blind_answers_stay_blind(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.study")) as old:
        old.executescript(FIRST_FORMAT)
    with Study(tmp_path / "old.study") as study:
        assert raters.list_raters(study) == [raters.Rater("AB", 1, 0), raters.Rater("Émilie", 3, 0)]
        assert study.value("SELECT count(*) FROM labels") == 7
        assert study.value("SELECT group_concat(class_id) FROM strokes NOT INDEXED") == "4,7,9"
        cases = {case.key: list(case.blind) for case in list_cases(study, "scribbles")}
        assert cases == {1: ["Émilie"], 3: ["AB"]}
        for name, still in [("Émilie", [True, False, False]), ("AB", [True, True, False])]:
            assert [e.open for e in sampling.list_sample(study, "scribbles", name)] == still
        assert "A sample of 3 strokes" in make.methods(study)
