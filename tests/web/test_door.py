"""Only the owner gets in, and the secret that proves it goes nowhere else."""

import io
import re
import socket
import sys
import webbrowser
import zipfile

import psutil
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from starlette.requests import HTTPConnection

from scribblescope.web.app import create_app
from scribblescope.web.door import Door
from scribblescope.web.keys import Keys
from tests.study import making as make


@pytest.fixture
def stranger(studio):
    return TestClient(create_app(studio), "http://127.0.0.1:8765")


def test_every_route_refuses_a_stranger(studio, study, stranger):
    make.add_child(study)
    asked = [("GET", "/static/js/page.js"), ("GET", "/nowhere"), ("GET", "/?token=é")]
    for path, methods in stranger.app.openapi()["paths"].items():
        asked += [(method, re.sub(r"\{\w+\}", "1", path)) for method in methods]
    assert len(asked) > 50
    for method, url in asked:
        answer = stranger.request(method, url)
        assert answer.status_code == 403, url
        assert "start scribblescope again" in answer.text
        assert study.uid not in answer.text
    assert study.value("SELECT count(*) FROM children") == 1


def test_another_studys_address_and_cookie_do_not_open_this_one(studio, client, stranger, tmp_path):
    other = Door(Keys(tmp_path / "other.study", studio.keys.folder.parent))
    assert stranger.get(other.address(8765)).status_code == 403
    [name] = client.cookies
    stranger.cookies[name] = studio.keys.secret("owner")
    assert stranger.get("/").status_code == 403


@pytest.mark.parametrize(
    ("asked", "onward"),
    [("/?", "/"), ("/scoring?all=true&", "/scoring?all=true"), ("//a.example/?", "/a.example/")],
)
def test_the_secret_is_traded_for_a_cookie_and_leaves_the_address(studio, stranger, asked, onward):
    secret = studio.keys.secret("owner")
    answer = stranger.get(f"http://127.0.0.1:8765{asked}token={secret}", follow_redirects=False)
    assert answer.headers["Location"] == onward
    assert "HttpOnly" in answer.headers["Set-Cookie"]
    assert secret not in str(answer.headers.items()) + stranger.get("/").raise_for_status().text


def test_a_browsers_cookie_is_no_good_from_any_other_accounts_connection(
    server, open_page, monkeypatch
):
    page = open_page(server.url)
    assert page.goto(server.address).ok
    monkeypatch.setenv("XDG_STATE_HOME", server.env["XDG_STATE_HOME"])
    door, [cookie] = Door(Keys(server.path)), page.context.cookies()

    def is_admitted(client, listening):
        headers = [(b"cookie", "{name}={value}".format(**cookie).encode())]
        scope = {"type": "http", "method": "GET", "path": "/api/", "query_string": b""}
        scope |= {"headers": headers, "client": client, "server": listening}
        return door.admit(HTTPConnection(scope)) is None

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listening = listener.getsockname()
        with socket.create_connection(listening) as own:
            host, port = own.getsockname()
            assert is_admitted((host, port), listening)
            assert not is_admitted((host, port), (host, server.port))  # it leads elsewhere
            monkeypatch.setattr(psutil.Process, "username", lambda process: object())
            assert not is_admitted((host, port), listening)


def test_the_owner_gets_in_where_the_system_does_not_say_who_connects(studio, monkeypatch):
    def fail(*_):
        raise RuntimeError("GetExtendedTcpTable failed")

    monkeypatch.setattr(psutil.Process, "net_connections", fail)
    owner = TestClient(create_app(studio), "http://127.0.0.1:8765", client=("127.0.0.1", 50000))
    assert owner.get(Door(studio.keys).address(8765)).status_code == 200


def test_the_secret_is_in_no_study_backup_or_export(studio, study, client):
    make.record(study, make.add_child(study), make.DOT)
    export = client.post("/api/export", json={"parts": ["tables"], "identifying": True}).content
    with zipfile.ZipFile(io.BytesIO(export)) as archive:
        going_out = [archive.read(name) for name in archive.namelist()]
    going_out += [client.post("/backup").raise_for_status().content]
    going_out += [file.read_bytes() for file in study.path.parent.iterdir() if file.is_file()]
    assert studio.keys.secret("owner").encode() not in b"".join(going_out)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, command lines are private")
def test_the_browser_is_opened_by_a_private_file_and_a_bookmark_outlasts_a_restart(
    serve, open_page, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    server, opened = serve(), []
    monkeypatch.setenv("XDG_STATE_HOME", server.env["XDG_STATE_HOME"])
    monkeypatch.setattr(webbrowser, "open", opened.append)
    Door(keys := Keys(server.path)).open_in_browser(server.port)
    [opener] = (tmp_path / "scribblescope").iterdir()
    assert opened == [opener.as_uri()]
    assert {path.stat().st_mode & 0o077 for path in (opener, keys.folder)} == {0}
    page = open_page(server.url, owner=False)
    expect(page.locator("body")).to_contain_text("only for the person who started it")
    page.goto(opened[0], wait_until="commit")
    page.wait_for_url(f"{server.url}/")
    expect(page.get_by_role("link", name="Import a roster")).to_be_visible()
    assert not opener.exists()
    printed = server.address
    server.kill()
    server.start()
    assert (server.address, page.goto(f"{server.url}/scoring").status) == (printed, 200)
