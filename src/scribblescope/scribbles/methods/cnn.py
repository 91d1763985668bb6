"""`cnn0` and `cnn1`: the thesis's convolutional networks on x and y as a picture two rows high."""

from typing import TYPE_CHECKING

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.geometry import Polyline
from scribblescope.learning.convnets import learn_network, network_scores
from scribblescope.learning.method import State, estimator, setting
from scribblescope.scribbles.methods.thesis import LENGTH, ThesisMethod, angle_vector, fix_length

if TYPE_CHECKING:
    from torch import nn


@estimator
class _Cnn(ThesisMethod):
    source = "Vaitkevicius (2019), section 3.5.4"
    guesses = (
        "Its figures of the layers are missing: their sizes are chosen to match its parameter "
        "count. Dropout, the batch of 32 and Adam's rate of 0.001 are Keras's usual values."
    )
    needs_torch = True
    gives_probabilities = True

    epochs: int = setting(10, least=1)
    angle: bool = False
    """Add the angle vector as a third row."""

    def build(self, classes: int) -> "nn.Module":
        raise NotImplementedError

    def _pictures(self, paths: list[Polyline]) -> Floats:
        fixed = np.array([fix_length(path) for path in paths])
        rows = [fixed.real, fixed.imag, *([angle_vector(fixed)] if self.angle else [])]
        return np.stack(rows, axis=1, dtype=np.float32)[:, None]

    def _learn(self, samples: list[Polyline], labels: Ints) -> State:
        paths, labels = self._augmented(samples, labels)
        return learn_network(
            lambda: self.build(len(self.classes_)),
            self._pictures(paths),
            labels,
            epochs=self.epochs,
            seed=self.seed,
        )

    def _scores(self, samples: list[Polyline]) -> Floats:
        return network_scores(self.state_, self._pictures(samples))


@estimator
class Cnn0(_Cnn):
    """Each row is filtered and pooled alone; the rows first meet in the dense layer."""

    name = "cnn0"

    epochs: int = setting(19, least=1)

    def build(self, classes: int) -> "nn.Module":
        from torch import nn

        return nn.Sequential(
            *(nn.Conv2d(1, 16, (1, 5), padding=(0, 2)), nn.ReLU(), nn.MaxPool2d((1, 4))),
            *(nn.Conv2d(16, 32, (1, 5), padding=(0, 2)), nn.ReLU(), nn.MaxPool2d((1, 4))),
            *(nn.Flatten(), nn.Dropout(0.25)),
            *(nn.Linear(32 * (2 + self.angle) * (LENGTH // 16), 124), nn.ReLU(), nn.Dropout(0.5)),
            nn.Linear(124, classes),
        )


@estimator
class Cnn1(_Cnn):
    """No pooling, and a window that spans the rows."""

    name = "cnn1"

    def build(self, classes: int) -> "nn.Module":
        from torch import nn

        return nn.Sequential(
            *(nn.Conv2d(1, 16, (1, 5)), nn.ReLU()),
            *(nn.Conv2d(16, 42, (2 + self.angle, 5)), nn.ReLU()),
            *(nn.Flatten(), nn.Dropout(0.25)),
            *(nn.Linear(42 * (LENGTH - 8), 128), nn.ReLU(), nn.Dropout(0.5)),
            nn.Linear(128, classes),
        )
