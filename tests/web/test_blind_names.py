"""A name that is printed under a destroyed mark is not wiped, so it must reach no blind rater."""

import re

import pytest

from scribblescope.study.rating import sampling
from scribblescope.study.records.children import get_child
from scribblescope.study.records.picture_import import add_pictures
from scribblescope.study.records.visits import Visit
from tests.study import making as make


def add_sheet(study, code, *, torn, free):
    child = make.add_child(study, code)
    sheet = make.marked_sheet(get_child(study, child)["mark"])
    if torn:
        sheet.paste("white", (0, 0, 150, 150))
    data = make.as_file(make.person_page(child, sheet))
    return add_pictures(study, data, "a.png", Visit(), child_id=child, free=free).ids[0]


def start(client, task):
    return client.post(f"/api/validate/{task}/start", json={"rater": "AB"}).json()["go"]


@pytest.mark.parametrize("task", ["figures", "stages"])
def test_a_page_with_no_mark_waits_until_someone_has_looked_for_a_name(client, study, task):
    add_sheet(study, "P1", torn=False, free=task == "stages")
    torn = add_sheet(study, "P2", torn=True, free=task == "stages")
    sampling.draw_sample(study, task, 2)
    place = {entry.subject.key: entry.id for entry in sampling.list_sample(study, task)}[torn]
    urls = [f"/validate/{task}/blind/{place}{end}?rater=AB" for end in ("", "/picture")]
    assert [client.get(url, follow_redirects=False).status_code for url in urls] == [307, 404]
    assert f"/blind/{3 - place}?" in start(client, task)
    assert "No corner mark was found on 1 picture" in client.get(f"/validate/{task}/sample").text

    gallery = client.get(f"/export/pictures?sample={task}").text
    first = re.search(r'name="ticked" value="([^"]+)"', gallery)[1]
    client.put("/api/export/pictures", json={"shown": [torn], "ticked": [first]})
    assert [client.get(url, follow_redirects=False).status_code for url in urls] == [200, 200]


def test_plain_paper_is_rated_at_once_unless_sheets_were_printed(client, study):
    add_sheet(study, "P1", torn=True, free=False)
    sampling.draw_sample(study, "figures", 1)
    assert "/blind/1" in start(client, "figures")
    client.get("/sheets")
    assert "/sample" in start(client, "figures")
