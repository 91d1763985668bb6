"""Setting up from a packed folder, with a small stand-in for the real wheels."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

import run

MAIN = "import os, sys; print(sys.argv[1:], os.environ['SCRIBBLESCOPE_BACKBONE']); sys.exit(3)"


@pytest.fixture
def packed(tmp_path):
    folder = tmp_path / "my stick"
    (folder / "offline").mkdir(parents=True)
    for name in ("run.py", "start-linux.sh"):
        shutil.copy(run.ROOT / name, folder)
    with zipfile.ZipFile(folder / "offline/scribblescope-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("scribblescope/__main__.py", MAIN)
        about = "scribblescope-1.dist-info"
        wheel.writestr(
            f"{about}/METADATA", "Metadata-Version: 2.1\nName: scribblescope\nVersion: 1\n"
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{about}/RECORD", "")
    (folder / "offline/pack.json").write_text(json.dumps({"target": run.describe_this_computer()}))
    return folder


@pytest.mark.skipif(os.name == "nt", reason="runs the Linux start script")
def test_the_start_script_sets_up_once_and_passes_everything_on(packed):
    path = os.pathsep.join([sys.prefix + "/bin", os.environ["PATH"]])
    line = [packed / "start-linux.sh", "score", "my photos"]
    options = {"capture_output": True, "text": True, "input": "", "env": {"PATH": path}}
    first, second = subprocess.run(line, **options), subprocess.run(line, **options)
    assert "Setting up" in first.stderr
    assert (second.stderr, second.returncode) == ("", 3)
    assert first.stdout == second.stdout == f"['score', 'my photos'] {packed / 'offline'}\n"


def test_a_pack_for_another_computer_says_how_to_pack_again(packed):
    target = {"system": "windows-intel", "python": "3.0"}
    (packed / "offline/pack.json").write_text(json.dumps({"target": target}))
    done = subprocess.run([sys.executable, packed / "run.py"], capture_output=True, text=True)
    assert "packed for windows-intel with Python 3.0" in done.stderr
    assert f"--system {run.describe_this_computer()['system']}" in done.stderr
    assert not (packed / ".venv").exists()


@pytest.mark.parametrize(
    ("installed", "macos", "chosen"),
    [
        (["windows-intel 3.15", "windows-32-bit 3.13", "windows-intel 3.13"], None, 2),
        (["windows-arm 3.13", "windows-intel 3.12"], None, 1),
        (["mac-arm 3.9", "mac-arm 3.14"], 15, 1),
        (["mac-arm 3.14", "mac-arm 3.13"], 13, 1),
        (["mac-intel 3.14"], 15, "Install Python 3.13"),
        (["linux-intel 3.15", "linux-intel 3.10"], None, "Install Python 3.13"),
        (["mac-intel 3.13"], 12, "needs macOS 13"),
    ],
)
def test_a_python_that_suits_is_chosen_or_named(monkeypatch, installed, macos, chosen):
    monkeypatch.setattr(run, "installed_pythons", lambda: installed)
    monkeypatch.setattr(run, "mac_version", lambda: macos)
    keys = ("system", "python")
    monkeypatch.setattr(run, "describe", lambda name: dict(zip(keys, name.split(), strict=True)))
    if isinstance(chosen, int):
        assert run.choose_python() == installed[chosen]
    else:
        with pytest.raises(SystemExit, match=chosen):
            run.choose_python()


def test_the_pointer_to_the_source_holds_no_accent(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "ROOT", root := tmp_path / "José")
    monkeypatch.setattr(run, "HOME", root / ".venv")
    (libraries := root / ".venv/Lib/site-packages").mkdir(parents=True)
    (pointer := libraries / "_scribblescope.pth").write_text(str(root / "src"), "utf-8")
    run.point_at_source()
    assert (libraries / pointer.read_text("ascii")).resolve() == (root / "src").resolve()
