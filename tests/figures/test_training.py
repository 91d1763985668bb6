import csv

import numpy as np
import pytest
from PIL import Image

from scribblescope.figures.goodenough import CODES, keep_consistent
from scribblescope.pages.backbone import Backbone
from scribblescope.pages.download import download_backbone
from training.figures.data import load_samples
from training.figures.generator import generate_figure
from training.figures.views import View, encode_view


def write_data(folder, children):
    columns = [
        "file",
        "source",
        "child_id",
        "fold",
        "is_person",
        "score",
        *(f"item_{c}" for c in CODES),
    ]
    rows = [columns]
    for index, child in enumerate(children):
        figure = generate_figure(np.random.default_rng(index))
        Image.fromarray(figure.pixels).save(folder / f"{index}.png")
        items = np.nan_to_num(figure.items)
        rows.append([f"{index}.png", "made", child, index % 2, 1, items.sum(), *items])
    with (folder / "person.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    (folder / "not_person.csv").write_text("file,child_id,fold\n")


def test_generated_items_obey_their_needs_and_span_the_scale():
    figures = [generate_figure(np.random.default_rng(seed)) for seed in range(80)]
    for figure in figures:
        possible = {code for code, value in zip(CODES, figure.items, strict=True) if value != 0}
        assert set(keep_consistent(possible)) == possible
    totals = [np.nansum(figure.items) for figure in figures]
    assert min(totals) < 6
    assert max(totals) > 28


def test_a_child_in_two_folds_is_refused(tmp_path):
    write_data(tmp_path, "aa")
    with pytest.raises(ValueError, match="two folds"):
        load_samples(tmp_path)


def test_muon_moves_every_direction_about_equally():
    torch = pytest.importorskip("torch", reason="training needs the [train] extra")
    from training.figures.muon import Muon

    matrix = torch.zeros(25, 3)
    matrix.grad = torch.eye(25, 3) * torch.tensor([1, 0.2, -0.04])
    Muon([matrix], lr=1, weight_decay=0).step()
    assert matrix.diagonal().tolist() == pytest.approx([-1, -1, 1], abs=0.35)


def test_a_head_learns_its_views_and_is_exported_unchanged(scorer, tmp_path):
    pytest.importorskip("torch", reason="training needs the [train] extra")
    from scribblescope.figures.network import ItemNetwork
    from scribblescope.figures.scorer import clean_picture
    from training.figures.cache import fill_cache
    from training.figures.examples import load_example
    from training.figures.fitting import fit, predict, start_head
    from training.figures.head import export_heads

    write_data(tmp_path, "ab")
    samples, backbone = load_samples(tmp_path), Backbone(download_backbone())
    kinds = "plain", "generated", "altered", "coloured", "turned", "cut", "several", "doodle"
    views = [View(kind, 0, real=kind not in ("generated", "doodle")) for kind in kinds]
    views.append(View("several", 0, real=False))
    fill_cache(views, samples, backbone, tmp_path / "views", seed=0, threads=1)
    examples = [load_example(view, samples, tmp_path / "views") for view in views]
    again = encode_view(views[2], samples, backbone, 0)
    assert np.array_equal(again["features"], examples[2].tensors["features"])

    head = fit(start_head(examples), examples, steps=25, rate=3e-3, seed=0)
    trained = predict(head, examples[:1])["items"][0]
    assert np.mean((trained > 0) == samples[0].items) > 0.85
    export_heads([head], tmp_path / "head.onnx")
    shipped = ItemNetwork(backbone, tmp_path / "head.onnx").read(clean_picture(samples[0].read()))
    assert shipped.items == pytest.approx(trained, abs=0.05)
