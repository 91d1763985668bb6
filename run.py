"""Set scribblescope up in .venv on first use, and run it. This needs nothing but Python.

python run.py COMMAND ...     any scribblescope command; with none, the studio
python run.py test            the tests
python run.py --with train    add an extra (train, pandas, parquet, cluster, test, lint, ...)

Any Python from 3.8 on can start it, and it finds one that the libraries suit. In a folder that
pack.py made there is nothing to set up, and it uses that folder's own Python.
"""

import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = HOME / "scribblescope.json"
PACKED = ROOT / "python"  # only in a folder that pack.py made
PACK_NOTE = "pack.json"
FAILED = "Setting up failed, for the reason above. Put that right, and start this again."
VERSIONS = ["3.13", "3.12", "3.11", "3.14"]  # every library has wheels for these; the best first
IMPORT_EVERYTHING = """import contextlib, importlib, pkgutil, scribblescope
for module in pkgutil.walk_packages(scribblescope.__path__, "scribblescope."):
    with contextlib.suppress(ImportError):  # it needs an extra
        importlib.import_module(module.name)
"""


def describe_this_computer():
    """The chip is the one that this Python was built for, which an Arm PC may be imitating."""
    built_for = sysconfig.get_platform() if sys.platform == "win32" else platform.machine()
    chip = "arm" if built_for.lower().endswith(("arm64", "aarch64")) else "intel"
    system = {"win32": "windows", "darwin": "mac"}.get(sys.platform, "linux")
    chip = chip if sys.maxsize > 2**32 else "32-bit"
    return {"system": f"{system}-{chip}", "python": "{}.{}".format(*sys.version_info)}


def describe(python):
    """Ask another Python what it is. One that does not start gives None."""
    line = [python, "-B", "-c", "import run; print(*run.describe_this_computer().values())"]
    try:
        said = subprocess.check_output(line, cwd=ROOT, stderr=subprocess.DEVNULL)
        system, version = said.decode().split()
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None
    return {"system": system, "python": version}


def mac_version():
    """Give the release of macOS, or None elsewhere."""
    if sys.platform != "darwin":
        return None
    return int(platform.release().split(".")[0]) - 9  # Darwin 22 is macOS 13; later ones count low


def system_to_pack_for():
    """Windows on Arm runs the Intel Python, and has no pack of its own."""
    return "windows-intel" if sys.platform == "win32" else describe_this_computer()["system"]


def suits(about):
    """Whether the libraries can be installed for a Python so described."""
    if not about or about["system"] == "windows-arm" or about["system"].endswith("32-bit"):
        return False
    older_mac = about["system"] == "mac-intel" or (mac_version() or 14) < 14
    return about["python"] in VERSIONS and not (older_mac and about["python"] == "3.14")


def installed_pythons():
    yield sys.executable
    if sys.platform == "win32" and shutil.which("py"):
        listing = subprocess.run(["py", "-0p"], stdout=subprocess.PIPE).stdout
        yield from re.findall(r"[A-Za-z]:\\.*\.exe", listing.decode("oem", "replace"))
    for version in VERSIONS:
        yield from filter(None, [shutil.which(f"python{version}")])


def choose_python():
    """Give a Python that suits, or stop with one line on which to install."""
    if (mac_version() or 13) < 13:
        sys.exit("scribblescope needs macOS 13 or newer, whichever Python is installed.")
    for python in installed_pythons():
        if suits(describe(python)):
            return python
    kind = ' (the "64-bit" installer, also on an Arm PC)' if sys.platform == "win32" else ""
    sys.exit(f"Install Python {VERSIONS[0]}{kind} from https://www.python.org, and start again.")


def set_up(extras=()):
    """Install, unless the same dependencies and extras are there already."""
    # Python skips the install's own pointer to the source if iCloud has marked it hidden.
    paths = [str(ROOT / "src"), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    before = json.loads(STAMP.read_text("utf-8")) if STAMP.exists() else {}
    extras = sorted({*before.get("extras", []), *extras})
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    wanted = {"recipe": recipe, "folder": str(ROOT), "extras": extras}
    if before == wanted and PYTHON.exists():
        return
    chosen = f"[{','.join(extras)}]" if extras else ""
    # Bytecode for every module of every library would put the base install over 1 GB.
    compiling = "--compile" if extras else "--no-compile"
    source = ["--prefer-binary", compiling, "--editable", f".{chosen}"]
    point_at_source()
    # An earlier set-up may have used the wrong Python, or been stopped before it had pip.
    usable = suits(describe(PYTHON)) and not subprocess.call(
        [PYTHON, "-m", "pip", "-V"], stdout=subprocess.DEVNULL
    )
    python = None if usable else choose_python()
    print("Setting up scribblescope. This takes a few minutes, once.", file=sys.stderr)
    if python and subprocess.call([python, "-m", "venv", "--clear", HOME]):
        sys.exit(FAILED)
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*install, *source], cwd=ROOT, stdout=sys.stderr):
        sys.exit(FAILED)
    point_at_source()
    if not extras:  # compile the modules that are used, so that no command waits for it
        subprocess.call([PYTHON, "-I", "-c", IMPORT_EVERYTHING], stderr=subprocess.DEVNULL)
    STAMP.write_text(json.dumps(wanted), "utf-8")


def point_at_source():
    """Make the install's pointer relative: Python 3.11 misreads an accent in the folder's name."""
    for libraries in ("Lib", "lib/python*"):
        for pointer in HOME.glob(f"{libraries}/site-packages/*scribblescope*.pth"):
            pointer.write_text(os.path.relpath(ROOT / "src", pointer.parent), "ascii")


def packed_python(arguments):
    """Give the command line of a packed folder's Python, or stop and say how to pack again."""
    note = json.loads((PACKED / PACK_NOTE).read_text("utf-8"))
    again = f"Pack it again with:\npython pack.py FOLDER --system {system_to_pack_for()}"
    if note["system"].split("-")[0] != system_to_pack_for().split("-")[0]:
        sys.exit(f"This folder was packed for {note['system']}. {again}")
    if arguments[:1] == ["--with"]:
        extras = " ".join(sorted({*note["extras"], *arguments[1:]}))
        sys.exit(f"Nothing can be added to a packed folder. {again} --with {extras}")
    # Isolated, so that the libraries and settings of another Python on this computer stay out.
    return [PACKED / ("python.exe" if os.name == "nt" else "bin/python3"), "-I"]


def run_command(python, arguments):
    process = subprocess.Popen([*python, "-m", "scribblescope", *(arguments or ["serve"])])
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # Ctrl+C reaches the command too, which must finish saving
            continue


def main(arguments):
    if (PACKED / PACK_NOTE).exists():
        return run_command(packed_python(arguments), arguments)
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
    return run_command([PYTHON], arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
