"""`svm`: a support vector machine on the angle vector."""

from typing import Any

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.geometry import Polyline
from scribblescope.learning.learners import learn_svm, svm_scores
from scribblescope.learning.method import State, estimator, setting
from scribblescope.scribbles.methods.thesis import ANGLE_GUESS, ThesisMethod, angle_features


@estimator
class Svm(ThesisMethod):
    name = "svm"
    source = "Vaitkevicius (2019), section 3.5.2"
    guesses = f"{ANGLE_GUESS} The search grid spans the values in its table 3.2."
    holds_samples = True

    c: float = setting(30.0, least=1e-9)
    gamma: float = setting(0.04, least=1e-9)

    def candidates(self) -> list[dict[str, Any]]:
        return [{"c": c, "gamma": g} for c in (1.0, 15.0, 30.0) for g in (0.01, 0.04, 0.1, 0.15)]

    def _learn(self, samples: list[Polyline], labels: Ints) -> State:
        paths, labels = self._augmented(samples, labels)
        return learn_svm(angle_features(paths), labels, c=self.c, gamma=self.gamma)

    def _scores(self, samples: list[Polyline]) -> Floats:
        return svm_scores(self.state_, angle_features(samples))
