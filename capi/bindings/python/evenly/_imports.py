"""Flows trained elsewhere. Their frameworks are imported only when one is asked for."""

from collections.abc import Sequence
from typing import Any

from ._model import Model


def from_zuko(
    flow: Any,
    *,
    column_names: Sequence[str] | None = None,
    class_names: Sequence[str | int] | None = None,
) -> Model:
    """The model with the density of a `zuko.flows.MAF`, which may be on any device.

    The flow's context, if it has one, must be a one-hot label. `class_names` has the label for each
    of its places; without them, labels are class numbers. The model scores and samples at once, and
    weighs after `calibrate`. `UnsupportedError` names whatever cannot be represented.
    """
    from ._zuko import import_flow

    return import_flow(flow, column_names, class_names)
