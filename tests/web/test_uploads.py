from itertools import islice

from scribblescope.core.errors import InputError
from scribblescope.pages.reading import read_page_bytes
from scribblescope.study.records import picture_import
from tests.ink.making import zipped
from tests.study import making as make


def sources(study):
    return [row["source_name"] for row in study.rows("SELECT * FROM drawings ORDER BY id")]


def test_a_zip_of_photos_adds_the_good_ones_and_names_the_others(client, study):
    first, second = (make.as_file(make.person_page(seed), "AVIF", speed=10) for seed in (1, 2))
    files = {"10.avif": first, "9.avif": second, "copy.avif": first, "notes.txt": "Room 4"}
    answer = client.post("/api/pictures?name=class.zip", content=zipped(files)).json()
    assert sources(study) == ["class.zip/9.avif", "class.zip/10.avif"]
    assert answer["attention"]
    assert answer["message"].startswith("2 drawings added. one drawing was already in the study")
    assert "not added: class.zip/notes.txt: unknown format" in answer["message"]


def test_a_zip_with_nothing_to_add_is_refused(client):
    answer = client.post("/api/pictures?name=class.zip", content=zipped({"a.txt": "Room 4"}))
    assert answer.is_client_error
    assert "class.zip/a.txt: unknown format" in answer.json()["error"]


def test_a_zip_of_ink_goes_to_the_child(client, study):
    files = {f"{n}.csv": f"x,y\n0,0\n50,{n}\n100,0\n" for n in (1, 2)}
    url = f"/api/children/{make.add_child(study)}/ink?name=ink.zip"
    assert client.post(url, content=zipped(files)).json()["message"].startswith("2 drawings added")
    assert sources(study) == ["ink.zip/1.csv", "ink.zip/2.csv"]


def test_a_picture_counts_as_paper_only_if_paper_shows_or_she_says_so(client, study):
    def upload(page, said=""):
        url = f"/api/pictures?name=page.png&on_paper={said}"
        return client.post(url, content=make.as_file(page)).json()["message"]

    assert "No paper shows" in upload(make.person_page(1))
    assert "No paper shows" not in upload(make.as_photo(make.person_page(2)))
    assert "No paper shows" not in upload(make.person_page(3), "true")
    assert [row["on_paper"] for row in study.rows("SELECT * FROM drawings")] == [0, 1, 1]


def test_the_pages_before_a_damaged_one_stay_and_the_rest_can_follow(client, study, monkeypatch):
    def read_two(data, name):
        yield from islice(read_page_bytes(data, name), 2)
        raise InputError("page 3 is damaged", name)

    pdf = make.class_pdf(4)
    with monkeypatch.context() as patch:
        patch.setattr(picture_import, "read_page_bytes", read_two)
        answer = client.post("/api/pictures?name=class.pdf&on_paper=true", content=pdf).json()
    assert answer["attention"]
    said = "2 drawings added. Nothing from page 3 on was added (page 3 is damaged)."
    assert answer["message"] == said
    client.post("/api/pictures?name=class.pdf", content=pdf)
    assert [row["source_part"] for row in study.rows("SELECT * FROM drawings")] == [*"1234"]
