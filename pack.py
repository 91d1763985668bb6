"""Pack scribblescope into one folder that installs and runs with no internet."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import run

# For each system: its name to uv, and the platform tags of the wheels that it can install.
SYSTEMS = {
    "windows-intel": ("x86_64-pc-windows-msvc", ["win_amd64"]),
    "mac-arm": ("aarch64-apple-darwin", ["macosx_14_0_arm64"]),
    "mac-intel": ("x86_64-apple-darwin", ["macosx_14_0_x86_64"]),
    **{
        f"linux-{chip}": (
            f"{name}-manylinux_2_28",
            [
                f"manylinux{glibc}_{name}"
                for glibc in [*(f"_2_{n}" for n in range(28, 16, -1)), "2014"]
            ],
        )
        for chip, name in (("intel", "x86_64"), ("arm", "aarch64"))
    },
}
COPIED = ("run.py", "start-*", "README.md", "LICENSE*", "docs", "examples")
FETCH_BACKBONE = "from scribblescope.pages.download import download_backbone as d; print(d())"


def python(*arguments):
    line = [run.PYTHON, "-X", "utf8", *arguments]
    return subprocess.check_output(line, cwd=run.ROOT, encoding="utf-8").strip()


def gather_wheels(folder, system, version):
    """pip alone would choose the dependencies for this computer, whatever platform it is given."""
    target, tags = SYSTEMS[system]
    python("-m", "pip", "install", "uv")
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = "14.0"  # as in the tags above
    pins = folder / "requirements.txt"
    choose = ["-m", "uv", "pip", "compile", "pyproject.toml", "--quiet", "--no-header"]
    choose += ["--only-binary=:all:", "--python-platform", target, "--python-version", version]
    pins.write_text(python(*choose), "utf-8")
    fetch = ["-m", "pip", "download", "--no-deps", "--python-version", version]
    python(*fetch, *(f"--platform={tag}" for tag in tags), "--dest", folder, "-r", pins)
    python("-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ".")


def pack(folder, system, version):
    offline = folder / run.OFFLINE.name
    offline.mkdir(parents=True)
    print("Gathering the libraries and the figure model's backbone...", file=sys.stderr)
    gather_wheels(offline, system, version)
    shutil.copy(python("-c", FETCH_BACKBONE), offline)
    for path in (path for pattern in COPIED for path in run.ROOT.glob(pattern)):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
    wheels = sorted(wheel.name for wheel in offline.glob("*.whl"))
    recipe = {"target": {"system": system, "python": version}, "wheels": wheels}
    (offline / "pack.json").write_text(json.dumps(recipe, indent=1), "utf-8")


def main():
    here = run.describe_this_computer()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, such as one on a USB stick")
    parser.add_argument(
        "--system", choices=SYSTEMS, default=here["system"], help="the other computer's"
    )
    parser.add_argument("--python", default=here["python"], help="its Python version, such as 3.12")
    options = parser.parse_args()
    folder = options.folder.resolve()
    if folder.exists():
        parser.error(f"{folder} exists already; name a new folder")
    run.set_up()
    # Not a TemporaryDirectory: on Windows, what is moved out of one stays closed to other accounts.
    scratch = folder.with_name(f".{folder.name}.{os.getpid()}.part")
    try:
        pack(scratch, options.system, options.python)
        scratch.rename(folder)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Packing failed: {error}")
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    print(f"Packed {folder} for {options.system} with Python {options.python}.")


if __name__ == "__main__":
    main()
