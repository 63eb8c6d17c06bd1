"""Int8 matrix products that scale each token by itself.

ONNX Runtime's own dynamic quantization has one scale for a whole batch, so that a text's result
depends on its neighbours. Its static one has a fixed scale, which a transformer's outliers ruin.
"""

from typing import Any

import numpy as np
from onnx import helper, numpy_helper

# Without VNNI, x86 adds pairs of products in 16 bits, which weights of 8 bits could overflow.
LARGEST_WEIGHT = 63

_CONSTANTS = {
    "int8/last_axis": np.array([-1]),
    "int8/least": np.array(1e-6, np.float32),
    "int8/step": np.array(1 / 127, np.float32),
    "int8/zero": np.array(128, np.uint8),
}


def quantize(model: Any) -> None:
    """Replace each product with a weight matrix, in place."""
    graph = model.graph
    matrices = {weight.name: weight for weight in graph.initializer if len(weight.dims) == 2}
    added, nodes, rounded = dict(_CONSTANTS), [], set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in matrices:
            nodes.append(node)
            continue
        (x, w), (y,) = node.input, node.output
        if x not in rounded:
            rounded.add(x)
            nodes += _round_rows(x)
        weight = numpy_helper.to_array(matrices[w])
        steps = np.maximum(np.abs(weight).max(axis=0), 1e-12) / np.float32(LARGEST_WEIGHT)
        added |= {f"{w}/int8": np.round(weight / steps).astype(np.int8), f"{w}/steps": steps}
        inputs = [f"{x}/int8", f"{w}/int8", "int8/step", f"{w}/steps", "int8/zero"]
        nodes += [
            helper.make_node("MatMulIntegerToFloat", inputs, [f"{y}/unit"], domain="com.microsoft"),
            helper.make_node("Mul", [f"{y}/unit", f"{x}/size"], [y]),
        ]
    used = {name for node in nodes for name in node.input}
    kept = [weight for weight in graph.initializer if weight.name in used]
    kept += [numpy_helper.from_array(array, name) for name, array in added.items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _round_rows(x: str) -> list[Any]:
    """Nodes that give each row's largest size, and the row in int8 as a share of that."""
    return [
        helper.make_node("Abs", [x], [f"{x}/abs"]),
        helper.make_node("ReduceMax", [f"{x}/abs", "int8/last_axis"], [f"{x}/max"]),
        helper.make_node("Max", [f"{x}/max", "int8/least"], [f"{x}/size"]),
        helper.make_node("Reciprocal", [f"{x}/size"], [f"{x}/inverse"]),
        helper.make_node("Mul", [x, f"{x}/inverse"], [f"{x}/share"]),
        helper.make_node("QuantizeLinear", [f"{x}/share", "int8/step", "int8/zero"], [f"{x}/int8"]),
    ]
