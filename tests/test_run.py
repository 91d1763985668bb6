"""Starting and packing, with small stand-ins. tests/systems/ builds and runs the real folders."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import pack
import run

on_unix = pytest.mark.skipif(os.name == "nt", reason="runs a shell script")


@pytest.fixture
def packed(tmp_path):
    """A folder whose Python says what it is asked to run, as a USB stick leaves it."""
    folder = tmp_path / "José's stick"
    (folder / "python/bin").mkdir(parents=True)
    for name in ("run.py", "start-linux.sh", "start-mac.command"):
        shutil.copyfile(run.ROOT / name, folder / name)
    (folder / "python/bin/python3").write_text(
        f'#!/bin/sh\n[ "$2" = -m ] || exec "{sys.executable}" "$@"\n'
        'printf "%s|" "$PWD" "$@"; exit 3'
    )
    note = {"system": run.system_to_pack_for(), "extras": ["pandas"]}
    (folder / "python/pack.json").write_text(json.dumps(note))
    return folder


def start(*line, **options):
    return subprocess.run(line, capture_output=True, text=True, input="", **options)


@on_unix
@pytest.mark.parametrize("script", ["start-linux.sh", "start-mac.command"])
def test_a_start_script_uses_the_packed_python_and_passes_everything_on(packed, tmp_path, script):
    done = start("sh", packed / script, "score", "my photos", cwd=tmp_path)
    assert done.stdout == f"{tmp_path}|-I|-m|scribblescope|score|my photos|"
    assert (done.stderr, done.returncode) == ("", 3)


def test_a_pack_says_how_to_get_an_extra(packed):
    done = start(sys.executable, packed / "run.py", "--with", "train")
    assert done.stderr.endswith(f"--system {run.system_to_pack_for()} --with pandas train\n")


def test_a_pack_for_another_computer_says_how_to_pack_again(packed):
    other = "linux-arm" if os.name == "nt" else "windows-intel"
    (packed / "python/pack.json").write_text(json.dumps({"system": other, "extras": []}))
    done = start(sys.executable, packed / "run.py")
    assert f"packed for {other}" in done.stderr
    assert f"--system {run.system_to_pack_for()}" in done.stderr
    assert not (packed / ".venv").exists()


def test_the_released_options_are_still_taken(tmp_path):
    options = pack.parse([str(tmp_path / "new"), "--system", "windows-intel", "--python", "3.12"])
    assert (options.system, options.python) == ("windows-intel", "3.12")


@pytest.mark.parametrize(("folder", "cause"), [("docs", "exists"), ("docs/new", "among the files")])
def test_a_folder_in_the_way_is_refused(capsys, folder, cause):
    with pytest.raises(SystemExit):
        pack.parse([str(run.ROOT / folder)])
    assert cause in capsys.readouterr().err


def test_only_the_libraries_that_python_asks_for_are_packed_and_as_plain_files(tmp_path):
    contents = {
        "bin/python3.13": b"libz.so.1\0",
        "lib/libz.so.1.3": b"libdeep.so.2\0",
        "lib/libdeep.so.2": b"deep",
        "lib/libunused.so.1": b"unused",
        "lib/python3.13/os.py": b"os",
        "lib/python3.13/lib-dynload/readline.so": b"libunused.so.1\0",
    }
    paths = [{"_path": name, "path_type": "hardlink", "sha256": name} for name in contents]
    for link in ("lib/libz.so", "lib/libz.so.1"):
        paths.append({"_path": link, "path_type": "softlink", "sha256": "lib/libz.so.1.3"})
    listing = {"info/paths.json": json.dumps({"paths": paths}).encode()}
    for name, content in (contents | listing).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    chosen = pack.choose_for_unix(pack.list_files(tmp_path), "3.13")
    assert {name: file.name for name, file in chosen.items()} == {
        "bin/python3": "python3.13",
        "lib/libz.so.1": "libz.so.1.3",
        "lib/libdeep.so.2": "libdeep.so.2",
        "lib/python3.13/os.py": "os.py",
    }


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
