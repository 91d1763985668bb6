"""Set scribblescope up in .venv on first use, and run it. This needs nothing but Python.

python run.py COMMAND ...     any scribblescope command; with none, the studio
python run.py test            the tests
python run.py --with train    add an extra (train, pandas, parquet, cluster, test, lint, bench)
"""

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = HOME / "scribblescope.json"
OFFLINE = ROOT / "offline"  # only in a folder that pack.py made
RECIPE = OFFLINE / "pack.json" if OFFLINE.is_dir() else ROOT / "pyproject.toml"


def describe_this_computer():
    chip = "arm" if platform.machine().lower() in ("arm64", "aarch64") else "intel"
    system = {"win32": "windows", "darwin": "mac"}.get(sys.platform, "linux")
    return {"system": f"{system}-{chip}", "python": "{}.{}".format(*sys.version_info)}


def set_up(extras=()):
    """Install, unless the same dependencies and extras are there already."""
    before = json.loads(STAMP.read_text("utf-8")) if STAMP.exists() else {}
    extras = sorted({*before.get("extras", []), *extras})
    recipe = hashlib.sha256(RECIPE.read_bytes()).hexdigest()
    wanted = {"recipe": recipe, "folder": str(ROOT), "extras": extras}
    if before == wanted and PYTHON.exists():
        return
    chosen = f"[{','.join(extras)}]" if extras else ""
    if OFFLINE.is_dir():
        check_pack()
        source = ["--no-index", "--find-links", OFFLINE, "--upgrade", f"scribblescope{chosen}"]
    else:
        source = ["--prefer-binary", "--editable", f".{chosen}"]
    print("Setting up scribblescope. This takes a few minutes, once.", file=sys.stderr)
    # A set-up that was stopped early may have left Python without pip.
    if not PYTHON.exists() or subprocess.call(
        [PYTHON, "-m", "pip", "-V"], stdout=subprocess.DEVNULL
    ):
        venv.create(HOME, clear=True, with_pip=True, symlinks=os.name != "nt")
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*install, *source], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Setting up failed, for the reason above. Put that right, and start this again.")
    STAMP.write_text(json.dumps(wanted), "utf-8")


def check_pack():
    packed, here = json.loads(RECIPE.read_text("utf-8"))["target"], describe_this_computer()
    if packed != here:
        message = (
            "This folder was packed for {0[system]} with Python {0[python]}, but this computer is "
            "{1[system]} with Python {1[python]}. Pack it again with:\n"
            "python pack.py FOLDER --system {1[system]} --python {1[python]}"
        )
        sys.exit(message.format(packed, here))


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
        os.environ["OMP_NUM_THREADS"] = "1"  # PyTorch's threads crawl when they share a core
        spread = ["-n", "2", "--dist", "loadfile"]
        return subprocess.call([PYTHON, "-m", "pytest", *spread, *arguments[1:]], cwd=ROOT)
    set_up()
    if OFFLINE.is_dir():
        os.environ.setdefault("SCRIBBLESCOPE_BACKBONE", str(OFFLINE))
    process = subprocess.Popen([PYTHON, "-m", "scribblescope", *(arguments or ["serve"])])
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # Ctrl+C reaches the command too, which must finish saving
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
