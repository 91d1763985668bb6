"""A test's page, the home page's next step, and what a counsellor decides there."""

import re
from datetime import date

import pytest
from markupsafe import escape

from scribblescope.study.progress import follow_round
from scribblescope.study.records.children import list_children
from scribblescope.study.records.drawings import get_drawing, refile_drawing
from scribblescope.study.records.groups import a_year_on
from scribblescope.study.records.rounds import list_enrolled, list_rounds
from tests.study import making as make

MAY = date(2024, 5, 14)


def start(client, name="May", day=MAY, groups=("1A",)):
    return client.post("/api/rounds", json={"name": name, "date": str(day), "groups": groups})


def next_step(client):
    return re.search(r'class="card next".*?<h2>(.*?)</h2>', client.get("/").text, re.S)[1]


def states(study, round_id=1):
    return [pupil.state for pupil in follow_round(study, round_id).pupils]


def attend(client, child, attendance, round_id=1):
    url = f"/api/rounds/{round_id}/children/{child}/attendance"
    assert client.put(url, json={"attendance": attendance}).is_success


def test_the_home_page_names_each_next_step_in_turn(client, study):
    assert next_step(client) == "Bring in your class list"
    ana, ben = (make.add_child(study, code, group_name="1A") for code in ("A", "B"))
    assert next_step(client) == "Start a test"
    start(client)
    assert next_step(client).startswith("Let the children draw")
    make.photograph(study, ana, day=MAY)
    again = make.photograph(study, None, day=MAY)
    assert next_step(client) == "Say whose 1 drawing is"
    assert 'href="/rounds/1#whose"' in client.get("/rounds/0").text
    client.put("/api/drawings/2/child", json={"code": "A"})
    assert next_step(client) == "Choose which drawing counts for 1 child"
    client.put("/api/drawings/2/counts")
    assert next_step(client) == "Review 1 drawing"
    assert 'href="/drawings/2/review"' in client.get("/").text
    make.review(study, again)
    assert next_step(client) == "1 child has no drawing"
    attend(client, ben, "absent")
    assert next_step(client) == "Print the reports"
    for url in ("/", "/rounds/1", "/rounds/1/pictures"):
        shown = re.sub(r"<script.*?</script>|<[^>]+>", " ", client.get(url).text, flags=re.S)
        assert re.findall(r"(?i)\b(?:visits?|ink|rating|raters?|validate|strokes?)\b", shown) == []
    study.run("UPDATE drawings SET created_at = '2024-05-15T08:00:00Z'")
    assert next_step(client) == "Start the next test when it is due"


def test_a_blank_sheet_is_no_drawing_and_a_late_one_outweighs_an_absence(client, study):
    child = make.add_child(study, group_name="1A")
    start(client)
    for owner in (child, None):
        make.score_by_model(study, make.photograph(study, owner, day=MAY), 0, "blank")
    assert (states(study), follow_round(study, 1).step) == (["missing"], "missing")
    attend(client, child, "absent")
    assert (states(study), follow_round(study, 1).step) == (["absent"], "reports")
    make.scored_elsewhere(study, child, day=date(2024, 5, 21))
    assert states(study) == ["unreviewed"]


def test_an_opt_out_excludes_every_drawing_and_holds_for_the_next_test(client, study):
    child, other = (
        make.add_child(study, code, name=code, group_name="1A") for code in ("Al", "Bo")
    )
    start(client)
    make.scored_elsewhere(study, child, day=MAY)
    attend(client, child, "opted_out")
    make.scored_elsewhere(study, child, day=MAY)
    refile_drawing(study, make.scored_elsewhere(study, child, day=MAY)["id"], child_id=other)
    assert [get_drawing(study, n)["excluded"] for n in (1, 2, 3)] == ["opted out"] * 2 + [None]
    start(client, "November", date(2024, 11, 12))
    assert states(study, 2) == ["opted_out", "missing"]
    assert re.findall("<p>(Al|Bo)</p>", client.get("/sheets?round=2").text) == ["Bo", "Bo"]
    attend(client, child, "")
    assert states(study) == ["choose", "unreviewed"]


def test_moving_up_a_year_changes_no_test_that_has_begun(client, study):
    groups = ["1A", "2A", "6A"]
    for group in groups:
        make.add_child(study, group, group_name=group)
    start(client, groups=groups)
    page = make.scored_elsewhere(study, 1, day=MAY)
    start(client, "Next year", date(2025, 5, 13), ["1A"])
    client.post("/api/groups/move", json={"old": groups, "new": ["2A", "3A", " "]})
    assert [child["group_name"] for child in list_children(study)] == ["2A", "3A", None]
    assert [child["group_name"] for child in list_enrolled(study, 1)] == groups
    assert [child["group_name"] for child in list_enrolled(study, 2)] == ["2A"]
    assert get_drawing(study, page["id"])["group_name"] == "1A"
    refile_drawing(study, page["id"], round_id=None, date=date(2024, 2, 14))
    assert get_drawing(study, page["id"])["group_name"] == "1A"


@pytest.mark.parametrize(
    ("group", "expected"),
    [("Year 9", "Year 10"), ("1º B", "2º B"), ("07-2", "08-2"), ("Class of 2031", "Class of 2031")],
)
def test_next_years_name_is_suggested(group, expected):
    assert a_year_on(group) == expected


def test_many_pictures_get_a_date_and_paper_at_once_or_none_does(client, study):
    late = make.add_child(study, birth_date="2020-01-01")
    for child in (None, late, None):
        make.scored_elsewhere(study, child, day=None, on_paper=False)
    assert next_step(client) == "Say when 3 drawings were made"

    def change(day):
        client.put("/api/pictures", json={"drawings": [1, 2], "date": day, "on_paper": True})
        return [
            (d["round_name"], d["on_paper"]) for d in (get_drawing(study, n) for n in (1, 2, 3))
        ]

    assert change("2019-05-14") == [(None, 0)] * 3
    assert change("2023-05-14") == [("May 2023", 1), ("May 2023", 1), (None, 0)]
    assert change("2024-05-14") == [("May 2024", 1), ("May 2024", 1), (None, 0)]
    assert len(list_rounds(study)) == 1


def test_a_test_with_drawings_keeps_its_name_to_itself_and_is_not_deleted(client, study):
    name = '<b>"May"'
    child = make.add_child(study, name=name, group_name=name)
    start(client, name, groups=[name])
    make.photograph(study, child, day=MAY)
    client.put("/api/drawings/1/circumstance", json={"circumstance": name})
    for url in ("/", "/rounds/1", "/rounds/1/pictures"):
        assert name not in (html := client.get(url).text)
        assert escape(name) in html
    assert "already a test called" in start(client, name.upper()).json()["error"]
    assert "holds drawings" in client.delete("/api/rounds/1").json()["error"]
    assert "has a drawing" in client.delete("/api/rounds/1/children/1").json()["error"]
    client.delete("/api/drawings/1")
    assert client.delete("/api/rounds/1").is_success
    assert client.get("/rounds/1").status_code == 404
