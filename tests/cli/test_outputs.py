"""Only an earlier result is replaced unasked; an input or a study never is."""

import sqlite3

import pytest
from PIL import Image

from scribblescope.cli.app import app
from scribblescope.core.errors import OutputError
from scribblescope.core.outputs import filling_folder, is_our_plot

INK = "x,y\n0,0\n50,5\n100,0\n"
RELEASED = "file,drawing,stroke,class_id,class_name,confidence,second_class_id,second_confidence"


def run(*arguments):
    return app([*map(str, arguments)], standalone_mode=False)


@pytest.fixture
def ink(tmp_path):
    (tmp_path / "in").mkdir()
    (file := tmp_path / "in" / "Zoë.csv").write_text(INK)
    return file


@pytest.mark.parametrize("verb", ["classify", "measure"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("raw.csv", INK),
        ("roster.csv", "code,name\nA1,Ada\n"),
        ("labels.csv", "file,drawing,stroke,class_id\na.csv,1,1,3\n"),
        ("checked.csv", f"{RELEASED},my_label\n"),
        ("points.json", '[\n{"x": 1, "y": 2}\n]'),
        ("notes.txt", "Monday: the red group\n"),
        ("other.parquet", "PAR1 and not much more"),
    ],
)
def test_other_files_are_replaced_only_when_asked(verb, name, content, ink, tmp_path):
    (other := tmp_path / name).write_text(content)
    with pytest.raises(OutputError, match="not an earlier result"):
        run(verb, ink, "-o", other)
    assert other.read_text() == content
    run(verb, ink, "-o", other, "--overwrite")
    assert other.read_bytes() != content.encode()


@pytest.mark.parametrize("name", ["r.csv", "r.json", "r.parquet", "r.txt"])
def test_an_earlier_result_is_replaced_and_is_no_input(name, ink):
    output, seen = ink.parent / name, set()
    for line in (
        ["classify"],
        ["measure"],
        ["classify", "--segments"],
        ["measure", "--per=drawing"],
    ):
        assert not run(*line, ink.parent, "-o", output)
        seen.add(output.read_bytes())
    assert len(seen) == 4


def test_the_first_releases_result_is_replaced_by_one_that_excel_reads(ink, tmp_path):
    (output := tmp_path / "r.csv").write_text(f"{RELEASED}\na,1,1,3,Line,0.9,0,0.1\n")
    run("classify", ink, "-o", output)
    assert output.read_bytes().startswith(b"\xef\xbb\xbffile,")
    assert "Zoë" in output.read_text("utf-8-sig")


def test_an_input_or_a_study_is_kept_even_when_asked(ink, tmp_path):
    (link := tmp_path / "link.csv").hardlink_to(ink)
    sqlite3.connect(study := tmp_path / "a.study").execute("CREATE TABLE t (a)").connection.close()
    for output, cause in (
        (ink, "one of the inputs"),
        (link, "one of the inputs"),
        (study, "study"),
    ):
        before = output.read_bytes()
        with pytest.raises(OutputError, match=cause):
            run("classify", ink.parent, "-o", output, "--format", "csv", "--overwrite")
        assert output.read_bytes() == before


def test_a_plot_replaces_only_an_earlier_plot(ink):
    Image.new("L", (9, 9)).save(scan := ink.parent.parent / "Zoë-1.png")
    for _ in range(2):
        run("classify", ink, "--plot", scan.parent)
    found = {file.name: is_our_plot(file) for file in scan.parent.glob("*.png")}
    assert found == {"Zoë-1.png": False, "Zoë-1-2.png": True}


def test_a_folder_is_filled_whole_or_not_at_all(tmp_path):
    killed = filling_folder(folder := tmp_path / "out")
    (killed.__enter__() / "half.csv").write_text("never finished")
    with filling_folder(folder) as scratch:
        (scratch / "whole.csv").write_text("a")
    assert [file.name for file in folder.iterdir()] == ["whole.csv"]
    with pytest.raises(OutputError, match="not an empty folder"), filling_folder(folder):
        pass
