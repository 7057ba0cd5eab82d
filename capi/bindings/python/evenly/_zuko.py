"""Masked autoregressive flows that were trained with zuko."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import torch
import zuko
from numpy.typing import NDArray

from . import _structs as c
from ._errors import UnsupportedError
from ._labels import listed_names
from ._library import allocate, c_strings, place, pointer, saved_bytes
from ._model import Model
from ._records import blank

Array = NDArray[Any]
Linear = tuple[Array, Array]  # the weights [outputs][inputs], zero where masked, and the biases

# zuko's default, and the only one that the library's layers have.
_SLOPE = 1e-3


@dataclass(frozen=True)
class _Layer:
    """The maps of one ReLU network, and the order in which it sees the columns."""

    maps: list[Linear]
    order: Array

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        return [weights.shape for weights, _ in self.maps]


def _refuse(part: str, fault: str) -> NoReturn:
    raise UnsupportedError(f"cannot import this flow: {part} {fault}")


def _name(thing: Any) -> str:
    return type(thing).__name__


def _numpy(tensor: Any) -> Array:
    return np.asarray(tensor.detach().cpu().double())


def _check_plain(module: Any, kind: Any, part: str, *methods: str) -> None:
    """A subclass passes only if it computes what its base does."""
    if not isinstance(module, kind):
        _refuse(part, f"is a {_name(module)}; only a {kind.__name__} can stand there")
    for method in ("forward", *methods):
        if getattr(getattr(module, method), "__func__", None) is not getattr(kind, method):
            _refuse(part, f"is a {_name(module)} with a {method}() of its own")
    if module._forward_hooks or module._forward_pre_hooks:
        _refuse(part, "has forward hooks, which may change its result; remove them")


def _check_affine(transform: Any, part: str) -> None:
    shapes = [tuple(shape) for shape in transform.shapes]
    univariate = transform.univariate(*map(torch.ones, shapes))
    if type(univariate) is not zuko.transforms.MonotonicAffineTransform or shapes != [(), ()]:
        _refuse(part, f"applies a {_name(univariate)}; only zuko's affine transform is supported")
    probe = transform.univariate(torch.tensor(2.0), torch.tensor(1.0))
    expected = 1 / (1 + 1 / -math.log(_SLOPE))
    if not (math.isclose(probe.log_scale, expected, rel_tol=1e-5) and probe.shift == 2):
        _refuse(part, f"changes the affine transform's slope; only slope={_SLOPE} is supported")


def _linear_maps(network: Any, part: str, kind: Any, linear: Any) -> list[Linear]:
    """The maps of a network that alternates linear layers and ReLU."""
    _check_plain(network, kind, f"the network of {part}")
    for module in network:
        if isinstance(module, zuko.nn.Residual):
            _refuse(part, "has residual blocks; build it with residual=False")
        if isinstance(module, zuko.nn.LayerNorm):
            _refuse(part, "has a LayerNorm; build it with normalize=False")
    for module in list(network)[1::2]:
        if type(module) is not torch.nn.ReLU:
            _refuse(part, f"uses the activation {_name(module)}; only ReLU is supported")
    if len(network) % 2 == 0:
        _refuse(part, "has a network that ends in an activation")
    if len(network) == 1:
        _refuse(part, "has no hidden layer; give it hidden_features")
    maps = []
    for module in list(network)[::2]:
        _check_plain(module, linear, f"a layer of {part}")
        weights = _numpy(module.weight * getattr(module, "mask", 1))
        maps.append(
            (weights, np.zeros(len(weights)) if module.bias is None else _numpy(module.bias))
        )
    return maps


def _order(network: Any) -> Array:
    """The columns, each after all that it sees.

    This comes from the masks: they travel in a state dict, and a transform built from an adjacency
    matrix has no `order`. A cycle is left for the library to report.
    """
    masks = [_numpy(module.mask) for module in list(network)[::2]]
    columns = len(masks[-1]) // 2
    paths = masks[0][:, :columns]
    for mask in masks[1:]:
        paths = np.minimum(mask @ paths, 1)
    sees = (paths[0::2] + paths[1::2]) > 0
    waiting_for = sees.sum(axis=1)
    order = np.empty(columns, np.int32)
    for position in range(columns):
        order[position] = column = np.argmin(waiting_for)
        waiting_for -= sees[:, column]
        waiting_for[column] = 2 * columns + 1
    return order


def _single_feature_layer(transform: Any, part: str) -> _Layer:
    """What zuko builds for one feature: a network on the context alone, or two constants."""
    _check_plain(transform, zuko.flows.ElementWiseTransform, part)
    _check_affine(transform, part)
    if hasattr(transform, "hyper"):
        (weights, biases), *rest = _linear_maps(transform.hyper, part, zuko.nn.MLP, zuko.nn.Linear)
        maps = [(np.pad(weights, ((0, 0), (1, 0))), biases), *rest]
    else:
        constants = np.concatenate([_numpy(value) for value in transform.phi])
        maps = [(np.zeros((1, 1)), np.zeros(1)), (np.zeros((2, 1)), constants)]
    if len(maps[-1][1]) != 2:
        _refuse(part, "is an ElementWiseTransform of several features; only one is supported")
    return _Layer(maps, np.zeros(1, np.int32))


def _layer(transform: Any, part: str) -> _Layer:
    if isinstance(transform, zuko.flows.ElementWiseTransform):
        return _single_feature_layer(transform, part)
    _check_plain(transform, zuko.flows.MaskedAutoregressiveTransform, part, "meta")
    _check_affine(transform, part)
    maps = _linear_maps(transform.hyper, part, zuko.nn.MaskedMLP, zuko.nn.MaskedLinear)
    return _Layer(maps, _order(transform.hyper))


def _check_base(base: Any, columns: int) -> None:
    _check_plain(base, zuko.lazy.UnconditionalDistribution, "the base")
    distribution = base()
    if type(distribution) is not zuko.distributions.DiagNormal:
        _refuse("the base", f"is a {_name(distribution)}; only a standard DiagNormal is supported")
    normal = distribution.base_dist
    if distribution.event_shape != (columns,) or normal.loc.any() or (normal.scale != 1).any():
        _refuse("the base", f"is not a standard normal (loc 0, scale 1) of {columns} features")


def _layers(flow: Any) -> list[_Layer]:
    _check_plain(flow, zuko.lazy.Flow, "the flow")
    transforms = [flow.transform]
    if isinstance(flow.transform, zuko.lazy.LazyComposedTransform):
        _check_plain(flow.transform, zuko.lazy.LazyComposedTransform, "the list of transforms")
        transforms = list(flow.transform.transforms)
    if not transforms:
        _refuse("the flow", "has no transforms")
    layers = [_layer(item, f"transform {number}") for number, item in enumerate(transforms)]
    for number, layer in enumerate(layers):
        if layer.shapes != layers[0].shapes:
            _refuse(f"transform {number}", "differs from transform 0 in hidden_features or context")
    _check_base(flow.base, len(layers[0].order))
    return layers


def import_flow(
    flow: Any, column_names: Sequence[str] | None, class_names: Sequence[Any] | None
) -> Model:
    if not isinstance(flow, torch.nn.Module):
        raise TypeError(f"flow must be a zuko.flows.MAF, not a {_name(flow)}; do not call it first")
    layers = _layers(flow)
    shapes = layers[0].shapes
    widths = np.array([outputs for outputs, _ in shapes[:-1]], np.int32)
    order = np.concatenate([layer.order for layer in layers])
    pieces = [array.ravel() for layer in layers for linear in layer.maps for array in linear]
    parameters = np.concatenate(pieces, dtype=np.float32)

    arrays = blank(c.FlowArrays)
    arrays.columns = len(layers[0].order)
    arrays.classes = shapes[0][1] - arrays.columns
    arrays.layers = len(layers)
    arrays.depth = len(widths)
    arrays.widths = pointer(widths)
    arrays.order = pointer(order)
    arrays.parameters = pointer(parameters)
    arrays.parameter_count = len(parameters)
    arrays.column_names = c_strings(listed_names(column_names, arrays.columns, "column_names"))
    arrays.class_names = c_strings(listed_names(class_names, arrays.classes, "class_names"))
    handle = place("model_import", allocate("model_import", arrays), arrays)
    return Model(saved_bytes("model", handle))
