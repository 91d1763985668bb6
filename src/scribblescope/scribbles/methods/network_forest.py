"""`network-forest`: a network reduces a stroke to features, and a random forest classifies them."""

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.geometry import Polyline
from scribblescope.learning.convnets import learn_network, network_scores
from scribblescope.learning.learners import forest_scores, learn_forest
from scribblescope.learning.method import State, estimator, setting
from scribblescope.learning.networks import TrainedNetwork
from scribblescope.scribbles.methods.cnn import Cnn0


@estimator
class NetworkForest(Cnn0):
    """Trains `cnn0`, and grows a forest on its last hidden layer, of 124 values."""

    name = "network-forest"
    source = "Vaitkevicius (2019), an untried idea in its conclusions"
    guesses = "The thesis names no network or layer: this takes the last hidden layer of cnn0."

    trees: int = setting(300, least=1, most=100_000)

    def _learn(self, samples: list[Polyline], labels: Ints) -> State:
        paths, labels = self._augmented(samples, labels)
        pictures = self._pictures(paths)
        whole = learn_network(
            lambda: self.build(len(self.classes_)),
            pictures,
            labels,
            epochs=self.epochs,
            seed=self.seed,
        )
        state = {"network": TrainedNetwork(whole["network"].module[:-1], pictures.shape[1:])}
        features = network_scores(state, pictures)
        return state | learn_forest(features, labels, trees=self.trees, depth=0, seed=self.seed)

    def _scores(self, samples: list[Polyline]) -> Floats:
        return forest_scores(self.state_, network_scores(self.state_, self._pictures(samples)))
