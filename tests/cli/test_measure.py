import csv
import io
import json

import numpy as np
import pytest
from PIL import Image

from scribblescope.ink.movement.measures import COLUMNS

SVC = "3\n0 0 0 1 9 9 5\n30 0 0.1 1 9 9 6\n60 0 0.2 1 9 9 7\n"


def test_a_row_for_each_stroke_while_a_bad_file_is_refused(command, examples, tmp_path):
    (tmp_path / "bad.csv").write_text("x,y\n1,2\nNaN,4\n")
    (tmp_path / "untimed.csv").write_text("x,y\n0,0\n30,40\n")
    done = command("measure", tmp_path, examples / "ink/pen.inkml", "--format", "csv")
    untimed, spiral, second = csv.DictReader(io.StringIO(done.stdout))
    assert done.returncode == 1
    assert "bad.csv, line 3: x is 'NaN', which is not a number" in done.stderr
    assert list(untimed) == ["file", "drawing", "stroke", *COLUMNS, "child", "visit"]
    assert (untimed["length_units"], untimed["duration_ms"], untimed["pauses"]) == ("50.0", "", "")
    assert (spiral["stroke"], spiral["units"], spiral["pauses"]) == ("1", "mm", "0")
    travelled = float(spiral["mean_speed_mm_per_s"]) * float(spiral["duration_ms"]) / 1000
    assert travelled == pytest.approx(float(spiral["length_mm"]), rel=0.01)
    assert (spiral["in_air_ms"], float(second["in_air_ms"]) > 300) == ("", True)


def test_a_row_for_each_drawing_with_the_readers_options(command, tmp_path):
    (tmp_path / "a.svc").write_text(SVC)
    (tmp_path / "b.csv").write_text("u;v;when;part\n0;0;0;1\n0;10,5;1;1\n0;20;3;2\n")
    output = tmp_path / "out" / "measures.json"
    done = command(
        *("measure", tmp_path / "a.svc", tmp_path / "b.csv", "--per", "drawing", "-o", output),
        *("--y-axis", "down", "--svc-order", "yx", "--time-unit", "s", "--units", "mm"),
        *("--columns", "x=u,y=v,t=when,stroke=4"),
    )
    svc, table = json.loads(output.read_text())
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert (svc["width_mm"], svc["height_mm"], svc["mean_speed_mm_per_s"]) == (0, 60, 300)
    assert (table["strokes"], table["in_air_ms"], table["normalised_jerk"]) == (2, 2000, None)


def test_the_table_view_its_notes_and_the_plots(command, examples, tmp_path):
    (tmp_path / "a.svc").write_text(SVC)
    files = (examples / "ink/tablet.csv", tmp_path / "a.svc")
    done = command("measure", *files, "--plot", tmp_path / "plots")
    assert done.returncode == 0
    assert "speed px/s" in done.stdout
    assert "A blank is a measure that the data cannot support." in done.stdout
    assert "x was assumed" in done.stderr

    def coloured_on_the_right(name):
        with Image.open(tmp_path / "plots" / name) as picture:
            return (np.ptp(np.asarray(picture.convert("RGB"))[:, 700:], axis=2) > 50).sum()

    assert coloured_on_the_right("tablet-1.png") > 1000
    assert coloured_on_the_right("a-1.png") == 0


def test_a_mistyped_role_is_wrong_usage(command, examples):
    done = command("measure", examples / "ink", "--columns", "z=depth")
    assert done.returncode == 2
    assert "ROLE=NAME" in done.stderr
