"""Write the two large networks in 8 bits: python -m training.scribbles.eight_bits DATA

`train` does so itself. This command writes them again from the shipped 32-bit weights, and prints
what the rounding changes on real strokes that set none of its ranges.
"""

import argparse
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantFormat, QuantType, quantize_static

from benchmarks.timing import print_table
from scribblescope.core.arrays import Floats
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.learning.networks import StoredNetwork
from scribblescope.scribbles import lessons
from scribblescope.scribbles.classifier import MODEL_FOLDER, Classifier
from scribblescope.scribbles.networks import Networks
from scribblescope.scribbles.results import UNSURE_BELOW
from scribblescope.scribbles.shapes import is_plain, pose
from training.scribbles.data import NO_FOLD, Strokes, load_strokes, read

WEIGHTS_FILE = "trainable.safetensors"

_EXAMPLES = 4000  # of each kind: plain, tangled and generated
_RIDGE = 1e-3


def choose_examples(unlabelled: Strokes) -> Floats:
    """Posed outlines that show how large each layer's values get. None is from a fold."""
    rng = np.random.default_rng(0)
    free = np.flatnonzero(unlabelled.folds == NO_FOLD)
    outlines = lessons.outlines_of(unlabelled.paths[at] for at in rng.permutation(free))
    plain = is_plain(outlines)
    kinds = (outlines[plain], outlines[~plain], lessons.generated(_EXAMPLES, rng).outlines)
    return pose(np.concatenate([kind[:_EXAMPLES] for kind in kinds]))


def write_networks(networks: Networks, examples: Floats, folder: Path) -> None:
    """Write path.onnx and picture.onnx."""
    pair = networks.classifier()
    # The path's first layer reads measurements of very different sizes, which share one range ill.
    (folder / "path.onnx").write_bytes(shorten(pair.path.onnx, examples, first=1))
    (folder / "picture.onnx").write_bytes(shorten(pair.picture.onnx, examples, first=0))


def shorten(network: bytes, examples: Floats, *, first: int) -> bytes:
    """Put a graph's convolutions into 8 bits, from the one numbered `first`.

    The ranges are fixed here, so that no answer depends on the rest of its batch. Weights keep to
    7 bits, since a processor without VNNI would overflow in adding the products of 8.
    """
    model = onnx.load_from_string(network)
    nodes = list(model.graph.node)
    places = [at for at, node in enumerate(nodes) if node.op_type == "Conv"]
    layers = nodes[places[first] : places[-1] + 3]  # the last has a ReLU and a shortcut
    batches = ({"batch": part} for part in _batches(examples))
    with TemporaryDirectory() as scratch:
        quantize_static(
            model,
            file := Path(scratch, "network.onnx"),
            SimpleNamespace(get_next=lambda: next(batches, None)),
            quant_format=QuantFormat.QOperator,
            activation_type=QuantType.QUInt8,
            nodes_to_quantize=[n.name for n in layers if n.op_type in ("Conv", "Relu", "Add")],
            per_channel=True,
            reduce_range=True,
        )
        short = onnx.load(file)
    del short.graph.value_info[:]
    _refit(short, onnx.load_from_string(network), examples)
    return bytes(short.SerializeToString())


def _refit(short: onnx.ModelProto, whole: onnx.ModelProto, examples: Floats) -> None:
    """Correct the first dense layer by ridge regression, to give what it gave in 32 bits.

    Rounding errs alike on every blank pixel or straight step, so left alone it favours some shapes.
    """
    dense = next(node for node in short.graph.node if node.op_type == "Gemm")
    before, after = (_look_at(model, dense.input[0], examples) for model in (whole, short))
    inputs = np.column_stack([after, np.ones(len(after))])
    ridge = _RIDGE * len(inputs) * np.eye(inputs.shape[1])
    stored = {tensor.name: tensor for tensor in short.graph.initializer}
    weight, bias = (numpy_helper.to_array(stored[name]) for name in dense.input[1:])
    change = np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ (before - after) @ weight.T)
    for name, values in zip(
        dense.input[1:], (weight + change[:-1].T, bias + change[-1]), strict=True
    ):
        stored[name].CopyFrom(numpy_helper.from_array(values.astype(np.float32), name))


def _look_at(model: onnx.ModelProto, name: str, examples: Floats) -> Floats:
    """The values that one of a graph's inner tensors takes."""
    opened = deepcopy(model)
    opened.graph.output[0].CopyFrom(
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
    )
    return np.concatenate(list(map(StoredNetwork(opened.SerializeToString()), _batches(examples))))


def _batches(examples: Floats) -> list[Floats]:
    return np.array_split(examples, len(examples) // 32)


def in_32_bits(folder: Path) -> Classifier:
    """A folder's classifier as it is before the rounding."""
    pair = Networks.load(folder / WEIGHTS_FILE).classifier()
    path, picture = StoredNetwork(pair.path.onnx), StoredNetwork(pair.picture.onnx)
    return replace(Classifier.load(folder), path=path, picture=picture)


def compare(data: Path, folder: Path) -> Iterator[list[str]]:
    """What changes from 32 bits to 8, among the strokes of the folds' drawings and children."""
    models, labelled = (in_32_bits(folder), Classifier.load(folder)), read(data, "labelled")
    groups = {record["group"] for record in labelled}
    others = [record for record in read(data, "unlabelled") if record["group"] in groups]
    for name, records in (("Labelled", labelled), ("Unlabelled", others)):
        drawings = [Drawing([Stroke(own["x"], own["y"])], units="px") for own in records]
        before, after = (model.probabilities(drawings) for model in models)
        changed = before.argmax(axis=1) != after.argmax(axis=1)
        unsure = np.maximum(before, after).max(axis=1) < UNSURE_BELOW
        lost = before.max(axis=1) - before[np.arange(len(before)), after.argmax(axis=1)]
        moved = np.abs(before.max(axis=1) - after.max(axis=1))
        counts = (f"{count:,}" for count in (len(records), changed.sum(), (changed & unsure).sum()))
        yield [name, *counts, f"{lost.mean():.3%}", f"{moved.mean():.3f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    examples = choose_examples(load_strokes(data)[2])
    write_networks(Networks.load(MODEL_FOLDER / WEIGHTS_FILE), examples, MODEL_FOLDER)
    print(f"Wrote {Classifier.load(MODEL_FOLDER).version}")
    print_table(
        ("Strokes", "Count", "Another class", "Of those, unsure", "Expected loss", "Moved by"),
        compare(data, MODEL_FOLDER),
    )


if __name__ == "__main__":
    main()
