"""`forest`: a random forest on the angle vector."""

from typing import Any

from sklearn.model_selection import ParameterSampler

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.geometry import Polyline
from scribblescope.learning.learners import forest_scores, learn_forest
from scribblescope.learning.method import State, estimator, setting
from scribblescope.scribbles.methods.thesis import ANGLE_GUESS, ThesisMethod, angle_features


@estimator
class Forest(ThesisMethod):
    name = "forest"
    source = "Vaitkevicius (2019), section 3.5.3"
    guesses = f"{ANGLE_GUESS} The random search draws six settings from those in its table 3.3."
    gives_probabilities = True

    trees: int = setting(1700, least=1, most=100_000)
    depth: int = 30
    """0 sets no limit."""

    def candidates(self) -> list[dict[str, Any]]:
        space = {"trees": [10, 100, 500, 1700], "depth": [0, 20, 30, 40]}
        return list(ParameterSampler(space, 6, random_state=self.seed))

    def _learn(self, samples: list[Polyline], labels: Ints) -> State:
        paths, labels = self._augmented(samples, labels)
        features = angle_features(paths)
        return learn_forest(features, labels, trees=self.trees, depth=self.depth, seed=self.seed)

    def _scores(self, samples: list[Polyline]) -> Floats:
        return forest_scores(self.state_, angle_features(samples))
