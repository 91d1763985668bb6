import re

from scribblescope.study.records.children import list_children
from scribblescope.study.records.own_columns import list_own_columns
from tests.study import making as make


def test_a_faulty_roster_still_shows_its_choices_and_follows_them(client, study):
    data = "Vardas;Metai;<b>\nŽydrūnė;6;x\n".encode("cp1257")
    first = client.post("/api/roster", content=data).json()
    assert not first["ready"]
    assert "Žydrūnė (Baltic)" in first["preview"]
    assert "<b>" not in first["preview"]
    chosen = {"encoding": "cp1257", "role:Vardas": "name", "role:Metai": "age_years"}
    second = client.post("/api/roster", params=chosen, content=data).json()
    assert second["ready"]
    assert "<td>6 y</td>" in second["preview"]
    client.post("/api/roster", params=chosen | {"save": True}, content=data).raise_for_status()
    assert list_children(study)[0]["name"] == "Žydrūnė"
    assert "&lt;b&gt;: x" in client.get("/children/1").text
    client.request("DELETE", "/api/columns", json={"name": "<b>"})
    assert list_own_columns(study) == []


def test_searching_and_sorting_mind_accents(client, study):
    for code, name in enumerate(("Zoë Roy", "Élodie Roy", "Adam Fox")):
        make.add_child(study, str(code), name=name)

    def names(search):
        page = client.get("/children", params={"search": search}).text
        return re.findall(r'href="/children/\d+">(\w+)', page)

    assert names("") == ["Adam", "Élodie", "Zoë"]
    assert names("roy zoe") == ["Zoë"]


def test_a_corrected_file_is_previewed_again_and_what_was_shown_is_saved(
    serve, open_page, tmp_path
):
    server, file = serve(), tmp_path / "list.csv"
    page = open_page(f"{server.url}/children#import-roster")
    for name in ("Ana Pas", "Ana Paz"):
        file.write_text(f"Nombre\n{name}\n")
        page.get_by_label("Roster file").set_input_files(file)
        page.get_by_role("cell", name=name).wait_for()
    file.write_text("Nombre\nSomeone Else\n")
    with page.expect_navigation():
        page.get_by_role("button", name="Import", exact=True).click()
    assert "Ana Paz" in server.http.get("/children").text
