"""Pack scribblescope, its own Python and its model into one folder that needs nothing installed."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import run


class System(NamedTuple):
    conda: str  # its name on conda-forge
    wheels: str  # its name to uv
    oldest: str  # the oldest Windows, macOS or glibc that the folder must run on
    script: str

    @property
    def family(self):
        return self.conda.split("-")[0]


SYSTEMS = {
    "windows-intel": System("win-64", "x86_64-pc-windows-msvc", "10", "start-windows.bat"),
    "mac-arm": System("osx-arm64", "aarch64-apple-darwin", "14.0", "start-mac.command"),
    "mac-intel": System("osx-64", "x86_64-apple-darwin", "13.0", "start-mac.command"),
    "linux-intel": System("linux-64", "x86_64-manylinux_2_28", "2.28", "start-linux.sh"),
    "linux-arm": System("linux-aarch64", "aarch64-manylinux_2_28", "2.28", "start-linux.sh"),
}
CPP_RUNTIME = {"win": ["vc14_runtime"], "osx": [], "linux": ["libstdcxx"]}  # macOS has its own
EXTRAS = ("train", "pandas", "parquet", "cluster")
COPIED = ("run.py", "README.md", "CHANGELOG.md", "LICENSE*", "docs", "examples")
# Readline and the linker are under the GPL, and Windows 10 has the universal C runtime.
UNWANTED_PACKAGES = ("readline", "ld_impl_*", "ncurses", "tk", "ucrt")
# The modules that need those, and tools for building. Patterns match any part of a path.
UNWANTED_FILES = (
    *("readline.*", "_curses*", "_tkinter*", "tkinter", "idlelib", "turtledemo", "ensurepip"),
    *("config-3*", "test", "_test*", "__pycache__", "*.pdb"),
)
WITH_BULKY_TESTS = ("matplotlib", "mpl_toolkits", "numba", "scipy", "sklearn", "sympy")
FIND_BACKBONE = """import os
import sys

os.environ.setdefault("{variable}", os.path.join(sys.prefix, "backbone"))
"""


def fetch_packages(scratch, system, wanted, unwanted=()):
    """Unpack conda-forge's packages and what they rest on, and give each one's folder.

    Installing them would write this folder's path into the programs, which ties them to this place
    and breaks their signatures on a Mac. As they come, they find each other by relative paths.
    """
    import asyncio

    from rattler import Client, GenericVirtualPackage, PackageName, Version, solve
    from rattler.package import BuildString
    from rattler.package_streaming import download_and_extract

    has = {"win": ["__win"], "osx": ["__osx", "__unix"], "linux": ["__glibc", "__unix"]}
    given = [
        GenericVirtualPackage(PackageName(name), Version(system.oldest), BuildString("0"))
        for name in has[system.family]
    ]

    async def fetch():
        platforms, client = [system.conda, "noarch"], Client.default_client()
        solved = await solve(["conda-forge"], wanted, platforms=platforms, virtual_packages=given)
        for found in solved:
            if not matches([name := found.name.normalized], unwanted):
                await download_and_extract(client, found.url, scratch / name, found.sha256)

    asyncio.run(fetch())
    return sorted(path.parents[1] for path in scratch.glob("*/info/paths.json"))


def matches(names, patterns):
    return any(fnmatch(name, pattern) for name in names for pattern in patterns)


def list_files(package):
    """Map each path in a package to a plain file, since a USB stick cannot hold links."""
    entries = json.loads((package / "info/paths.json").read_text("utf-8"))["paths"]
    # A link is listed with its target's hash, which serves on Windows too, where none is unpacked.
    plain = {
        entry["sha256"]: entry["_path"] for entry in entries if entry["path_type"] == "hardlink"
    }
    return {
        entry["_path"]: package / plain[entry["sha256"]]
        for entry in entries
        if entry.get("sha256") in plain and not matches(entry["_path"].split("/"), UNWANTED_FILES)
    }


def choose_for_windows(files):
    """Put every DLL beside python.exe, where Windows looks for them whatever the PATH is."""
    chosen = {name: file for name, file in files.items() if matches([name], ["Lib/*", "DLLs/*"])}
    dlls = {Path(name).name: file for name, file in files.items() if name.endswith(".dll")}
    return {**chosen, **dlls, "python.exe": files["python.exe"]}


def choose_for_unix(files, version):
    """Keep a shared library only under the name by which something asks for it."""
    chosen = {name: file for name, file in files.items() if f"lib/python{version}/" in name}
    chosen["bin/python3"] = files[f"bin/python{version}"]
    asking = [files[f"bin/python{version}"], *(f for f in chosen.values() if f.suffix == ".so")]
    if "lib/libstdc++.so.6" in files:  # which the wheels ask for
        asking.append(files["lib/libstdc++.so.6"])
    shared = [name for name in files if name.startswith("lib/lib") and name.count("/") == 1]
    while asking:
        content = asking.pop().read_bytes()
        for name in shared:
            if name not in chosen and f"{Path(name).name}\0".encode() in content:
                chosen[name] = files[name]
                asking.append(files[name])
    return chosen


def add_python(home, scratch, system, version):
    """Lay conda-forge's packages out as one Python, and give its folder for libraries."""
    # The ABI leaves out free-threaded builds, which ordinary wheels do not fit.
    wanted = [f"python {version}.*", f"python_abi * *_cp{version.replace('.', '')}"]
    wanted += CPP_RUNTIME[system.family]
    packages = fetch_packages(scratch, system, wanted, UNWANTED_PACKAGES)
    files = {name: file for package in packages for name, file in list_files(package).items()}
    on_windows = system.family == "win"
    chosen = choose_for_windows(files) if on_windows else choose_for_unix(files, version)
    for name, file in chosen.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, home / name)
    for package in packages:
        if (package / "info/licenses").is_dir():
            shutil.copytree(package / "info/licenses", home / "licences" / package.name)
    return home / ("Lib" if on_windows else f"lib/python{version}") / "site-packages"


def add_libraries(libraries, scratch, system, version, extras):
    """pip would choose the dependencies for this computer, whatever platform it is given."""

    def uv(*arguments):
        line = [sys.executable, "-m", "uv", "--quiet", "--system-certs", *arguments]
        subprocess.run([*line, "--python", sys.executable], cwd=run.ROOT, check=True)

    if system.family == "osx":
        os.environ["MACOSX_DEPLOYMENT_TARGET"] = system.oldest
    uv("build", "--wheel", "--out-dir", scratch)
    (wheel,) = scratch.glob("*.whl")
    uv(
        *("pip", "install", f"scribblescope[{','.join(extras)}] @ {wheel.as_uri()}"),
        *("--target", libraries, "--only-binary=:all:", "--link-mode=copy"),
        *("--python-platform", system.wheels, "--python-version", version),
    )
    tests = [path for name in WITH_BULKY_TESTS for path in (libraries / name).rglob("tests")]
    # The libraries' own commands, and the note of where the wheel was, name this computer's paths.
    for folder in (*tests, libraries / "bin", libraries / "Scripts"):
        shutil.rmtree(folder, ignore_errors=True)
    next(libraries.glob("scribblescope-*/direct_url.json")).unlink()


def add_backbone(home, libraries):
    from scribblescope.pages import download

    (home / "backbone").mkdir()
    download.check_backbone(weights := download.download_backbone())
    shutil.copyfile(weights, home / "backbone" / download.FILE_NAME)
    credit = (
        f"https://huggingface.co/{download.REPOSITORY}, by Meta, under the Apache License 2.0\n"
    )
    (home / "backbone/README.txt").write_text(credit, "utf-8")
    finding = FIND_BACKBONE.format(variable=download.FOLDER_VARIABLE)
    (libraries / "sitecustomize.py").write_text(finding, "utf-8")


def pack(folder, name, version, extras):
    system, home = SYSTEMS[name], folder / run.PACKED.name
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        print(f"Gathering Python {version}...", file=sys.stderr)
        libraries = add_python(home, scratch, system, version)
        print("Gathering the libraries and the model...", file=sys.stderr)
        add_libraries(libraries, scratch, system, version, extras)
    add_backbone(home, libraries)
    for path in (path for pattern in (*COPIED, system.script) for path in run.ROOT.glob(pattern)):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
    (home / run.PACK_NOTE).write_text(json.dumps({"system": name, "extras": extras}), "utf-8")


def parse(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, such as one on a USB stick")
    here = run.system_to_pack_for()
    parser.add_argument(
        "--system",
        choices=SYSTEMS,
        default=here,
        required=here not in SYSTEMS,
        help="the other computer's; by default, this one's",
    )
    parser.add_argument(
        "--python", choices=sorted(run.VERSIONS), default=run.VERSIONS[0], help="the one to put in"
    )
    parser.add_argument(
        "--with", dest="extras", nargs="+", choices=EXTRAS, default=[], help="extras to put in"
    )
    options = parser.parse_args(arguments)
    options.folder = options.folder.resolve()
    if options.folder.exists():
        parser.error(f"{options.folder} exists already; name a new folder")
    if any(run.ROOT / name in options.folder.parents for name in ("src", *COPIED)):
        parser.error(f"{options.folder} is among the files to be packed; name a folder elsewhere")
    return options


def main(arguments):
    options = parse(arguments)
    if not all(map(find_spec, ("rattler", "uv", "scribblescope"))):
        run.set_up(["pack"])
        if Path(sys.prefix).resolve() != run.HOME.resolve():
            return subprocess.call([run.PYTHON, __file__, *arguments])
    folder = options.folder
    # Not a TemporaryDirectory: on Windows, what is moved out of one stays closed to other accounts.
    scratch = folder.with_name(f".{folder.name}.{os.getpid()}.part")
    try:
        pack(scratch, options.system, options.python, options.extras)
        scratch.rename(folder)
    except subprocess.CalledProcessError:
        return "Packing failed, for the reason above."
    except Exception as error:  # rattler's errors share no narrower base
        return f"Packing failed: {error}"
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    script = SYSTEMS[options.system].script
    print(f"Packed {folder} for {options.system}: {size / 1e6:,.0f} MB. Start it with {script}.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
