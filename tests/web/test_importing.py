from scribblescope.study.records.drawings import list_all_drawings
from tests.ink.making import zipped
from tests.study.fixtures import codes
from tests.study.importing.making import ink


def test_a_zip_is_previewed_imported_and_undone(client, studio, study):
    files = {"N1/t1/free.csv": ink(), "<b>.csv": ink(), "children.csv": "child,age\nN1,14\n"}
    url = client.post("/api/dropped").json()["url"]
    client.put(f"{url}/files?name=../lab.zip", content=zipped(files))
    client.put(f"{url}/files?name=lab.zip", content=zipped(files))
    asked = client.post(f"{url}/preview").json()
    assert not asked["ready"]
    assert "years or months" in asked["preview"]
    chosen = {"role:age": "age_months"}
    shown = client.post(f"{url}/preview", params=chosen).json()
    assert shown["ready"]
    assert "&lt;b&gt;.csv</code> nothing says which child" in shown["preview"]
    assert codes(study) == []
    held = studio.dropped.make_room().parent
    assert "1 new drawing" in client.post(f"{url}/import", params=chosen).json()["report"]
    assert [(d["code"], d["age_months"]) for d in list_all_drawings(study)] == [("N1", 14)]
    assert not held.exists()
    assert "N1/t1/free.csv" in client.get("/import").text
    client.request("DELETE", "/api/imports/1", json={}).raise_for_status()
    assert codes(study) == []


def test_a_second_tab_does_not_import_the_first_ones_files(client):
    first = client.post("/api/dropped").json()["url"]
    client.post("/api/dropped")
    assert "no longer holds" in client.post(f"{first}/import").json()["error"]
