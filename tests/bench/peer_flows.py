"""One flow in three forms: zuko's, an ONNX Runtime session, and evenly's."""

import math

import numpy as np
import onnx
import onnxruntime
import torch
import zuko


def zuko_flow(columns, layers, hidden, spread=False, classes=0, seed=0):
    """A random flow. With `spread` it has the degrees of evenly's own flows in place of zuko's."""
    torch.manual_seed(seed)
    flow = zuko.flows.MAF(columns, classes, transforms=layers, hidden_features=(hidden, hidden))
    degrees = 1 + torch.arange(hidden) * (columns - 1) // hidden
    for transform in flow.transform.transforms if spread else ():
        first, middle, last = list(transform.hyper)[::2]
        first.mask.copy_(degrees[:, None] > transform.order)
        middle.mask.copy_(degrees[:, None] >= degrees)
        last.mask.copy_(transform.order.repeat_interleave(2)[:, None] >= degrees)
    return flow


def unmasked_weights(flow):
    return sum(int(mask.sum()) for name, mask in flow.named_buffers() if name.endswith("mask"))


def onnx_session(flow, columns):
    """The flow as a lean graph: masks folded in, and shifts and scales from separate products, so
    that nothing is sliced. An export from PyTorch has more nodes."""
    nodes, constants = [], []

    def constant(value, kind=np.float32):
        constants.append(onnx.numpy_helper.from_array(np.array(value, kind), f"c{len(constants)}"))
        return constants[-1].name

    def node(kind, *inputs, **attributes):
        nodes.append(onnx.helper.make_node(kind, inputs, [f"n{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def linear(x, module, outputs=slice(None)):
        weights = (module.weight * module.mask).detach().numpy()[outputs]
        return node("Gemm", x, constant(weights.T), constant(module.bias.detach().numpy()[outputs]))

    def row_sums(kind, x):
        return node(kind, x, constant([1], np.int64), keepdims=0)

    limit = math.log(1000)
    x, sums = "x", []
    for transform in flow.transform.transforms:
        first, middle, last = list(transform.hyper)[::2]
        hidden = node("Relu", linear(node("Relu", linear(x, first)), middle))
        s = linear(hidden, last, slice(1, None, 2))
        a = node(
            "Div", s, node("Add", node("Mul", node("Abs", s), constant(1 / limit)), constant(1))
        )
        x = node("Add", node("Mul", x, node("Exp", a)), linear(hidden, last, slice(0, None, 2)))
        sums.append(row_sums("ReduceSum", a))
    base = node("Mul", row_sums("ReduceSumSquare", x), constant(-0.5))
    total = node("Sum", base, constant(-0.5 * columns * math.log(2 * math.pi)), *sums)

    describe = onnx.helper.make_tensor_value_info
    graph = onnx.helper.make_graph(
        nodes,
        "flow",
        [describe("x", onnx.TensorProto.FLOAT, ["rows", columns])],
        [describe(total, onnx.TensorProto.FLOAT, ["rows"])],
        constants,
    )
    opsets = [onnx.helper.make_opsetid("", 18)]
    model = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def train_epoch(flow, optimiser, batch_size, rows, context=None):
    for batch in torch.randperm(len(rows)).split(batch_size):
        optimiser.zero_grad()
        given = None if context is None else context[batch]
        flow(given).log_prob(rows[batch]).mean().neg().backward()
        optimiser.step()
