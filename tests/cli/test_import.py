import os
import shutil

import pytest
from typer.testing import CliRunner

from scribblescope.cli.app import app
from scribblescope.study.records.drawings import list_all_drawings
from scribblescope.study.store.database import Study
from tests.study.importing.making import ink, write


def run(*arguments):
    return CliRunner().invoke(app, ["import", *map(str, arguments)], catch_exceptions=False)


def drawings(path):
    with Study(path) as study:
        return list_all_drawings(study)


def test_a_dry_run_an_import_and_its_undoing(tmp_path):
    write(tmp_path, {"data/N1.csv": ink(), "data/N2.csv": ink(), "t.csv": "Kind,Alter\nN1,14\n"})
    study = tmp_path / "lab.study"
    line = [study, tmp_path / "data", "--children", tmp_path / "t.csv"]
    line += ["--children-columns", "code=Kind,age_months=Alter"]
    assert "data/N1.csv  1     new        N1" in run(*line, "--dry-run").stdout
    assert not study.exists()
    done = run(*line)
    assert done.exit_code == 1
    assert "Left out: data/N2.csv: no child has the code or name N2" in done.stderr
    assert [row["age_months"] for row in drawings(study)] == [14]
    assert run(study, "--undo").exit_code == 0
    assert drawings(study) == []


@pytest.mark.usefixtures("backbone")
def test_imported_pictures_are_scored(tmp_path, examples):
    shutil.copy(examples / "figures" / "scan.png", tmp_path / "N1.png")
    assert run(tmp_path / "lab.study", tmp_path / "N1.png").exit_code == 0
    assert drawings(tmp_path / "lab.study")[0]["model_score"] > 5


def test_any_name_reaches_a_file_from_a_windows_terminal(tmp_path, command):
    write(tmp_path, {"data/Łucja.csv": ink()})
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = command("import", tmp_path / "lab.study", tmp_path / "data", "--dry-run", env=windows)
    assert "Łucja" in done.stdout
    assert "Łucja" in done.stderr
