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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with strokes/ and figures/")
    data = parser.parse_args().data
    strokes = (
        Stroke(record["x"], record["y"])
        for name in ("labelled", "ambiguous")
        for record in read_records(data / "strokes" / f"{name}.jsonl.gz")
    )
    found = {
        *map(fingerprint_stroke, strokes),
        *map(fingerprint_file, find_files(data / "figures")),
    }
    FINGERPRINTS.write_bytes(b"".join(sorted(filter(None, found))))


if __name__ == "__main__":
    main()
