"""Fit the probabilities to drawings that the network which read them never saw."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax

from scribblescope.core.arrays import Floats
from scribblescope.stages.review import Calibration

_PULL = 2.0  # toward no shift, which decides it for the kinds that have few examples


def fit_calibration(stages: Floats, votes: Floats, kinds: Floats, shown: Floats) -> Calibration:
    """`stages` (n, 4) and `kinds` (n, 8) are log-odds; `votes` and `shown` their labels, or NaN."""

    def stage_loss(values: Floats) -> float:
        fit = log_softmax(values[0] * stages + values[1:], axis=1)
        return _PULL * values[1:] @ values[1:] - np.nansum(votes * fit)

    def kind_loss(values: Floats) -> float:
        odds = values[0] * kinds + values[1:]
        fit = shown * log_expit(odds) + (1 - shown) * log_expit(-odds)
        return _PULL * values[1:] @ values[1:] - np.nansum(fit)

    fitted = [
        minimize(loss, np.eye(1 + labels.shape[1])[0]).x.round(3).tolist()
        for loss, labels in ((stage_loss, votes), (kind_loss, shown))
    ]
    return Calibration(fitted[0][0], fitted[0][1:], fitted[1][0], fitted[1][1:])


def save_calibration(calibration: Calibration, folder: Path) -> None:
    text = json.dumps(asdict(calibration), indent=2)
    (folder / "calibration.json").write_text(f"{text}\n", encoding="utf-8", newline="\n")
