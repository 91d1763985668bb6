"""`sketch-a-net`: a convolutional network with the large first filters that sketches need."""

from typing import TYPE_CHECKING

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.figures.methods.base import PAPER, FigureMethod, FigureSample
from scribblescope.learning.convnets import learn_network, network_scores
from scribblescope.learning.method import State, estimator, setting

if TYPE_CHECKING:
    from torch import nn

_SIDE = 225


@estimator
class SketchANet(FigureMethod):
    name = "sketch-a-net"
    source = f"{PAPER}, after Yu et al. (2017)"
    guesses = (
        "The paper gives no settings. This is one network on one grey channel, since a scan has "
        "no stroke order. It is trained by Adam with mirrors and shifts, at a rate that rises and "
        "falls. Batch normalisation is added, without which it hardly learns from a few hundred."
    )
    needs_torch = True
    gives_probabilities = True

    epochs: int = setting(20, least=1)
    width: float = setting(1.0, least=0.05, most=4)
    """The share of the filters to keep. A quarter needs about a tenth of the arithmetic."""

    def build(self, classes: int) -> "nn.Module":
        import torch
        from torch import nn

        a, b, c, d = (round(filters * self.width) for filters in (64, 128, 256, 512))
        network = nn.Sequential(
            *_convolve(1, a, 15, stride=3, pool=True),
            *_convolve(a, b, 5, pool=True),
            *_convolve(b, c, 3, padding=1),
            *_convolve(c, c, 3, padding=1),
            *_convolve(c, c, 3, padding=1, pool=True),
            nn.Flatten(),
            *(nn.Linear(c * 7 * 7, d), nn.ReLU(), nn.Dropout(0.5)),
            *(nn.Linear(d, d), nn.ReLU(), nn.Dropout(0.5)),
            nn.Linear(d, classes),
        )
        network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        return network

    def _describe(self, sample: FigureSample) -> Floats:
        ink = 1 - sample.resized(_SIDE - 24, _SIDE - 24).astype(np.float32) / 255
        return np.pad(ink, 12)[None]

    def _learn(self, samples: list[Floats], labels: Ints) -> State:
        return learn_network(
            lambda: self.build(len(self.classes_)),
            np.array(samples),
            labels,
            epochs=self.epochs,
            seed=self.seed,
            vary=_mirror_and_shift,
            anneal=True,
            halve=True,
        )

    def _scores(self, samples: list[Floats]) -> Floats:
        return network_scores(self.state_, np.array(samples))


def _convolve(
    inputs: int, outputs: int, size: int, *, stride: int = 1, padding: int = 0, pool: bool = False
) -> list["nn.Module"]:
    """Unless it is normalised, the signal of thin lines fades out over the eight layers."""
    from torch import nn

    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return [convolution, *[nn.MaxPool2d(3, 2)] * pool, nn.BatchNorm2d(outputs), nn.ReLU()]


def _mirror_and_shift(batch: Floats, rng: np.random.Generator) -> Floats:
    mirrored = (picture[..., :: rng.choice([1, -1])] for picture in batch)
    return np.array([np.roll(one, rng.integers(-12, 13, 2), axis=(1, 2)) for one in mirrored])
