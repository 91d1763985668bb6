"""From a model's scores to probabilities that mean what they say."""

import numpy as np

from scribblescope.core.arrays import Floats, Ints


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares


def fit_temperature(scores: Floats, labels: Ints) -> float:
    """The divisor of held-out scores that makes their softmax fit the labels best.

    As in Platt scaling, one extra doubtful case keeps a perfect sample from giving certainty.
    """
    doubt = 1 / (len(labels) + 2)
    targets = np.eye(scores.shape[1])[labels] * (1 - doubt) + doubt / scores.shape[1]
    candidates = np.geomspace(1e-3, 1e2, 400) * (scores.std() or 1)
    losses = [-(targets * np.log(softmax(scores / value) + 1e-300)).sum() for value in candidates]
    return float(candidates[np.argmin(losses)])


def to_probability(log_odds: Floats) -> Floats:
    """The logistic function, in a form that cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
