import numpy as np
import pytest

from scribblescope.figures.goodenough import CODES, keep_consistent
from training.figures.data import load_samples
from training.figures.generator import generate_figure


def test_generated_items_obey_their_needs_and_span_the_scale():
    figures = [generate_figure(np.random.default_rng(seed)) for seed in range(80)]
    for figure in figures:
        possible = {code for code, value in zip(CODES, figure.items, strict=True) if value != 0}
        assert set(keep_consistent(possible)) == possible
    totals = [np.nansum(figure.items) for figure in figures]
    assert min(totals) < 6
    assert max(totals) > 28


def test_a_child_in_two_folds_is_refused(tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "person.csv").write_text("file,child_id,fold\n1.png,a,0\n2.png,a,1\n")
    with pytest.raises(ValueError, match="two folds"):
        load_samples(tmp_path)


def test_no_example_shows_a_drawing_from_home_or_from_another_fold(shared_data, monkeypatch):
    pytest.importorskip("torch", reason="training needs the [train] extra")
    from training.figures import examples

    monkeypatch.setattr(examples, "cut_out", lambda sample, twin: sample)
    pool = examples.Pool(load_samples(shared_data), 2, np.random.default_rng(0))
    drawn = [pool.draw_person() for _ in range(900)]
    assert {sample.fold for sample in drawn} == {2}
    assert {sample.source for sample in drawn} >= {"pencil", "kiddraw"}
    assert "home" not in {sample.source for sample in drawn}


@pytest.mark.parametrize(
    ("name", "make"),
    [("FINDER", "make_pages"), ("ITEMS", "make_closeups"), ("SECOND", "make_closeups")],
)
def test_a_network_learns_its_examples_and_is_exported_unchanged(backbone, tmp_path, name, make):
    torch = pytest.importorskip("torch", reason="training needs the [train] extra")
    from scribblescope.learning.sessions import open_session
    from scribblescope.pages.backbone import load_backbone
    from training.figures import examples, losses, train
    from training.pictures import fitting
    from training.pictures.blocks import TOKENS
    from training.pictures.shelf import DEVICE, Shelf

    course, rng = getattr(train, name), np.random.default_rng(0)
    loss = losses.compute_label_loss if course.teacher else course.loss
    made = getattr(examples, make)(examples.Pool([], examples.COMMON, rng), rng)
    shelf = Shelf.join([next(made)])
    batch = shelf.take(np.array([0]), shelf.rows)
    before = course.build().to(DEVICE)
    plan = fitting.Plan(steps=3, batch=1, rate=2e-3, most=60)
    after = fitting.fit(before, shelf, np.array([True]), loss, plan, seed=0)
    with torch.no_grad():
        first, last = (loss(fitting.predict(one.train(), batch), batch) for one in (before, after))
        expected = after.eval()(*(batch[key] for key in TOKENS))[0]
    assert last < first
    train.export(course, after, tmp_path)
    graph = (tmp_path / f"{course.name}.onnx").read_bytes()
    assert len(graph) < 9e6
    session = (load_backbone(backbone).open_deeper if name == "SECOND" else open_session)(graph)
    exported = session.run(None, {key: batch[key].cpu().numpy() for key in TOKENS})[0]
    assert exported == pytest.approx(expected.cpu().numpy(), abs=0.15)


def test_both_views_of_a_closeup_have_its_parts_where_its_ink_is():
    from training.figures.closeups import shift_closeup

    picture = np.full((140, 84, 3), 255, np.uint8)
    picture[30:34, 10:14] = 0
    for seed in range(6):
        moved, parts = shift_closeup(
            picture, np.array([[12 / 84, 32 / 140, 3]]), np.random.default_rng(seed)
        )
        x, y = (parts[0, :2] * moved.shape[1::-1]).astype(int)
        assert moved.shape == (154, 98, 3)
        assert x > 70
        assert moved[y, x].max() < 100
