"""Write DINOv2-small's transformer as an ONNX graph whose weights are left to be bound."""

from pathlib import Path

import numpy as np
import onnx
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper

from scribblescope.pages.backbone import (
    FLOAT_LAYERS,
    LAYERS,
    PATCH,
    TAPPED_LAYERS,
    WIDTH,
    convert_weights,
)

_RUNTIME = "com.microsoft"


def write_backbone_graph(weights_file: Path, target: Path) -> None:
    """Only the names, types and shapes of the weights go into the file."""
    nodes: list[onnx.NodeProto] = []

    def add(kind: str, *inputs: str, **attributes: object) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"t{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def linear(value: str, layer: int, name: str) -> str:
        weight, step, bias = (f"{layer}.{name}.{kind}" for kind in ("weight", "step", "bias"))
        if layer < FLOAT_LAYERS:
            return add("Add", add("MatMul", value, weight), bias)
        return add("DynamicQuantizeMatMul", value, weight, step, "", bias, domain=_RUNTIME)

    def norm(value: str, name: str) -> str:
        return add("LayerNormalization", value, f"{name}.weight", f"{name}.bias", epsilon=1e-6)

    state = add("Add", add("MatMul", "pixels", "kernel"), "blank")
    outputs = []
    for layer in range(LAYERS):
        split = [f"{layer}.{name}" for name in "qkv"]
        joined = linear(norm(state, f"{layer}.norm1"), layer, "qkv")
        nodes.append(helper.make_node("Split", [joined], split, axis=2))
        seen = add("MultiHeadAttention", *split, "", "", "log_weight", num_heads=6, domain=_RUNTIME)
        state = add("Add", state, linear(seen, layer, "mix"))
        hidden = add("Gelu", linear(norm(state, f"{layer}.norm2"), layer, "fc1"), domain=_RUNTIME)
        state = add("Add", state, linear(hidden, layer, "fc2"))
        if layer in TAPPED_LAYERS:
            outputs.append(add("LayerNormalization", state, "ones", epsilon=1e-6))

    initializers = [numpy_helper.from_array(np.ones(WIDTH, np.float32), "ones")]
    for name, value in convert_weights(safetensors.numpy.load_file(weights_file)):
        kind = helper.np_dtype_to_tensor_dtype(value.dtype)
        empty = TensorProto(name=name, dims=value.shape, data_type=kind, data_location="EXTERNAL")
        empty.external_data.add(key="location", value="bound-on-loading")
        initializers.append(empty)
    inputs = {
        "pixels": [1, "n", PATCH**2],
        "kernel": [PATCH**2, WIDTH],
        "blank": [1, "n", WIDTH],
        "log_weight": [1, 1, "n", "n"],
    }
    graph = helper.make_graph(
        nodes,
        "dinov2-small",
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, s) for name, s in inputs.items()],
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, [1, "n", WIDTH]) for n in outputs],
        initializers,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    target.write_bytes(
        helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
    )
