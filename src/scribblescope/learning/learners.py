"""scikit-learn's models, kept as plain arrays.

A saved model must be safe to open from a stranger and must outlive scikit-learn's versions. Its
own objects are neither: their layout changes, and its C code trusts their indices. NumPy checks
every index used here.
"""

from itertools import combinations

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.learning.method import State


def learn_svm(features: Floats, labels: Ints, *, c: float, gamma: float | None) -> State:
    from sklearn.svm import SVC

    gamma = gamma or 1 / (features.shape[1] * (features.var() or 1))
    machine = SVC(C=c, gamma=gamma, cache_size=500).fit(features, labels)
    sign = -1 if len(machine.classes_) == 2 else 1  # scikit-learn flips these for two classes
    return {
        "vectors": machine.support_vectors_,
        "counts": machine.n_support_,
        "weights": sign * machine.dual_coef_,
        "offsets": sign * machine.intercept_,
        "gamma": np.array(gamma),
    }


def svm_scores(state: State, features: Floats) -> Floats:
    """Votes of the one-against-one machines, their margins breaking ties, as in scikit-learn."""
    from sklearn.metrics.pairwise import rbf_kernel

    kernel = rbf_kernel(features, state["vectors"], gamma=float(state["gamma"]))
    edges = np.cumsum([0, *state["counts"]])
    sums = [kernel[:, a:b] @ state["weights"][:, a:b].T for a, b in zip(edges, edges[1:])]  # noqa: B905, RUF007
    votes, margins = np.zeros((2, len(features), len(sums)))
    for offset, (i, j) in zip(state["offsets"], combinations(range(len(sums)), 2), strict=True):
        margin = sums[i][:, j - 1] + sums[j][:, i] + offset
        votes[:, i] += margin > 0
        votes[:, j] += margin <= 0
        margins[:, i] += margin
        margins[:, j] -= margin
    scores: Floats = votes + margins / (3 * (np.abs(margins) + 1))
    return scores


def learn_forest(features: Floats, labels: Ints, *, trees: int, depth: int, seed: int) -> State:
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(trees, max_depth=depth or None, random_state=seed, n_jobs=-1)
    grown = [member.tree_ for member in forest.fit(features, labels).estimators_]
    return {
        "sizes": np.array([tree.node_count for tree in grown]),
        "children": np.concatenate(
            [np.c_[tree.children_left, tree.children_right] for tree in grown], dtype=np.int32
        ),
        "feature": np.concatenate([tree.feature for tree in grown], dtype=np.int32),
        "threshold": np.concatenate([tree.threshold for tree in grown]),
        "shares": np.concatenate([tree.value[:, 0] for tree in grown], dtype=np.float16),
    }


def forest_scores(state: State, features: Floats) -> Floats:
    """Log of the trees' mean class shares, with one undecided tree so that none is certain."""
    features = features.astype(np.float32)  # as the trees saw them
    children, shares = state["children"], state["shares"]
    total = np.full((len(features), shares.shape[1]), 1 / shares.shape[1])
    for root in np.cumsum(state["sizes"]) - state["sizes"]:
        nodes = np.full(len(features), root)
        while len(rows := np.flatnonzero(children[nodes, 0] >= 0)):
            at = nodes[rows]
            right = features[rows, state["feature"][at]] > state["threshold"][at]
            nodes[rows] = root + children[at, right.astype(int)]
            if (nodes[rows] <= at).any():
                raise InputError("the model's trees are damaged")
        total += shares[nodes]
    return np.log(total)


def learn_linear(features: Floats, labels: Ints, *, c: float) -> State:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=c, max_iter=2000).fit(features, labels)
    weights = np.c_[model.coef_, model.intercept_]
    return {"weights": np.r_[0 * weights, weights] if len(weights) == 1 else weights}


def linear_scores(state: State, features: Floats) -> Floats:
    scores: Floats = features @ state["weights"][:, :-1].T + state["weights"][:, -1]
    return scores
