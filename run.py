"""Set scribblescope up in .venv on first use, and run it. This needs nothing but Python.

python run.py COMMAND ...     any scribblescope command; with none, the studio
python run.py test            the tests
python run.py --with train    add an extra (train, parquet, cluster, lint, bench)
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = HOME / "scribblescope.json"
OFFLINE = ROOT / "offline"  # made by pack.py


def set_up(extras):
    """Install, unless the same dependencies and extras are there already."""
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    before = json.loads(STAMP.read_text("utf-8")) if STAMP.exists() else {}
    extras = sorted({*before.get("extras", []), *extras})
    wanted = {"project": project, "folder": str(ROOT), "extras": extras}
    if before == wanted and PYTHON.exists():
        return
    print("Setting up scribblescope. This takes a few minutes, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary"]
    if OFFLINE.is_dir():
        install += ["--no-index", "--find-links", OFFLINE / "wheels"]
    target = f".[{','.join(extras)}]" if extras else "."
    if subprocess.call([*install, "--editable", target], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Setting up failed. Check the internet connection, and run this again.")
    STAMP.write_text(json.dumps(wanted), "utf-8")


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("scribblescope needs Python 3.11 or newer, from https://www.python.org")
    if arguments[:1] == ["--with"]:
        set_up(arguments[1:])
        return 0
    if arguments[:1] == ["test"]:
        set_up(["test"])
        if not shutil.which("chromium"):
            subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"])
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    set_up([])
    process = subprocess.Popen([PYTHON, "-m", "scribblescope", *(arguments or ["serve"])])
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # Ctrl+C reaches the command too, which must finish saving
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
