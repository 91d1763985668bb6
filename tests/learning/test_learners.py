"""The models kept as arrays answer as scikit-learn's own objects do."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from scribblescope.learning import learners
from scribblescope.learning.probabilities import fit_temperature, softmax


@pytest.fixture(params=[2, 5])
def blobs(request):
    features, labels = make_blobs(300, 4, centers=request.param, cluster_std=6, random_state=0)
    return features[:200], labels[:200], features[200:]


def test_svm(blobs):
    features, labels, unseen = blobs
    scores = learners.svm_scores(learners.learn_svm(features, labels, c=3, gamma=0.02), unseen)
    expected = SVC(C=3, gamma=0.02, break_ties=True).fit(features, labels).predict(unseen)
    assert (scores.argmax(axis=1) == expected).all()


def test_forest(blobs):
    features, labels, unseen = blobs
    state = learners.learn_forest(features, labels, trees=20, depth=4, seed=1)
    shares = (
        RandomForestClassifier(20, max_depth=4, random_state=1)
        .fit(features, labels)
        .predict_proba(unseen)
    )
    expected = (20 * shares + 1 / shares.shape[1]) / 21
    assert softmax(learners.forest_scores(state, unseen)) == pytest.approx(expected, abs=1e-3)


def test_linear(blobs):
    features, labels, unseen = blobs
    scores = learners.linear_scores(learners.learn_linear(features, labels, c=1), unseen)
    expected = LogisticRegression(max_iter=2000).fit(features, labels).predict_proba(unseen)
    assert softmax(scores) == pytest.approx(expected)


def test_a_known_temperature_is_recovered():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 6, (3000, 4))
    labels = (scores / 3 + rng.gumbel(size=scores.shape)).argmax(axis=1)
    assert fit_temperature(scores, labels) == pytest.approx(3, rel=0.1)
