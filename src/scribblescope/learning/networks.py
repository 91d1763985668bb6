"""Neural networks: trained in PyTorch, stored as ONNX, and run without PyTorch."""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.core.progress import track
from scribblescope.learning.sessions import open_session

if TYPE_CHECKING:
    from torch import nn

TRAINING_MODULES = ("torch", "onnx", "onnxscript")


class Network(Protocol):
    def __call__(self, batch: Floats) -> Floats:
        """Logits for a float32 batch."""

    @property
    def onnx(self) -> bytes: ...


class StoredNetwork:
    """An ONNX graph. A call uses one thread: callers spread their batches over the cores."""

    def __init__(self, onnx: bytes) -> None:
        self.onnx = onnx
        try:
            self._session = open_session(onnx)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise InputError(f"the model's network is damaged ({error})") from None

    def __call__(self, batch: Floats) -> Floats:
        logits: Floats = self._session.run(None, {"batch": batch})[0]
        return logits

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredNetwork, (self.onnx,)


class TrainedNetwork:
    """A PyTorch module. Exporting takes seconds, so it waits until the network is saved."""

    def __init__(self, module: "nn.Module", input_shape: tuple[int, ...]) -> None:
        self.module = module.cpu().eval()
        self._input_shape = input_shape

    def __call__(self, batch: Floats) -> Floats:
        import torch

        with torch.no_grad():
            logits: Floats = self.module(torch.from_numpy(np.ascontiguousarray(batch))).numpy()
        return logits

    @cached_property
    def onnx(self) -> bytes:
        import torch

        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                self.module,
                (torch.ones(3, *self._input_shape),),
                input_names=["batch"],
                dynamic_shapes=({0: "size"},),
                opset_version=18,
                verbose=False,
            )
        assert program is not None
        model = program.model_proto
        graph = model.graph
        # The exporter's notes hold the paths of this computer's files.
        for entry in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
            del entry.metadata_props[:]
        del graph.value_info[:]
        return bytes(model.SerializeToString())


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed PyTorch for a block, and leave the caller's random numbers as they were."""
    import torch

    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield


def train_network(
    module: "nn.Module",
    next_batch: Callable[[], tuple[Floats, Floats | Ints]],
    steps: int,
    *,
    rate: float,
    anneal: bool = False,
    halve: bool = False,
) -> None:
    """Minimise cross-entropy with Adam, on a GPU if there is one.

    Targets are class numbers or probabilities. `anneal` adds what the papers do not use: weight
    decay, and a rate that rises and then falls to nothing. `halve` computes in 16 bits on a
    processor that has instructions for them; any other would be many times slower at it.
    """
    import torch

    device = "cuda" if torch.cuda.is_available() else "cpu"
    halve = halve and device == "cpu" and torch.cpu._is_avx512_bf16_supported()
    module.to(device).train()
    optimiser = torch.optim.AdamW(module.parameters(), rate, weight_decay=0.05 * anneal, fused=True)
    for step in track(range(steps), "Training", steps):
        if anneal:
            share = (step + 0.5) / steps
            optimiser.param_groups[0]["lr"] = rate * min(share / 0.05, (1 - share) / 0.95)
        inputs, targets = (torch.from_numpy(array).to(device) for array in next_batch())
        optimiser.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=halve):
            loss = torch.nn.functional.cross_entropy(module(inputs), targets)
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    module.cpu().eval()
