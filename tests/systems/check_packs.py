"""Build each system's folder, and run those that Linux can. This is slow, so it runs only by name.

Set PACKS to a folder to keep the packs, and to use those that are already in it.
"""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import lief
import pytest

import pack
import run
from tests.systems.offline import COMMANDS

CPP_RUNTIME = ("msvcp*", "vcruntime*", "vcomp*", "concrt*", "libstdc++*", "libgcc_s*")


@pytest.fixture(scope="session")
def packed(tmp_path_factory):
    shelf = Path(os.environ.get("PACKS") or tmp_path_factory.mktemp("packs")) / "José María"

    def build(system):
        if not (shelf / system).exists():
            assert pack.main([str(shelf / system), "--system", system]) == 0
        return shelf.resolve() / system

    return build


def read_programs(folder):
    for path in folder.rglob("*"):
        if pack.matches([path.name], ["*.exe", "*.dll", "*.pyd", "*.so", "*.so.*", "*.dylib"]):
            yield path
    yield from folder.glob("python/bin/*")


@pytest.mark.parametrize("system", pack.SYSTEMS)
def test_a_folder_is_whole_and_fits_a_stick(packed, system):
    paths = list((folder := packed(system)).rglob("*"))
    assert not any(path.is_symlink() for path in paths)
    assert len({str(path).lower() for path in paths}) == len(paths)
    if system == "windows-intel":
        assert max(len(str(path.relative_to(folder))) for path in paths) < 130  # of its 260
    [product] = folder.glob("python/**/site-packages/scribblescope")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=run.ROOT / "src/scribblescope")
    assert [name for name in tracked.decode().splitlines() if not (product / name).exists()] == []


def test_windows_has_the_cpp_runtime_beside_its_python(packed):
    folder = packed("windows-intel")
    programs = list(read_programs(folder))
    asked = {name.lower() for path in programs for name in lief.PE.parse(path).libraries}
    assert "msvcp140.dll" in asked
    runtime = {name for name in asked if pack.matches([name], CPP_RUNTIME)}
    assert runtime - {path.name.lower() for path in programs} == set()


@pytest.mark.parametrize(("system", "chip"), [("mac-arm", "ARM64"), ("mac-intel", "X86_64")])
def test_every_mac_library_suits_and_finds_its_own(packed, system, chip):
    programs = list(read_programs(packed(system)))
    names, faults = {path.name for path in programs}, []
    for path in programs:
        whole = lief.MachO.parse(path, config=lief.MachO.ParserConfig.quick)
        [binary] = [part for part in whole if part.header.cpu_type.name == chip]
        if chip == "ARM64" and not binary.has_code_signature:
            faults.append((path.name, "unsigned"))
        for library in binary.libraries:
            ours = library.name.startswith("@") and Path(library.name).name in names
            apples = library.name.startswith(("/usr/lib/", "/System/"))
            if not (ours or apples or library.command.name == "ID_DYLIB"):
                faults.append((path.name, library.name))
    assert len(programs) > 200
    # Numba tries each of its threading layers in turn, and needs neither of these.
    assert [fault for fault in faults if not fault[0].startswith(("omppool", "tbbpool"))] == []


@pytest.fixture
def wine(tmp_path):
    """Wine 8 with three parts of Windows 10 that it lacks, or else Python's libraries crash."""
    settings = {
        "WINEPREFIX": str(tmp_path / "wine"),
        "WINEDEBUG": "-all",
        # Without propsys, `platform` does not ask WMI. The next two would offer downloads.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;propsys,mscoree,mshtml,winemenubuilder.exe=",
    }
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=os.environ | settings, check=True)
    subprocess.run(["wineserver", "--wait"], env=os.environ | settings, check=True)
    system32 = tmp_path / "wine/drive_c/windows/system32"
    [ucrt] = pack.fetch_packages(tmp_path / "conda", pack.SYSTEMS["windows-intel"], ["ucrt"])
    shutil.copy(ucrt / "ucrtbase.dll", system32)  # NumPy needs crealf
    # Rust's libraries take random bytes from here.
    (exports := tmp_path / "random.def").write_text(
        "EXPORTS\nProcessPrng=advapi32.SystemFunction036"
    )
    link = ["ld", "-m", "i386pep", "--shared", "--entry=0", exports]
    subprocess.run([*link, "-o", system32 / "bcryptprimitives.dll"], check=True)
    yield settings
    subprocess.run(["wineserver", "--kill"], env=os.environ | settings, check=False)


@pytest.fixture(scope="module")
def expected(tmp_path_factory, examples, command):
    """A folder with what the commands give on this computer's own install."""
    shutil.copytree(examples, (work := tmp_path_factory.mktemp("own")) / "dibujos de Zoë")
    for line in COMMANDS:
        assert command(*line, cwd=work).returncode == 0
    return work


def read_cells(path):
    def value(cell):
        try:
            return float(cell)
        except ValueError:
            return cell.replace("\\", "/")

    with path.open(encoding="utf-8-sig", newline="") as file:
        return [value(cell) for row in csv.reader(file) for cell in row]


@pytest.mark.parametrize("system", ["linux-intel", "windows-intel"])
def test_a_folder_works_offline_and_gives_the_same_answers(
    packed, system, expected, examples, tmp_path, request
):
    shutil.copytree(examples, (work := tmp_path / "Mis cosas") / "dibujos de Zoë")
    line, settings = [sys.executable, "-m", "tests.systems.offline", packed(system), work], {}
    if system == "windows-intel":
        settings = request.getfixturevalue("wine")
        line.append(shutil.which("wine"))
    cut_off = ["unshare", "--net", "--map-root-user"]
    options = {"cwd": run.ROOT, "env": os.environ | settings, "stdin": subprocess.DEVNULL}
    assert subprocess.call([*cut_off, *line], **options) == 0
    for *_, table in COMMANDS:
        assert read_cells(work / table) == pytest.approx(read_cells(expected / table), abs=0.02)
    assert len(list((work / "plots").iterdir())) == len(list((expected / "plots").iterdir())) > 0
