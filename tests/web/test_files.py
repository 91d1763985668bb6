"""Backups, erasure and sharing, as the studio's pages ask for them."""

import io
import re
import zipfile
from datetime import date

from scribblescope.study.backups import keep_dated_backup
from scribblescope.study.store import copies
from tests.study import making as make
from tests.study.fixtures import codes

ROSTER = b"code,name\nA1,Amara\nB2,Bo\n"


def test_a_roster_names_a_deleted_child_and_leaves_them_out_unless_asked(client, study):
    client.post("/api/roster?save=true", content=ROSTER)
    client.delete("/api/children/1")
    preview = client.post("/api/roster", content=ROSTER.lower()).json()["preview"]
    assert "a1 was deleted from this study" in preview
    assert "0 new" in preview
    client.post("/api/roster?save=true", content=ROSTER)
    assert codes(study) == ["B2"]
    client.post("/api/roster?save=true&revive=true", content=ROSTER)
    assert codes(study) == ["A1", "B2"]


def test_a_copy_that_erasing_could_not_reach_is_named(client, study):
    (broken := copies.name_before_restore(study.path)).write_bytes(b"not a study")
    go = client.delete(f"/api/children/{make.add_child(study)}").json()["go"]
    assert broken.name in client.get(go).text


def test_an_automatic_backup_is_listed_and_restored(client, study):
    make.add_child(study, "EARLY")
    keep_dated_backup(study)
    make.add_child(study, "LATE")
    assert f"POST /api/restore/{date.today()}" in client.get("/export").text
    assert client.post("/api/restore/2020-01-01").status_code == 404
    go = client.post(f"/api/restore/{date.today()}").json()["go"]
    assert "The backup was restored" in client.get(go).text
    assert codes(study) == ["EARLY"]


def test_the_pictures_that_were_shown_and_ticked_are_those_that_go_out(client, study):
    def exported():
        sent = client.post("/api/export", json={"parts": ["tables", "drawings"]}).content
        with zipfile.ZipFile(io.BytesIO(sent)) as archive:
            return [archive.read(name) for name in archive.namelist() if name.endswith(".png")]

    child = make.add_child(study)
    pages = [make.score_by_model(study, make.photograph(study, child))["id"] for _ in range(2)]
    assert "0 of 2 pictures" in client.get("/export").text
    first, _ = re.findall(r'src="/export/pictures/([^"]+)', client.get("/export/pictures").text)
    client.put("/api/export/pictures", json={"shown": pages, "ticked": [first]})
    assert "1 of 2 pictures" in client.get("/export").text
    assert exported() == [client.get(f"/export/pictures/{first}").content]
    assert client.get(f"/export/pictures/{pages[0]}/{'0' * 64}").status_code == 404
    client.put("/api/export/pictures", json={"shown": pages, "ticked": []})
    assert exported() == []
