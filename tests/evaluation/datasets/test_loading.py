import gzip
import json
import shutil

import pytest
from xlsxwriter import Workbook

from scribblescope import InputError, load_dataset, read_ink


def label_rows(folder):
    files = sorted(folder.rglob("*.ndjson"))
    return [(f.relative_to(folder).as_posix(), f.parts[-3], f.parts[-2]) for f in files]


def contents(data):
    return sorted((example.name, example.label, example.child) for example in data.examples)


def test_class_folders_are_named_by_number_or_name(class_folders):
    data = load_dataset("scribbles", class_folders)
    assert data.classes.tolist() == [3, 12, 15]
    assert (data.summary()["samples"], data.summary()["children"]) == (36, 4)


@pytest.mark.parametrize(
    ("header", "separator", "encoding", "slash"),
    [
        ("file,label,child", ",", "utf-8", "/"),
        ("My labels;;\n;;\nFile Name;Class;Child ID", ";", "utf-8-sig", "\\"),
        ("PATH\tLABEL\tPARTICIPANT", "\t", "utf-16", "/"),
    ],
)
def test_a_label_table_as_people_save_it(class_folders, header, separator, encoding, slash):
    lines = [separator.join(row).replace("/", slash) for row in label_rows(class_folders)]
    table = class_folders / "mine.csv"
    table.write_text("\n".join([header, *lines, ""]), encoding=encoding, newline="\r\n")
    expected = contents(load_dataset("scribbles", class_folders))
    assert contents(load_dataset("scribbles", table)) == expected


def test_a_label_table_in_excel(class_folders):
    expected = contents(load_dataset("scribbles", class_folders))
    with Workbook(class_folders / "labels.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("file", "label", "child"), *label_rows(class_folders)]):
            sheet.write_row(at, 0, [3 if cell == "3" else cell for cell in row])
    assert contents(load_dataset("scribbles", class_folders)) == expected


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("gone.csv,3,c1", "line 38: there is no file 'gone.csv'"),
        (",3,c1", "line 38: this row names no file"),
        ("3/c0/0.ndjson,3,c0", "line 38: .* already labelled on line 2"),
        ("3/c0/0.ndjson,21,c0", "line 38: '21' is not a number from 0 to 20"),
        ("3/c0/0.ndjson,3 Dot,c0", "number of one class and the name"),
    ],
)
def test_a_bad_row_is_named(class_folders, row, cause):
    lines = ["file,label,child", *map(",".join, label_rows(class_folders)), row]
    (class_folders / "labels.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match=cause):
        load_dataset("scribbles", class_folders)


@pytest.mark.parametrize(
    ("folder", "cause"), [("20", "20 Imperfect circle"), ("cats", "unknown class")]
)
def test_a_lonely_or_unknown_class_is_named(class_folders, folder, cause):
    (class_folders / folder).mkdir()
    shutil.copy(class_folders / "3/c0/0.ndjson", class_folders / folder)
    with pytest.raises(InputError, match=cause):
        load_dataset("scribbles", class_folders)


@pytest.mark.parametrize(("classes", "labels"), [(8, [5, 5, 11, 11]), (4, [4, 4, 10, 10])])
def test_scores_become_age_classes(examples, tmp_path, classes, labels):
    rows = ["file,score"]
    for at, score in enumerate([8, 11.5, 32, 51, 2]):
        rows.append(f"{shutil.copy(examples / 'figures/scan.png', tmp_path / f'{at}.png')},{score}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    data = load_dataset("figures", tmp_path, classes=classes)
    assert data.labels.tolist() == labels
    assert "under 4" in data.notes[0]


def test_the_training_data_keeps_its_own_folds(shared_data):
    data = load_dataset("scribbles", shared_data)
    assert data.trained_shipped
    assert [{data.examples[at].fold for at in test} for _, test in data.splits(3, 0)] == [
        {str(fold)} for fold in range(5)
    ]


@pytest.fixture
def pages(tmp_path, make_strokes, write_ndjson):
    """Write a label table beside four pages, each of the classes 3, 15, 3 and 15."""
    for page in range(4):
        write_ndjson(tmp_path / f"p{page}.ndjson", [make_strokes([3, 15, 3, 15], 1, seed=page)[0]])

    def load(header, row):
        lines = (row(p, s, (15, 3)[s % 2]) for p in range(4) for s in range(1, 5))
        (tmp_path / "labels.csv").write_text("\n".join([header, *filter(None, lines)]), "utf-8")
        return load_dataset("scribbles", tmp_path)

    return load


def test_every_sheet_is_read_and_one_that_is_not_is_named(class_folders):
    rows, expected = label_rows(class_folders), contents(load_dataset("scribbles", class_folders))
    with Workbook(class_folders / "labels.xlsx") as book:
        book.add_worksheet("Read me").write(0, 0, "Labelled in May")
        for own, order in ((rows[:20], 1), (rows[20:], -1)):
            sheet = book.add_worksheet()
            for at, row in enumerate([("file", "label", "child"), *own]):
                sheet.write_row(at, 0, row[::order])
    data = load_dataset("scribbles", class_folders)
    assert contents(data) == expected
    assert data.notes == ("The sheet 'Read me' has no file and label columns: left out.",)


@pytest.mark.parametrize("heading", ["Stroke no.", "stroke_id", "Stroke #", "StrokeNumber"])
def test_a_stroke_column_under_its_usual_names(pages, heading):
    data = pages(f"file,{heading},label", lambda p, s, n: s < 3 and f"p{p}.ndjson,{s},{n}")
    assert data.labels.tolist() == [3, 15] * 4


def test_a_label_is_not_spread_past_a_column_that_may_number_strokes(pages):
    def row(page, stroke, label):
        return stroke == page + 1 and f"p{page}.ndjson,{stroke},{label}"

    with pytest.raises(InputError, match="'Strich' may hold stroke numbers"):
        pages("file,Strich,label", row)
    data = pages("file,age,label", row)
    assert (len(data.labels), data.notes) == (16, ("These columns were not used: 'age'.",))


def test_a_stroke_is_not_labelled_both_alone_and_with_its_file(pages):
    with pytest.raises(InputError, match=r"line 2: p0\.ndjson is already labelled on line 5"):
        pages("file,stroke,label", lambda p, s, n: f"p{p}.ndjson,{s if s < 4 else ''},{n}")


@pytest.mark.parametrize(
    ("heading", "child"),
    [
        ("child", lambda page, stroke: f"k{page // 2}" if (page % 2, stroke) == (0, 1) else ""),
        ("child", lambda page, stroke: f"k{page // 2}" if stroke % 2 and page != 1 else ""),
        ("Pupil", lambda page, stroke: f"k{page // 2}" if stroke == 1 else ""),
        ("Name", lambda page, stroke: ["Zoë", "ZOE\u0308", "Al", "al"][page]),
    ],
)
def test_children_stay_whole_however_they_are_named(pages, heading, child):
    data = pages(
        f"file,stroke,label,{heading}", lambda p, s, n: f"p{p}.ndjson,{s},{n},{child(p, s)}"
    )
    assert sorted(test.tolist() for _, test in data.splits(5, 0)) == [[*range(8)], [*range(8, 16)]]
    assert data.describe_split().startswith("Each child's")


def test_rows_without_a_child_are_owned_up_to(pages):
    data = pages("file,stroke,label,child", lambda p, s, n: f"p{p}.ndjson,{s},{n},{'a' * (p > 1)}")
    assert "8 samples name no child" in data.describe_split()
    data = pages("file,stroke,label,id", lambda p, s, n: f"p{p}.ndjson,{s},{n},{p}{s}")
    assert "No children are named" in data.describe_split()


def test_a_name_does_not_make_a_file_the_training_data(tmp_path, make_strokes):
    strokes, labels = make_strokes([3, 15], 2)
    with gzip.open(tmp_path / "labelled.jsonl.gz", "wt") as stream:
        for stroke, label in zip(strokes, labels.tolist(), strict=True):
            print(json.dumps({"x": [*stroke.x], "y": [*stroke.y], "label": label}), file=stream)
    assert not load_dataset("scribbles", tmp_path).trained_shipped


def test_strokes_go_by_their_files_own_numbers_and_child(tmp_path):
    points = ((0, 0, 0), (0, 90, 1), (4, 0, 0), (4, 1, 90))
    rows = [f"{child},{stroke},{x},{y}" for child in "AB" for stroke, x, y in points]
    (tmp_path / "ink.csv").write_text("\n".join(["child,stroke,x,y", *rows]))
    names = [drawing.name for drawing in read_ink(tmp_path / "ink.csv")]
    rows = [f"ink.csv,{name},{stroke},{n}" for stroke, n in ((4, 2), (0, 3)) for name in names]
    (tmp_path / "labels.csv").write_text("\n".join(["file,drawing,stroke,label", *rows]))
    found = load_dataset("scribbles", tmp_path).examples
    assert [(e.label, e.child, e.sample.strokes[0].y[1]) for e in found] == [
        (2, "A", 90),
        (2, "B", 90),
        (3, "A", 1),
        (3, "B", 1),
    ]
