"""The classifier's two networks in PyTorch, as a pair. Only training imports this."""

from pathlib import Path

from safetensors.torch import load_file, save
from torch import nn

from scribblescope.learning.networks import TrainedNetwork
from scribblescope.scribbles.classifier import Classifier
from scribblescope.scribbles.path_network import PathNetwork
from scribblescope.scribbles.picture_network import PictureNetwork
from scribblescope.scribbles.shapes import POINTS


class Networks(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.path = PathNetwork()
        self.picture = PictureNetwork()

    @classmethod
    def load(cls, file: Path) -> "Networks":
        networks = cls()
        networks.load_state_dict(load_file(file))
        return networks.eval()

    def to_bytes(self) -> bytes:
        return save(self.state_dict())

    def classifier(self) -> Classifier:
        path, picture = (TrainedNetwork(own, (2, POINTS)) for own in (self.path, self.picture))
        return Classifier(path, picture)
