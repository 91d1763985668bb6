"""The reports that are handed over: what each reader is told, and what they never are."""

import html
import re
from contextlib import closing
from datetime import date

import pypdfium2
import pytest

from scribblescope.export.writing import PARTS, export_study
from scribblescope.study.records.rounds import note_circumstance, set_attendance
from scribblescope.study.reporting import anonymous
from scribblescope.study.reporting.classes import report_class
from scribblescope.study.reporting.notes import MAX_NOTE
from scribblescope.study.store.database import Study
from tests.study import making as make
from tests.study.school_year import MAY, NOVEMBER, USUAL, draw, enrol, sit, two_tests

SCHOOL = {"school_name": "Hill School", "school_contact": "Ms Lee"}


def articles(client, url):
    """The words of each printed page."""
    answer = client.get(url)
    assert answer.status_code == 200
    found = re.findall(r"<article.*?</article>", answer.text, re.S)
    return [" ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split()) for page in found]


def write(client, reader, note, **whose):
    body = {"round_id": 2, "reader": reader, "note": note, **whose}
    return client.put("/api/report-notes", json=body)


@pytest.fixture
def fallen(client, study):
    child = two_tests(study)
    sit(study, [child], MAY, [30])
    sit(study, [child], NOVEMBER, [7])
    assert client.put("/api/school", json=SCHOOL).is_success
    return child


@pytest.mark.parametrize("reader", ["family", "file"])
def test_a_handout_shows_the_brightened_figure_and_not_the_whole_photo(client, fallen, reader):
    page = client.get(f"/reports/{reader}?round=2&child={fallen}").text
    assert set(re.findall(r'<img src="/drawings/\d+/(\w+)"', page)) == {"picture"}


def test_each_reader_gets_their_own_report_and_note(client, fallen):
    for reader in ("family", "file", "head"):
        assert write(client, reader, f"To the {reader}.").is_success
    private = {"child_id": fallen, "note_date": "2024-11-20", "note": "Parents separating"}
    assert client.post("/api/follow-up/notes", json=private).is_success
    pages = {
        reader: articles(client, f"/reports/{reader}?round=2&child={fallen}")[0]
        for reader in ("family", "file", "head")
    }
    for reader, page in pages.items():
        for words in ("Hill School", "November 2024", "12 Nov 2024", "Goodenough", "checked"):
            assert words in page, reader
        assert re.findall(r"To the (\w+)", page) == [reader]
        assert not re.search("separating|1926 norms", page)
    assert "Pupil0" in pages["family"]
    assert not re.search(r"point|lower|\bfall|\blow\b|%|May|\b(7|30)\b", pages["family"])
    for words in ("from 30 to 7", "This fall", "up to 9 points", "0.68", "-4.9", "draw again"):
        assert words in pages["file"]
    assert not re.search("Pupil|Surname|2B-", pages["head"])
    assert "Parents separating" in client.get("/follow-up").text


def test_a_report_is_printed_in_another_language_than_the_screens(client, fallen):
    url = f"/reports/file?round=2&child={fallen}&language=fr"
    [page] = articles(client, url)
    assert ("0,68" in page, "This fall" in page) == (True, False)
    assert "Save the note" in client.get(url).text


def test_a_childs_own_note_replaces_the_classes_and_a_long_one_is_refused(client, fallen):
    write(client, "family", "For all.", group_name="2B")
    write(client, "family", "For one.", child_id=fallen)
    assert write(client, "family", "x" * (MAX_NOTE + 1)).status_code == 422
    url = "/reports/family?round=2"
    assert [re.search(r"For \w+", page)[0] for page in articles(client, url)] == [
        *("For one", *["For all"] * 20)
    ]
    write(client, "family", "", child_id=fallen)
    assert "For all" in articles(client, url)[0]


def test_the_1926_age_is_printed_only_once_it_is_turned_on(client, fallen):
    urls = (f"/reports/file?round=2&child={fallen}", f"/children/{fallen}/report")
    assert not any("1926 norms" in articles(client, url)[0] for url in urls)
    client.put("/api/school", json={"age_equivalents": "true"})
    assert all("usual at about 4 y 9 m" in articles(client, url)[0] for url in urls)
    assert "1926 norms" not in articles(client, "/reports/family?round=2")[0]


def test_a_short_review_is_said_to_be_one_and_gives_no_alarm(client, study):
    child = two_tests(study)
    draw(study, child, MAY, 30)
    draw(study, child, NOVEMBER, 7, checked=1)
    for url in (f"/reports/file?round=2&child={child}", f"/children/{child}/report"):
        [page] = articles(client, url)
        assert re.search(r"A person checked \d of the 51", page)
        assert not re.search("This fall|very low|, 0 scored lower", page)
    for url in ("/reports", "/follow-up"):
        page = client.get(url).text
        assert "Check all 51 items" in page
        assert not re.search("real fall|very low", page)


def test_follow_up_notes_reach_no_export_and_go_with_the_child(client, study, tmp_path):
    [child] = enrol(study, 1)
    for day in (MAY, NOVEMBER):
        drawing = make.review(study, make.photograph(study, child, day=day))
    note_circumstance(study, drawing["id"], "Surname was rushed")
    client.put("/api/school", json=SCHOOL)
    note = {"child_id": child, "note_date": str(MAY), "note": "Zq 1"}
    client.post("/api/follow-up/notes", json=note)
    write(client, "file", "Zq 2", child_id=child)
    for identifying, secrets in ((True, rb"Zq \d"), (False, rb"Zq \d|Hill School|Surname")):
        folder = tmp_path / str(identifying)
        export_study(study, folder, PARTS, identifying=identifying)
        files = [path for path in folder.rglob("*.*") if path.suffix in (".csv", ".html", ".txt")]
        assert [path.name for path in files if re.search(secrets, path.read_bytes())] == []
    assert all(note in study.path.read_bytes() for note in (b"Zq 1", b"Zq 2"))
    assert client.delete(f"/api/children/{child}").is_success
    assert not any(note in study.path.read_bytes() for note in (b"Zq 1", b"Zq 2"))


def test_the_head_teacher_sees_no_group_of_under_five(client, study):
    for group, born, size in (
        ("A", "2018-01-01", 6),
        ("B", "2017-01-01", 5),
        ("C", "2014-01-01", 2),
    ):
        drawings = sit(study, enrol(study, size, group, born), MAY, USUAL[:size])
    overview = anonymous.sum_up(report_class(study, 1))
    assert {years: row.children for years, row in overview.ages.items()} == {(6, 6): 6, (7, 10): 7}
    assert {name: row.median for name, row in overview.groups.items()} == {"A": 17.5, "B": 17}
    [page] = articles(client, "/reports/head?round=1&group=C")
    assert "No figures are given" in page
    note_circumstance(study, drawings[0]["id"], "Rushed")
    assert anonymous.sum_up(report_class(study, 1)).whole.children == 12


def test_children_with_no_result_get_no_page_and_the_list_says_why(client, study):
    done, twice, unreviewed, withdrawn = children = enrol(study, 4)
    sit(study, [done, twice, twice, withdrawn], MAY, USUAL[:4])
    make.photograph(study, unreviewed, day=MAY)
    set_attendance(study, 1, withdrawn, "opted_out")
    reasons = [(child["id"], why) for child, why in report_class(study, 1).left_out]
    assert reasons == list(zip(children[1:], ("choose", "unreviewed", "opted_out"), strict=True))
    assert len(articles(client, "/reports/family?round=1")) == 1
    assert "none chosen" in articles(client, "/groups")[0]


def test_a_class_of_over_a_hundred_is_listed_whole_with_no_empty_columns(client, study):
    sit(study, enrol(study, 104), MAY, [3] * 104)
    assert len(articles(client, "/reports/file?round=1")) == 104
    for url in ("/reports", "/groups"):
        [page] = articles(client, url)
        assert (page.count("Surname"), "Strokes" in page) == (104, False)
        assert all(words in page for words in ("May 2024", "10 May 2024", "Goodenough"))


@pytest.mark.parametrize("url", ["/reports", "/groups"])
def test_a_long_list_is_shown_by_pages_and_printed_whole(client, study, monkeypatch, url):
    for module in ("handouts", "reports"):
        monkeypatch.setattr(f"scribblescope.web.routes.{module}.REPORT_ROWS", 3)
    children = [make.add_child(study, f"P{number}") for number in range(5)]
    for child in children[:4]:
        make.review(study, make.scored_elsewhere(study, child))
    set_attendance(study, 1, children[4], "absent")

    def listed(query):
        return re.findall(r"\bP\d\b", articles(client, url + query)[0])

    assert (listed(""), listed("?page=2")) == (["P0", "P1", "P2"], ["P3", "P4"])
    [printed] = re.findall(r'href="([^"]*)#print"', client.get(f"{url}?page=2").text)
    assert listed(printed) == ["P0", "P1", "P2", "P3", "P4"]


def test_a_long_follow_up_list_goes_on_over_pages(client, study):
    for number in range(32):
        note = {"child_id": make.add_child(study, f"P{number}"), "note_date": "2024-06-15"}
        client.post("/api/follow-up/notes", json=note | {"note": "Seen"})
    pages = [client.get(f"/follow-up?page={number}").text for number in (1, 2)]
    assert [page.count('class="card followed"') for page in pages] == [30, 2]
    assert "Page 1 of 2" in pages[0]


def test_the_guide_has_its_cautions_and_a_letter_with_an_opt_out(client):
    [guide] = articles(client, "/guide")
    assert all(words in guide for words in ("feelings", "safeguarding", "for psychologists"))
    client.put("/api/school", json=SCHOOL)
    [letter] = articles(client, "/letter")
    assert all(words in letter for words in ("Hill School", "Ms Lee", "I do not want my child"))


def test_the_fullest_reports_take_one_page_a_child_on_a4_and_letter(server, open_page):
    with Study(server.path) as study:
        study.run("PRAGMA synchronous = OFF")
        child = two_tests(study)
        study.update("children", child, name="María de los Ángeles Fernández-Montenegro " * 2)
        for day, score in ((date(2023, 11, 1), 50), (MAY, 51), (NOVEMBER, 40)):
            make.review(study, make.photograph(study, child, day=day), score)
    server.http.put("/api/school", json={"school_name": "School " * 12, "age_equivalents": True})
    page = open_page(f"{server.url}/letter")
    for reader in ("family", "file"):
        write(server.http, reader, ("Some words. " * 50)[:MAX_NOTE], child_id=child)
        page.goto(f"{server.url}/reports/{reader}?round=2&group=2B&language=fr")
        page.evaluate("[...document.querySelectorAll('article')].slice(2).map(a => a.remove())")
        for paper in ("A4", "Letter"):
            with closing(pypdfium2.PdfDocument(page.pdf(format=paper))) as pdf:
                words = [sheet.get_textpage().get_text_bounded() for sheet in pdf]
            assert ["Some words" in sheet for sheet in words] == [True, False], (reader, paper)
            assert "Save the note" not in words[0]
