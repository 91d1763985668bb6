import re
import signal
import socket
import sys

import httpx
import pytest
from typer.testing import CliRunner

from scribblescope.cli.app import app
from scribblescope.study.store.database import Study
from scribblescope.web import server as server_module
from scribblescope.web.keys import Keys
from scribblescope.web.server import run_studio
from tests.web.driving import Server


@pytest.fixture(autouse=True)
def _own_keys(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("keys")))


def stop(*_):
    signal.raise_signal(signal.SIGINT)


def test_one_studio_a_study_with_devices_over_https_and_a_clean_stop(tmp_path, command):
    server = Server(tmp_path / "new folder" / "a.study", "--lan-address", "127.0.0.1")
    try:
        second = command("serve", server.path, "--no-browser", timeout=120, env=server.env)
        assert second.returncode == 0
        assert f"already open in another window, at {server.address}" in second.stderr
        other_account = command("serve", server.path, "--no-browser", timeout=120)
        assert other_account.returncode == 1
        assert "another account" in other_account.stderr
        assert "token" not in other_account.stderr
        taken = command("serve", tmp_path / "b.study", "--port", server.port, timeout=120)
        assert taken.returncode == 1
        assert "Choose another port" in taken.stderr
        link = server.join_link()
        with httpx.Client(
            verify=False, trust_env=False, follow_redirects=True, timeout=60
        ) as phone:
            assert "This is device 1" in phone.get(link).text
            assert phone.get(re.sub("/join.*", "/groups", link)).status_code == 404
        if sys.platform != "win32":
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(120) == 0
    finally:
        assert "Traceback" not in server.kill()


def test_without_lan_it_listens_on_loopback_alone(tmp_path, monkeypatch):
    bound, usual = [], socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda at: bound.append(at[0]) or usual(at))
    with Study(tmp_path / "a.study", create=True) as study:
        run_studio(study, Keys(study.path), port=0, ready=stop)
    assert bound == ["127.0.0.1"]


def test_a_study_comes_back_to_its_own_port(tmp_path, monkeypatch):
    ports = []

    def serve_once():
        with Study(tmp_path / "a.study", create=True) as study:
            run_studio(study, Keys(study.path), ready=lambda port, _: stop(ports.append(port)))

    with socket.create_server(("127.0.0.1", 0)) as another_studio:
        monkeypatch.setattr(server_module, "DEFAULT_PORT", another_studio.getsockname()[1])
        serve_once()
    serve_once()
    assert ports[0] == ports[1] != server_module.DEFAULT_PORT


def test_a_newer_study_is_refused_untouched(tmp_path, command):
    with Study(path := tmp_path / "a.study", create=True) as study:
        study.run("PRAGMA user_version = 99")
    before = path.read_bytes()
    done = command("serve", path, "--no-browser", timeout=120)
    assert (done.returncode, path.read_bytes()) == (1, before)
    assert "newer scribblescope" in done.stderr


@pytest.mark.parametrize("address", ["0.0.0.0", "my-laptop"])
def test_a_lan_address_must_be_one_address(tmp_path, address):
    done = CliRunner().invoke(app, ["serve", str(tmp_path / "a.study"), "--lan-address", address])
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
