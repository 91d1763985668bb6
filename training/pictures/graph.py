"""Write the ONNX graphs: the backbone's without weights, and ours with them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from scribblescope.pages.backbone import (
    FROZEN_BLOCKS,
    WIDTH,
    convert_block,
    convert_weights,
    read_weights,
)
from scribblescope.pages.patches import PATCH
from training.pictures.blocks import HEADS, Network

_RUNTIME = "com.microsoft"
_OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
_SHAPES = {
    "darkness": [1, "rows", 3 * PATCH**2],
    "bare": [1, "rows", WIDTH],
    "features": [1, "rows", WIDTH],
    "frozen": [1, "rows", WIDTH],
    "tuned": [1, "rows", WIDTH],
    "places": [1, "rows", 4],
    "log_counts": [1, "rows"],
}


class _Builder:
    def __init__(self, weights: Iterable[tuple[str, NDArray[Any]]]) -> None:
        self.weights = dict(weights)
        self.nodes: list[onnx.NodeProto] = []

    def add(self, kind: str, *inputs: str, **attributes: object) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [f"t{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def add_blocks(self, state: str, blocks: range) -> str:
        row = self.add("Unsqueeze", "log_counts", self.add("Constant", value_ints=[1, 2]))
        square = self.add("Shape", self.add("Transpose", row, perm=[0, 1, 3, 2]))
        bias = self.add("Expand", row, square)
        for block in blocks:
            split = [f"{block}.{name}" for name in "qkv"]
            joined = self._linear(self._norm(state, f"{block}.norm1"), f"{block}.qkv")
            self.nodes.append(helper.make_node("Split", [joined], split, axis=2))
            options = {"num_heads": HEADS, "domain": _RUNTIME}
            seen = self.add("MultiHeadAttention", *split, "", "", bias, **options)
            state = self.add("Add", state, self._linear(seen, f"{block}.mix"))
            hidden = self._linear(self._norm(state, f"{block}.norm2"), f"{block}.fc1")
            hidden = self.add("Gelu", hidden, domain=_RUNTIME)
            state = self.add("Add", state, self._linear(hidden, f"{block}.fc2"))
        return state

    def finish(self, inputs: list[str], output: str, weights: list[TensorProto]) -> onnx.ModelProto:
        self.nodes[-1].output[0] = output
        ends = [
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, _SHAPES[n]) for n in names]
            for names in (inputs, [output])
        ]
        graph = helper.make_graph(self.nodes, "dinov2-small", *ends, weights)
        return helper.make_model(graph, opset_imports=_OPSETS, ir_version=9)

    def _linear(self, value: str, name: str) -> str:
        weight, step, bias = (f"{name}.{kind}" for kind in ("weight", "step", "bias"))
        if step not in self.weights:
            return self.add("Add", self.add("MatMul", value, weight), bias)
        return self.add("DynamicQuantizeMatMul", value, weight, step, "", bias, domain=_RUNTIME)

    def _norm(self, value: str, name: str) -> str:
        return self.add("LayerNormalization", value, f"{name}.weight", f"{name}.bias", epsilon=1e-6)


def write_backbone_graph(weights_file: Path, target: Path) -> None:
    """Only the names, types and shapes of the weights go into the file."""
    builder = _Builder(convert_weights(read_weights(weights_file, range(FROZEN_BLOCKS))))
    start = builder.add("Add", builder.add("MatMul", "darkness", "kernel"), "bare")
    builder.add_blocks(start, range(FROZEN_BLOCKS))
    empties = [_leave_empty(name, value) for name, value in builder.weights.items()]
    model = builder.finish(["darkness", "bare", "log_counts"], "features", empties)
    target.write_bytes(model.SerializeToString())


def write_network(network: Network, outputs: Iterable[str], target: Path) -> None:
    """Write a network's blocks and head as one file, which holds only the weights it trained."""
    inputs = ["frozen", "places", "log_counts", "tuned"]
    example = [torch.full([9 if n == "rows" else n for n in _SHAPES[name]], 0.1) for name in inputs]
    target.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        network.head.cpu().eval(),
        tuple(example),
        target,
        input_names=inputs,
        output_names=list(outputs),
        dynamic_axes={name: {1: "rows"} for name in inputs},
        opset_version=17,
        dynamo=False,  # the newer exporter writes this computer's paths into the file
    )
    model = onnx.load(target)
    _halve_weights(model)
    onnx.save(_put_under(model, network.cpu()), target)


def _leave_empty(name: str, value: NDArray[Any]) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(value.dtype)
    empty = TensorProto(name=name, dims=value.shape, data_type=kind, data_location="EXTERNAL")
    empty.external_data.add(key="location", value="bound-on-loading")
    return empty


def _put_under(head: onnx.ModelProto, network: Network) -> onnx.ModelProto:
    blocks = [*network.frozen, *network.blocks]
    builder = _Builder(
        pair
        for number, block in enumerate(blocks, FROZEN_BLOCKS)
        for pair in convert_block({k: v.numpy() for k, v in block.state_dict().items()}, number)
    )
    first = FROZEN_BLOCKS + len(network.frozen)
    frozen = builder.add_blocks("features", range(FROZEN_BLOCKS, first))
    builder.nodes.append(helper.make_node("Identity", [frozen], ["frozen"]))
    builder.add_blocks("frozen", range(first, first + len(network.blocks)))
    weights = [
        _leave_empty(name, value)
        if int(name.partition(".")[0]) < first
        else numpy_helper.from_array(value, name)
        for name, value in builder.weights.items()
    ]
    graph = builder.finish(["features", "log_counts"], "tuned", weights).graph
    graph.node.extend(head.graph.node)
    graph.initializer.extend(head.graph.initializer)
    graph.input.append(
        helper.make_tensor_value_info("places", TensorProto.FLOAT, _SHAPES["places"])
    )
    del graph.output[:]
    graph.output.extend(head.graph.output)
    return helper.make_model(graph, opset_imports=_OPSETS, ir_version=9)


def _halve_weights(model: onnx.ModelProto) -> None:
    """Store the large weights in 16 bits. They are widened once, when the file is loaded."""
    for tensor in model.graph.initializer:
        if tensor.data_type == TensorProto.FLOAT and np.prod(tensor.dims) > 2000:
            name, values = tensor.name, numpy_helper.to_array(tensor)
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            widen = helper.make_node("Cast", [tensor.name], [name], to=TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
