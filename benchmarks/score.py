"""Speed and memory of `score`: python -m benchmarks.score

The pages are drawn afresh from a seed that training does not use. Most are plain figures, as most
of the real ones are; detailed figures get a second look, and have a row of their own. The peer is
the same backbone and nothing else, in PyTorch at 32 bits, on pictures in memory at 224 pixels.
"""

import argparse
import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image
from transformers import Dinov2Config, Dinov2Model

from benchmarks.timing import CORES, Run, best_time, print_table, run_command
from scribblescope.core.parallel import map_in_threads
from scribblescope.pages.download import download_backbone
from scribblescope.pages.model import Pixels
from training.figures import photos
from training.figures.generator import generate_figure

_DISTINCT = 100  # drawings; nothing is cached between pages, so repeats cost as much
_BATCH = 16
_KINDS = {"face": 0.1, "tadpole": 0.2, "stick": 0.35, "simple": 0.3, "dressed": 0.05}


def draw_scan(number: int, kind: str | None = None) -> Pixels:
    """A grey A4 sheet at 150 dots an inch."""
    rng = np.random.default_rng([2024, number])
    kind = kind or str(rng.choice(list(_KINDS), p=list(_KINDS.values())))
    return photos.lay_on_sheet(generate_figure(rng, kind).pixels, rng, 1754)


def draw_photo(number: int) -> Pixels:
    """A sheet on a table at 4,000 x 3,000 pixels, with a sensor's noise."""
    rng = np.random.default_rng(number)
    photo = photos.photograph(photos.colour_sheet(draw_scan(number), rng), rng, side=2000)
    large = cv2.resize(photo, None, fx=2, fy=2)
    return np.asarray(cv2.subtract(large, rng.integers(10, size=large.shape, dtype=np.uint8)))


def write_pictures(folder: Path, pictures: list[Pixels], count: int, suffix: str) -> Path:
    folder.mkdir()
    encoded = [cv2.imencode(suffix, picture)[1].tobytes() for picture in pictures]
    for number in range(count):
        (folder / f"{number}{suffix}").write_bytes(encoded[number % len(encoded)])
    return folder


def write_pdf(path: Path, scans: list[Pixels], count: int) -> Path:
    images = [Image.fromarray(scan) for scan in scans]
    first, *others = (images[number % len(images)].copy() for number in range(count))
    first.save(path, save_all=True, append_images=others, resolution=150)
    return path


def time_score(path: Path, pages: int) -> Run:
    output = path.with_name(f"{path.name}.csv")
    run = run_command("score", path, "-o", output)
    with output.open(encoding="utf-8-sig", newline="") as file:
        rows = sum(row["status"] != "blank" for row in csv.DictReader(file))
    if rows != pages:
        raise SystemExit(f"{path.name}: {rows} of {pages} pages were scored")
    return run


def time_backbone() -> float:
    """Seconds a picture. The time does not depend on the weights' values, so none are loaded."""
    config = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
    model, batch = Dinov2Model(config).eval(), torch.randn(_BATCH, 3, 224, 224)
    torch.set_num_threads(CORES)
    with torch.inference_mode():
        return best_time(lambda: model(batch)) / _BATCH


def measure(options: argparse.Namespace, folder: Path) -> Iterator[tuple[object, ...]]:
    scans = list(map_in_threads(draw_scan, range(min(options.scans, _DISTINCT))))
    shots = list(map_in_threads(draw_photo, range(min(options.photos, 10))))
    peer = time_backbone()
    yield (
        "The bare backbone, PyTorch fp32",
        _BATCH,
        f"{peer * _BATCH:.1f}",
        f"{1 / peer:.1f}",
        1,
        "",
    )
    few = max(1, options.scans // 10)
    dressed = [draw_scan(number, "dressed") for number in range(min(few, 20))]
    for name, count, path in (
        ("One scan", 1, write_pictures(folder / "one", scans, 1, ".png")),
        ("Scans, PNG", few, write_pictures(folder / "few", scans, few, ".png")),
        ("Scans, PNG", options.scans, write_pictures(folder / "all", scans, options.scans, ".png")),
        ("Scans of detailed figures", few, write_pictures(folder / "fine", dressed, few, ".png")),
        ("Scans in one PDF", few, write_pdf(folder / "scans.pdf", scans, few)),
        (
            "12-megapixel photos, JPEG",
            options.photos,
            write_pictures(folder / "photos", shots, options.photos, ".jpg"),
        ),
    ):
        seconds, peak = time_score(path, count)
        rate = count / seconds
        yield name, count, f"{seconds:.1f}", f"{rate:.1f}", f"{rate * peer:.2f}", f"{peak:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=1000, help="and a tenth as many")
    parser.add_argument("--photos", type=int, default=30)
    options = parser.parse_args()
    download_backbone()
    header = "Input", "Pages", "Seconds", "Pages a second", "Times the backbone", "Peak MB"
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, measure(options, Path(folder)))


if __name__ == "__main__":
    main()
