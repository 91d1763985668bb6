"""Speed and memory of `score` and `stage`: python -m benchmarks.score DATA

The pencil photos, scans and free drawings are real, from the training data; the large photos and
the PDF are made from the pencil ones. The peer is the whole of the same backbone and nothing else,
in PyTorch at 32 bits, on pictures that are in memory at 224 pixels.
"""

import argparse
import csv
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch
from PIL import Image
from transformers import Dinov2Config, Dinov2Model

from benchmarks.timing import CORES, Run, best_time, print_table, run_command
from scribblescope.pages.download import download_backbone

_BATCH = 16
_CLASS = 30


def copy_pictures(folder: Path, files: list[Path]) -> Path:
    folder.mkdir()
    for number, file in enumerate(files):
        shutil.copyfile(file, folder / f"{number}{file.suffix}")
    return folder


def enlarge_photos(folder: Path, files: list[Path]) -> Path:
    folder.mkdir()
    for file in files:
        Image.open(file).resize((3000, 4000)).save(folder / file.name, quality=92)
    return folder


def write_pdf(path: Path, files: list[Path]) -> Path:
    first, *others = map(Image.open, files)
    first.save(path, save_all=True, append_images=others, resolution=200)
    return path


def time_job(command: str, path: Path, pages: int) -> Run:
    output = path.with_name(f"{path.name}-{command}.csv")
    run = run_command(command, path, "-o", output)
    with output.open(encoding="utf-8-sig", newline="") as file:
        rows = sum(row["status"] != "blank" for row in csv.DictReader(file))
    if rows < 0.99 * pages:
        raise SystemExit(f"{path.name}: {rows} of {pages} pages were read")
    return run


def time_backbone() -> float:
    """Seconds a picture. The time does not depend on the weights' values, so none are loaded."""
    config = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
    model, batch = Dinov2Model(config).eval(), torch.randn(_BATCH, 3, 224, 224)
    torch.set_num_threads(CORES)
    with torch.inference_mode():
        return best_time(lambda: model(batch)) / _BATCH


def measure(data: Path, commands: list[str], folder: Path) -> Iterator[tuple[object, ...]]:
    pencil = sorted((data / "paper" / "pencil").glob("???.jpg"))
    scans = sorted((data / "figures" / "person").iterdir())
    free = sorted((data / "stages" / "pictures").iterdir())[::3]
    inputs = (
        ("Pencil photos", len(pencil), copy_pictures(folder / "pencil", pencil)),
        ("Small scans", len(scans), copy_pictures(folder / "scans", scans)),
        ("Small free drawings", len(free), copy_pictures(folder / "free", free)),
        ("One photo", 1, copy_pictures(folder / "one", pencil[:1])),
        ("12-megapixel photos", _CLASS, enlarge_photos(folder / "large", pencil[:_CLASS])),
        ("Photos in one PDF", _CLASS, write_pdf(folder / "class.pdf", pencil[:_CLASS])),
    )
    peer = time_backbone()
    yield "The bare backbone", "", _BATCH, f"{peer * _BATCH:.1f}", f"{1 / peer:.1f}", 1, ""
    for command in commands:
        for name, count, path in inputs:
            seconds, peak = time_job(command, path, count)
            rates = f"{count / seconds:.1f}", f"{count / seconds * peer:.2f}"
            yield name, f"`{command}`", count, f"{seconds:.1f}", *rates, f"{peak:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--commands", nargs="+", default=["score", "stage"])
    options = parser.parse_args()
    download_backbone()
    header = "Input", "Command", "Pages", "Seconds", "Pages a second", "Times the peer", "Peak MB"
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, measure(options.data, options.commands, Path(folder)))


if __name__ == "__main__":
    main()
