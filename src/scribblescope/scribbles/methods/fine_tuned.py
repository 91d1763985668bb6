"""`default`: the shipped networks, fine-tuned on the user's strokes."""

from typing import Any

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.geometry import to_path
from scribblescope.ink.model import Drawing
from scribblescope.learning.method import State, estimator, setting
from scribblescope.learning.networks import seeded
from scribblescope.scribbles.classifier import MODEL_FOLDER, Classifier
from scribblescope.scribbles.kellogg import DOT
from scribblescope.scribbles.methods.base import StrokeMethod, as_single
from scribblescope.scribbles.shapes import SHAPE_OF

_COPIES = 8


@estimator
class FineTuned(StrokeMethod):
    """Generated strokes of every class are mixed in, so that those the user lacks are kept."""

    name = "default"
    uses_shipped = True
    source = "This project"
    needs_torch = True
    gives_probabilities = True

    steps: int = setting(300, least=1)

    def classifier(self) -> Classifier:
        """The fitted networks with all 21 classes; `predict_proba` keeps to those trained on."""
        return Classifier(self.state_["path"], self.state_["picture"], evidence=self.evidence())

    def _prepare(self, sample: Any) -> Drawing:
        return as_single(sample)

    def _learn(self, samples: list[Drawing], labels: Ints) -> State:
        from scribblescope.scribbles import lessons
        from scribblescope.scribbles.networks import Networks

        rng, numbers = np.random.default_rng(self.seed), np.array(list(self.kellogg_classes()))
        shaped = np.flatnonzero(numbers[labels] != DOT)
        paths = [to_path(samples[at].strokes[0]) for at in shaped]
        targets = lessons.one_hot([SHAPE_OF[number] for number in numbers[labels[shaped]]])
        own = lessons.varied(paths, targets, _COPIES, rng)
        steps = min(self.steps, 40 + len(paths))  # a few strokes must not be learned by heart
        generated = lessons.generated(min(8 * steps, 4000), rng)
        compounds = lessons.compounds(generated, steps, rng)
        with seeded(self.seed):
            networks = Networks.load(MODEL_FOLDER / "trainable.safetensors")
            mix = [(own, 40), (generated, 20), (compounds, 4)]
            for network in networks.children():
                lessons.teach(network, mix, steps, rate=4e-4, rng=rng)
        fitted = networks.classifier()
        return {"path": fitted.path, "picture": fitted.picture}

    def _scores(self, samples: list[Drawing]) -> Floats:
        scores: Floats = np.log(self.classifier().probabilities(samples)[:, self.classes_] + 1e-12)
        return scores
