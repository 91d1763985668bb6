import csv

from PIL import Image


def test_rows_plots_and_a_refusal(command, backbone, examples, tmp_path):
    (tmp_path / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    output = tmp_path / "stages.csv"
    inputs = examples / "figures" / "class.pdf", tmp_path / "broken.png"
    done = command("stage", *inputs, "-o", output, "--plot", tmp_path / "plots")
    assert done.returncode == 1
    assert "broken.png" in done.stderr
    with output.open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["stage_name"] for row in rows] == ["picture", "picture", "scribble", ""]
    assert rows[3]["status"] == "blank"
    plots = sorted((tmp_path / "plots").iterdir())
    assert [plot.name for plot in plots] == [f"class-{page}.png" for page in range(1, 5)]
    with Image.open(plots[2]) as plot:
        assert plot.size == (1000, 700)

    # An earlier result is replaced without being asked, and a text file gets the table to read.
    assert command("stage", examples / "figures" / "scan.png", "-o", output).returncode == 0
    assert len(output.read_text(encoding="utf-8").splitlines()) == 2


def test_the_table_says_that_a_stage_is_not_the_childs(command, backbone, examples):
    printed = command("stage", examples / "figures" / "photo.jpg").stdout
    assert "4 picture" in printed
    assert "never a child" in printed
