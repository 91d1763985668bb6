import io
import re
import zipfile
from html import unescape

from scribblescope.export.summary.result import Summary
from scribblescope.study.records.erasure import erase_child
from scribblescope.study.records.own_columns import save_own_values
from tests.study import making as make

TYPED = "<b>$a_{&=é"


def add_children(study):
    for number, site in enumerate(["north", TYPED]):
        child = make.add_child(study, f"C{number}", birth_date=f"202{number}-01-01")
        save_own_values(study, child, {"site": site})
        make.record(study, child, make.VERTICAL, make.SPIRAL, task="free")
    return child


def test_the_page_shows_its_figures_and_follows_the_study(client, study):
    assert "nothing to summarise" in client.get("/results").text
    child = add_children(study)
    page = client.get("/results", params={"by": "site", "min_size": "", "figure": "spiral"}).text
    assert "2 children" in page
    assert TYPED not in page
    addresses = [unescape(found) for found in re.findall('<img src="(/results[^"]+)"', page)]
    assert addresses[0] == "/results/spiral.svg?by=site"
    assert len(addresses) == 4
    pictures = [client.get(address) for address in addresses]
    assert {picture.headers["content-type"] for picture in pictures} == {"image/svg+xml"}
    assert TYPED in unescape(pictures[0].text)
    assert TYPED not in pictures[0].text
    assert "1 child." in client.get("/results", params={"where": ["", f"site={TYPED}"]}).text
    assert "No drawing has" in client.get("/results?where=task=other").text
    assert client.get("/results/other.svg").status_code == 404
    erase_child(study, child)
    assert "1 child." in client.get("/results").text


def test_the_download_holds_what_the_page_was_asked_for(client, study, monkeypatch):
    monkeypatch.setattr(Summary, "figures", ["lines"])
    add_children(study)
    answer = client.post("/results/download?where=site=north")
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        assert "measures/lines.svg" in archive.namelist()
        assert [row[:2] for row in archive.read("children.csv").splitlines()[1:]] == [b"C0"]
