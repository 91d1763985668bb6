"""Note which samples the shipped models learned from, so that `compare` can tell them."""

import argparse
from pathlib import Path

from scribblescope.core.files import find_files
from scribblescope.evaluation.datasets.seen import (
    FINGERPRINTS,
    fingerprint_file,
    fingerprint_stroke,
)
from scribblescope.evaluation.datasets.stroke_data import read_records
from scribblescope.ink.model import Stroke

_PICTURES = ("figures", "paper/pencil", "paper/felt-tip", "stages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of training data")
    data = parser.parse_args().data
    strokes = (
        Stroke(record["x"], record["y"])
        for name in ("labelled", "ambiguous")
        for record in read_records(data / "strokes" / f"{name}.jsonl.gz")
    )
    found = {
        *map(fingerprint_stroke, strokes),
        *(fingerprint_file(file) for folder in _PICTURES for file in find_files(data / folder)),
    }
    FINGERPRINTS.write_bytes(b"".join(sorted(filter(None, found))))


if __name__ == "__main__":
    main()
