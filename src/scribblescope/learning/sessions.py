"""ONNX Runtime sessions that use one thread and report to nobody."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.errors import InputError


def open_session(model: bytes, weights: Iterable[tuple[str, NDArray[Any]]] = ()) -> Any:
    """Load a graph, binding `weights` to the external initializers of the same names.

    A run uses one thread: callers run pages side by side, which uses the cores better.
    """
    # The runtime reports its use to its maker by default. The variable stops the uploader and the
    # device id, if set before the import; the call stops the event log of older Windows builds.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for every shape of input
    bound = {
        name: onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(value))
        for name, value in weights
    }
    if bound:  # they are copied, so they need to live only until the session exists
        options.add_external_initializers(list(bound), list(bound.values()))
    elif b"location" in model:  # ONNX's key for a tensor that is to be read from another file
        raise InputError("it refers to other files, which is not safe")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
