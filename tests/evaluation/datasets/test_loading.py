import shutil

import pytest
from xlsxwriter import Workbook

from scribblescope import InputError, load_dataset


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
