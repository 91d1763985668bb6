"""`compare` and `audit` from Python, with classifiers that are not ours."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline

from scribblescope import (
    InputError,
    PageFeatures,
    StrokeFeatures,
    audit,
    classify,
    compare,
    load_dataset,
    make_method,
    score,
)
from scribblescope.core.errors import OutputError, ValidityWarning
from scribblescope.evaluation.comparison.trials import uses_shipped
from scribblescope.evaluation.datasets import seen
from tests.study.making import person_page


@pytest.fixture
def data(class_folders):
    return load_dataset("scribbles", class_folders)


def forest():
    return make_pipeline(StrokeFeatures(), RandomForestClassifier(20, random_state=0))


def test_anyones_classifiers_are_compared_and_reported(data, tmp_path):
    ridge = make_pipeline(StrokeFeatures(), RidgeClassifier())
    search = GridSearchCV(
        forest(), {"strokefeatures__kind": ["angles", "outline"]}, cv=GroupKFold(2)
    )
    methods = {"<forest>": forest(), "ridge": ridge, "search": search, "ours": "knn-dtw-aligned"}
    found = compare(data, methods, folds=2)
    table = found.to_pandas().set_index("method")
    assert list(table.index) == [*methods, "majority class"]
    assert (table.accuracy.iloc[:-1] > table.accuracy.iloc[-1] + 0.15).all()
    assert found["ridge"].probabilities.sum(axis=1) == pytest.approx(1)
    assert not hasattr(ridge, "classes_")
    assert "&lt;forest&gt;" in found.save(tmp_path / "r").read_text("utf-8")
    with (tmp_path / "r/summary.csv").open(encoding="utf-8-sig") as stream:
        assert next(csv.reader(stream)) == ["method", *table.columns]


def test_children_are_never_passed_as_weights(data):
    class Unweighted(DummyClassifier):
        def fit(self, X, y, sample_weight=None):
            assert sample_weight is None
            assert any(sample is X[0] for sample in data.samples())
            return super().fit(X, y)

    assert compare(data, {"dummy": Unweighted()})["dummy"].metrics.accuracy == pytest.approx(1 / 3)


def test_our_method_in_a_pipeline_still_hears_of_the_children(data):
    with pytest.warns(ValidityWarning, match="split by sample"):
        make_method("scribbles", "svm").fit(data.samples(), data.labels, data.labels)
    found = compare(data, {"svm": make_pipeline(make_method("scribbles", "svm"))}, folds=2)
    assert found["svm"].first[-1].notes_ == []
    pair = replace(data, examples=[e for e in data.examples if e.child in ("c0", "c1")])
    with pytest.warns(ValidityWarning, match="split by sample"):
        compare(pair, {"svm": make_pipeline(make_method("scribbles", "svm"))})
    with pytest.warns(ValidityWarning):
        assert "split by sample" in " ".join(compare(pair, ["svm"]).notes)


def test_wrong_arguments_say_what_to_do(data):
    with pytest.raises(TypeError) as caught:
        compare(data, {"bare": RandomForestClassifier()})
    assert "StrokeFeatures" in caught.value.__notes__[0]
    for arguments, cause in [
        (("folder",), "load_dataset"),
        ((data, [forest()]), "in a dict"),
        ((data, {"class": RandomForestClassifier}), "not a classifier"),
    ]:
        with pytest.raises(InputError, match=cause):
            compare(*arguments)


def test_the_audit_takes_anyones_classifier(data):
    wrong = replace(data.examples[0], label=15)
    found = audit(replace(data, examples=[wrong, *data.examples[1:]]), forest())
    assert (found[0].sample, found[0].label) == (wrong.name, "15 Spiral line")
    assert found[:2].to_pandas()["rank"].tolist() == [1, 2]
    assert found._repr_png_().startswith(b"\x89PNG")


def test_a_report_replaces_only_an_earlier_report(data, tmp_path):
    found = audit(data, forest(), folds=2)
    assert found.save(tmp_path) == found.save(tmp_path)
    (tmp_path / "audit.csv").write_text("sample,my verdict\n")
    with pytest.raises(OutputError, match="not an earlier result"):
        found.save(tmp_path)
    (tmp_path / "summary.csv").write_text("child,age\n")
    with pytest.raises(OutputError, match=r"summary\.csv"):
        compare(data, {}).save(tmp_path)
    assert not (tmp_path / "report.html").exists()


def test_training_samples_are_known_by_content(data, class_folders, monkeypatch):
    assert not data.trained_shipped
    known = {seen.fingerprint_stroke(data.samples()[20].strokes[0])}
    monkeypatch.setattr(seen, "_shipped", lambda: known)
    again, shipped = load_dataset("scribbles", class_folders), DummyClassifier()
    shipped.uses_shipped = True
    with pytest.warns(ValidityWarning, match="learned from 1 of these.*for mine are inflated"):
        compare(again, {"mine": shipped, "other": DummyClassifier()})
    assert uses_shipped(make_pipeline(PageFeatures("items"), DummyClassifier()))
    assert not uses_shipped(make_pipeline(PageFeatures("hog"), DummyClassifier()))


@pytest.mark.parametrize("method", [forest(), make_method("scribbles", "knn-dtw-aligned")])
def test_classify_takes_a_method_that_was_just_fitted(method, data):
    with pytest.raises(InputError, match="not been fitted"):
        classify(data.samples(), model=method)
    found = classify(data.samples(), model=method.fit(data.samples(), data.labels))
    assert [answer.class_id for answer in found] == method.predict(data.samples()).tolist()
    assert "your own model" in found.caveat
    with pytest.raises(InputError, match="not Kellogg's numbers"):
        classify(data.samples(), model=forest().fit(data.samples(), data.labels.astype(str)))


def test_score_takes_a_method_that_was_just_fitted(backbone):
    pages = [person_page(seed) for seed in range(2)]
    method = make_pipeline(PageFeatures(), DummyClassifier(strategy="constant", constant=11))
    (found,) = score(pages[0], model=method.fit(pages, np.array([5, 11])))
    assert (found.score_low, found.score_high) == (32, 35)
