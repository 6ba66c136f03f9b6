"""DINOv2 as an 8-bit ONNX graph, built straight from the publisher's weights without PyTorch.

The graph takes one picture as bytes, so its quantisation never depends on other pictures.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

HEAD_WIDTH = 64
_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])  # of ImageNet

# Without VNNI, x86 adds two products of a byte and a weight in 16 bits: 2 × 255 × 63 fits, and
# 2 × 255 × 127 would saturate and give other features than the next computer.
WEIGHT_LIMIT = 63

Array = NDArray[Any]


def build(weights: Mapping[str, Array], side: int) -> bytes:
    """The graph from `pixels` (side × side × RGB) to `tokens` (the class token, then the patches)."""
    graph = _Graph(weights)
    tokens = graph.embed("pixels", side)
    for layer in range(sum(name.endswith("norm1.weight") for name in weights)):
        tokens = graph.block(tokens, f"encoder.layer.{layer}")
    graph.nodes.append(onnx.helper.make_node("Identity", [graph.norm(tokens, "layernorm")], ["tokens"]))
    describe = onnx.helper.make_tensor_value_info
    model = onnx.helper.make_model(
        onnx.helper.make_graph(
            graph.nodes,
            "dinov2",
            [describe("pixels", onnx.TensorProto.UINT8, [1, side, side, 3])],
            [describe("tokens", onnx.TensorProto.FLOAT, [1, None, graph.width])],
            graph.constants,
        ),
        ir_version=8,
        opset_imports=[onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)],
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Each method appends nodes and returns the name of their result."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights
        self.width = len(weights["layernorm.weight"])
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def embed(self, pixels: str, side: int) -> str:
        kernel, bias = self._layer("embeddings.patch_embeddings.projection")
        patch = kernel.shape[-1]
        grid = side // patch
        image = self._op("Sub", self._op("Cast", pixels, to=onnx.TensorProto.FLOAT), 255 * _MEAN)
        image = self._op("Transpose", self._op("Div", image, 255 * _DEVIATION), perm=[0, 3, 1, 2])
        patches = self._op("Conv", image, kernel, bias, strides=[patch, patch])

        positions = self.weights["embeddings.position_embeddings"]
        trained = round((positions.shape[1] - 1) ** 0.5)
        table = positions[0, 1:].T.reshape(1, self.width, trained, trained)
        places = self._op("Resize", table, "", "", np.array([1, self.width, grid, grid]), mode="cubic")
        patches = self._op("Reshape", self._op("Add", patches, places), np.array([1, self.width, -1]))
        first = self.weights["embeddings.cls_token"] + positions[:, :1]
        return self._op("Concat", first, self._op("Transpose", patches, perm=[0, 2, 1]), axis=1)

    def block(self, tokens: str, name: str) -> str:
        normed = self.norm(tokens, f"{name}.norm1")
        inputs = [self._linear(normed, f"{name}.attention.attention.{x}") for x in ("query", "key", "value")]
        heads = self.width // HEAD_WIDTH
        mixed = self._op("MultiHeadAttention", *inputs, num_heads=heads, domain="com.microsoft")
        change = self._linear(mixed, f"{name}.attention.output.dense", f"{name}.layer_scale1.lambda1")
        tokens = self._op("Add", tokens, change)
        hidden = self._linear(self.norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        hidden = self._op("Gelu", hidden, domain="com.microsoft")
        return self._op(
            "Add", tokens, self._linear(hidden, f"{name}.mlp.fc2", f"{name}.layer_scale2.lambda1")
        )

    def norm(self, tokens: str, name: str) -> str:
        return self._op("LayerNormalization", tokens, *self._layer(name), epsilon=1e-6)

    def _linear(self, tokens: str, name: str, gain_name: str | None = None) -> str:
        """Whole-number weights with one step size per output, into which a layer scale is folded."""
        matrix, bias = self._layer(name)
        gain = self.weights[gain_name] if gain_name else 1
        step = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / WEIGHT_LIMIT
        whole = np.rint(matrix.T / step).astype(np.int8)
        return self._op(
            "DynamicQuantizeMatMul", tokens, whole, step * gain, "", bias * gain, domain="com.microsoft"
        )

    def _layer(self, name: str) -> tuple[Array, Array]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def _op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"{kind}_{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(kind, names, [result], **attributes))
        return result

    def _constant(self, value: Array) -> str:
        name = f"constant_{len(self.constants)}"
        value = value.astype(np.float32) if value.dtype.kind == "f" else value
        self.constants.append(onnx.numpy_helper.from_array(value, name))
        return name
