"""What the picture models share in training."""

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs the [train] extra")

from training.figures.head import FinderHead, ItemHead  # noqa: E402
from training.figures.train import swap_views  # noqa: E402
from training.pictures import courses, fitting  # noqa: E402
from training.pictures.blocks import TOKENS, Network  # noqa: E402
from training.pictures.muon import Muon  # noqa: E402
from training.pictures.shelf import DEVICE, Shelf  # noqa: E402


def make_shelf(rows, folds):
    torch.manual_seed(0)
    return Shelf.join(
        [
            {
                "features": torch.randn(count, 384),
                "places": torch.rand(count, 4) * 0.9 + 0.05,
                "log_counts": torch.rand(count),
                "rows": torch.tensor([count]),
                "fold": torch.tensor([fold]),
            }
            for count, fold in zip(rows, folds, strict=True)
        ]
    )


def test_a_batch_keeps_the_summary_row_first_and_only_an_examples_own_patches():
    batch = make_shelf([5, 9, 3], [0, 1, 2]).take(np.array([1, 2]), np.array([6, 3]))
    long, short = batch["patch_index"].tolist()
    assert long[0] == 5
    assert len(set(long)) == 6
    assert set(long) < set(range(5, 14))
    assert (short[0], sorted(short[1:3]), short[3:]) == (14, [15, 16], [-1] * 3)


@pytest.mark.parametrize("head", [FinderHead, ItemHead])
def test_padding_and_the_order_of_patches_change_no_output(backbone, monkeypatch, head):
    monkeypatch.setattr(fitting, "_BFLOAT16", False)
    shelf, network = make_shelf([30, 7], [0, 0]), Network(head(), depth=1)
    together = fitting.read_shelf(network, shelf)
    alone = network(*(shelf.tensors[name][None, 30:] for name in TOKENS))
    for read, expected in zip(together.values(), alone, strict=True):
        own = read[30:] if expected.ndim == 3 else read[1]
        assert torch.allclose(own.float(), expected[0], atol=0.01)


class Witness(torch.nn.Module):
    """A network whose output tells the folds that it, or its teacher, has learned from."""

    inputs, names = ("fold",), ("known",)

    def __init__(self):
        super().__init__()
        self.register_buffer("known", torch.zeros(6))
        self.unused = torch.nn.Parameter(torch.zeros(96, 96))
        self.bias = torch.nn.Parameter(torch.zeros(1))

    def forward(self, fold):
        if self.training:
            self.known[fold.long()] = 1
        return (self.known.expand(len(fold), -1) + 0 * (self.unused.sum() + self.bias),)


def test_neither_a_network_nor_its_teacher_learns_from_the_fold_that_it_is_measured_on(tmp_path):
    notes = []

    def loss(outputs, batch):
        notes.extend(batch.get("taught_known", [])[:1])
        return outputs["known"].sum()

    plans = fitting.Plan(1, 2, 0.1), fitting.Plan(6, 2, 0.1, common=0.2)
    teacher = courses.Course("teacher", Witness, loss, *plans)
    course = courses.Course("pupil", Witness, loss, *plans, teacher=teacher)
    for fold, model in courses.teach(course, make_shelf([2] * 6, range(-1, 5)), tmp_path):
        assert model.known.tolist() == [one != fold for one in range(5)] + [1]
        expected = [0.8] * 5 if fold == 5 else model.known[:5].tolist()
        assert notes[-1][:5].tolist() == pytest.approx(expected, abs=0.01)


def test_each_view_is_set_the_items_of_the_other_and_its_own_kinds():
    notes = swap_views({"items": torch.arange(4)[:, None], "kinds": torch.arange(4)})
    assert notes["items"][:, 0].tolist() == [1, 0, 3, 2]
    assert notes["kinds"].tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("shape", [(96, 200), (200, 96)])
def test_muon_steps_as_pytorchs_does(shape):
    torch.manual_seed(0)
    gradient = torch.randn(shape, device=DEVICE)
    ours, theirs = (torch.nn.Parameter(torch.zeros_like(gradient)) for _ in range(2))
    ours.grad, theirs.grad = gradient, gradient.clone()
    Muon([{"params": [ours], "lr": 1}]).step()
    torch.optim.Muon([theirs], lr=1, ns_steps=4, adjust_lr_fn="match_rms_adamw").step()
    assert (ours - theirs).norm() < 0.05 * theirs.norm()
