"""Lay out the real children's strokes as a lab's folder, for the study in docs/researchers.md."""

import argparse
from collections import defaultdict
from pathlib import Path

from scribblescope.evaluation.datasets.stroke_data import read_records
from scribblescope.tables.writing import save_csv


def write_folder(data: Path, folder: Path) -> None:
    """Write `data/CHILD/TASK.csv` for each drawing, and `children.csv` with the ages."""
    drawings, ages = defaultdict(list), {}
    for file in sorted((data / "strokes").glob("*.jsonl.gz")):
        for record in read_records(file):
            if record["source"] == "children":
                number = int(record["id"].rpartition("-")[2])
                points = zip(record["x"], record["y"], strict=True)
                drawings[record["group"], record["prompt"]] += [(number, *at) for at in points]
                ages[record["group"]] = record["age"]
    codes = {group: f"C{number:03}" for number, group in enumerate(sorted(ages), 1)}
    for (group, task), rows in drawings.items():
        in_order = sorted(rows, key=lambda row: row[0])
        save_csv(folder / "data" / codes[group] / f"{task}.csv", ["stroke", "x", "y"], in_order)
    children = ((code, ages[group]) for group, code in codes.items())
    save_csv(folder / "children.csv", ["child", "age_years"], children)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with strokes/")
    parser.add_argument("folder", type=Path, help="where to write")
    write_folder(**vars(parser.parse_args()))
