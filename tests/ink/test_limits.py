"""Small files that would be vast in memory are refused, in a process that may use 700 MB."""

import gzip
import io
import os
import sys
import zipfile

import pytest

from scribblescope.ink.reading import MAX_FILE_BYTES
from tests.ink.making import ods, ods_row, xlsx, zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

CAP = 700 * 2**20
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
USES = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(12))
VALUE = "<c><v>1</v></c>"


def zip_bomb():
    data = io.BytesIO()
    with (
        zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as part,
    ):
        for _ in range(301):
            part.write(bytes(10**6))
    return data.getvalue()


BOMBS = {
    "entities.inkml": (
        lambda: f'<!DOCTYPE ink [<!ENTITY e0 "1 1,">{LAUGHS}]><ink>&e12;</ink>',
        "entities",
    ),
    "entities.ods": (lambda: zipped({"content.xml": f"<!DOCTYPE a [{LAUGHS}]><a/>"}), "entities"),
    "deep.svg": (lambda: "<svg>" + "<g>" * 100_000, "nests deeper"),
    "deep.json": (lambda: "[" * 100_000 + "]" * 100_000, "not valid JSON"),
    "uses.svg": (
        lambda: f'<svg><path id="g0" d="M0 0{" 1 1" * 500}"/>{USES}</svg>',
        "expands to over",
    ),
    "long.inkml": (
        lambda: f"<ink><trace>{'1 1,' * 2_000_001}</trace></ink>",
        "over 2,000,000 points",
    ),
    "wide.csv": (lambda: "1," * 1_000_000, "over 16,384 cells"),
    "line.csv": (lambda: "x,y\n" + "1" * 21_000_000, "characters long"),
    "line.ndjson": (lambda: '{"drawing":' + " " * 50_000_000, "over 50 MB long"),
    "packed.gz": (lambda: gzip.compress(bytes(10**6)), "compressed"),
    "packed.xlsx": (zip_bomb, "unpacks to over"),
    "corner.xlsx": (lambda: xlsx(f'<row>{VALUE}<c r="XFD1048576"><v>1</v></c></row>'), "span over"),
    "unnumbered.xlsx": (
        lambda: xlsx(f'<row>{VALUE * 9000}</row><row r="999999">{VALUE}</row>'),
        "span over",
    ),
    "count.xlsx": (lambda: xlsx("", '<sst uniqueCount="4000000000"/>'), "span over"),
    "shared.xlsx": (
        lambda: xlsx(
            '<row><c t="s"><v>0</v></c></row>' * 9000, f"<sst><si><t>{'a' * 10**6}</t></si></sst>"
        ),
        "unpacks to over",
    ),
    "repeats.ods": (lambda: ods(ods_row(1, down=90_000, across=1000)), "span over"),
    "texts.ods": (lambda: ods(ods_row("a" * 10**6, down=9000)), "unpacks to over"),
    "spaces.ods": (lambda: ods(ods_row('<text:s text:c="2000000000"/>')), "unpacks to over"),
    "large.svg": (lambda: "<svg>", "over 200 MB"),
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory, command):
    import resource

    folder = tmp_path_factory.mktemp("bombs")
    for name, (make, _) in BOMBS.items():
        data = make()
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    os.truncate(folder / "large.svg", MAX_FILE_BYTES + 1)
    (folder / "whole.csv").write_text("x,y\n0,0\n30,40\n")
    done = command(
        *("measure", folder, "--format", "csv"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    for name in BOMBS:
        (folder / name).unlink()
    return done


@pytest.mark.parametrize("name", BOMBS)
def test_each_is_refused_with_its_cause(outcome, name):
    (line,) = [line for line in outcome.stderr.splitlines() if f"/{name}" in line]
    assert BOMBS[name][1] in line


def test_the_other_files_are_still_done(outcome):
    assert outcome.returncode == 1
    assert "whole.csv,1,1,,2,50.0," in outcome.stdout
