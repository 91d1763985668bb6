"""Install the last commit in each way that the README gives. Slow, so it runs only by name."""

import os
import subprocess
import sys

import pytest

import run
from tests.systems.offline import COMMANDS, run_studio, use_commands

MAX_BYTES = 1_000_000_000


@pytest.fixture
def clone(tmp_path):
    subprocess.run(["git", "clone", "--quiet", run.ROOT, tmp_path / "clone"], check=True)
    return tmp_path / "clone"


@pytest.fixture
def use(tmp_path, monkeypatch, examples, backbone):
    """Run the commands and the studio, as a new user who has the backbone already."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dibujos de Zoë").symlink_to(examples)
    settings = {"HOME": str(tmp_path), "LANG": "C.UTF-8", "PATH": os.defpath}
    settings |= {"SCRIBBLESCOPE_BACKBONE": str(backbone), "BROWSER": "true"}

    def go(*start, studio=()):
        use_commands(start, settings)
        assert all((tmp_path / table).stat().st_size for *_, table in COMMANDS)
        run_studio([*start, *studio], settings)

    return go


def on_disk(*folders):
    size = sum(path.lstat().st_blocks * 512 for folder in folders for path in folder.rglob("*"))
    print(f"{size / 1e6:,.0f} MB on disk")
    return size


def test_the_folder_sets_itself_up_within_the_limit(clone, use):
    subprocess.run([sys.executable, clone / "run.py", "--version"], check=True)
    assert list(clone.glob(".venv/lib/*/site-packages/matplotlib/__pycache__/figure.*"))
    use(sys.executable, clone / "run.py")
    assert on_disk(clone / ".venv", clone / "src") <= MAX_BYTES


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_all_of_it_within_the_limit(clone, use, tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", home := tmp_path / "venv"], check=True)
    pip, wanted = home / "bin/pip", f"git+{clone.as_uri()}"
    if source == "wheel":
        subprocess.run([pip, "wheel", "--quiet", "--no-deps", clone], check=True)
        [wanted] = tmp_path.glob("*.whl")
    subprocess.run([pip, "install", "--quiet", "--no-compile", wanted], check=True)
    [product] = home.glob("lib/*/site-packages/scribblescope")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=clone / "src/scribblescope")
    assert [name for name in tracked.decode().splitlines() if not (product / name).exists()] == []
    use(home / "bin/scribblescope", studio=["serve"])
    assert on_disk(home) <= MAX_BYTES
