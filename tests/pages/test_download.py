import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from scribblescope.core.errors import InputError
from scribblescope.pages import download
from scribblescope.pages.backbone import Backbone
from scribblescope.pages.download import BackboneError, backbone_is_present, download_backbone

WEIGHTS = bytes(range(256)) * 2000


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        if not self.path.startswith("/store/"):  # as the hub sends large files elsewhere
            self.send_response(302)
            self.send_header("Location", f"/store{self.path}")
            return self.end_headers()
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        hub.requests.append((self.path, start))
        body = hub.content[start:] if hub.ranges else hub.content
        self.send_response(206 if hub.ranges else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body[: hub.drop_after])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = HTTPServer(("127.0.0.1", 0), Hub)
    server.requests, server.content, server.ranges, server.drop_after = [], WEIGHTS, True, None
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    for name in ("HF_HUB_CACHE", "HF_ASSETS_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setattr(download, "BACKBONE_BYTES", len(WEIGHTS))
    monkeypatch.setattr(download, "SHA256", hashlib.sha256(WEIGHTS).hexdigest())
    monkeypatch.delenv(download.FOLDER_VARIABLE, raising=False)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_the_pinned_revision_is_fetched_once_with_progress(hub):
    assert not backbone_is_present()
    seen = []
    path = download_backbone(lambda done, total: seen.append(done / total))
    assert path.read_bytes() == WEIGHTS
    assert (seen[0], seen[-1], seen) == (0, 1, sorted(seen))
    assert backbone_is_present()
    assert download_backbone() == path
    assert [download.REVISION in address for address, _ in hub.requests] == [True]


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_goes_on_from_where_it_stopped(hub, ranges):
    hub.drop_after = 300_000
    with pytest.raises(BackboneError, match="try again"):
        download_backbone()
    assert not backbone_is_present()
    hub.drop_after, hub.ranges = None, ranges
    assert download_backbone().read_bytes() == WEIGHTS
    assert hub.requests[-1][1] > 200_000


def test_a_copy_in_the_hub_clients_own_cache_is_used(hub, tmp_path):
    folder = tmp_path / "HF_HUB_CACHE/models--facebook--dinov2-small/snapshots" / download.REVISION
    folder.mkdir(parents=True)
    (folder / "model.safetensors").write_bytes(WEIGHTS)
    assert (download_backbone().parent, hub.requests) == (folder, [])


def test_the_hub_clients_home_and_its_offline_switch_are_heeded(hub, tmp_path, monkeypatch):
    monkeypatch.delenv("HF_ASSETS_CACHE")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(BackboneError, match="HF_HUB_OFFLINE"):
        download_backbone()
    assert hub.requests == []
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    assert download_backbone().is_relative_to(tmp_path / "home/assets/scribblescope")


def test_wrong_content_is_thrown_away(hub):
    hub.content = WEIGHTS[::-1]
    with pytest.raises(BackboneError, match="damaged"):
        download_backbone()
    hub.content = WEIGHTS
    assert download_backbone().read_bytes() == WEIGHTS


def test_with_no_network_the_message_says_what_to_do(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(BackboneError, match=r"(?s)Connect to the internet.*--backbone"):
        download_backbone()


def test_a_named_folder_is_used_and_never_replaced_by_a_download(hub, tmp_path, monkeypatch):
    monkeypatch.setenv(download.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(BackboneError, match=r"has no model\.safetensors"):
        download_backbone()
    (tmp_path / "model.safetensors").write_bytes(WEIGHTS[::-1])
    with pytest.raises(InputError, match="damaged, or not"):
        download.check_backbone(download_backbone())
    assert hub.requests == []


@pytest.mark.parametrize("kept", [0, 1_000_000], ids=["unreadable", "readable"])
def test_a_damaged_backbone_is_never_loaded(backbone, tmp_path, kept):
    with download_backbone().open("rb") as sound, (tmp_path / "weights").open("wb") as damaged:
        damaged.write(sound.read(kept))
        damaged.truncate(download.BACKBONE_BYTES)
    with pytest.raises(InputError, match="damaged, or not"):
        Backbone(tmp_path / "weights")
