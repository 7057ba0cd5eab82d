"""An estimator in the manner of scikit-learn, which it does not need."""

import importlib
import inspect
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self, cast

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Integers, is_missing
from ._errors import NotReadyError
from ._fit import Fit
from ._keywords import EstimatorOptions, WeightOptions
from ._labels import Labels
from ._model import Model
from ._progress import Reporter
from ._select_rows import select
from ._table import Data, opened, table_rows
from ._table_rows import Columns, table_options
from ._threads import thread_count


@dataclass(kw_only=True, repr=False, eq=False)
class Rebalancer(EstimatorOptions):
    """Fits a density, then weighs, selects, scores and reduces rows.

    The parameters are those of `FitOptions`, with `random_state` for the seed and `n_jobs` for the
    threads: None is one, and -1 all. Any other None keeps the preset's default.
    Labels passed to `fit` condition the density on the
    class. After it, `weights_` has each row's weight, ready to be a `sample_weight`; `model_`,
    `summary_` and `weight_summary_` have the rest.
    """

    columns: Columns | None = None
    ignore_columns: Columns | None = None
    categories: Columns | None = None
    numbers: Columns | None = None
    times: Columns | None = None
    missing_values: str | float | Iterable[str | float] | None = None
    random_state: int | np.random.RandomState | None = 0
    n_jobs: int | None = None
    progress: Reporter = False

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: item.default for name, item in inspect.signature(cls).parameters.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:  # none is nested
        """The constructor's arguments."""
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self, **params: Any) -> Self:
        """Changes the constructor's arguments, for the next fit."""
        for name in params.keys() - self._defaults().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {name!r}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = self._defaults()
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags  # only scikit-learn calls this

        tags = Tags("density_estimator", TargetTags(required=False), TransformerTags())
        markers = table_options(self.get_params()).get("missing_values", ())
        tags.input_tags.allow_nan = any(map(is_missing, markers))
        return tags

    def fit(self, X: Data, y: Labels | None = None) -> Self:
        """Fits p(x), or p(x|y) with labels, and weighs the rows of `X`."""
        options = self.get_params()
        for name in ("random_state", "n_jobs", "progress"):
            del options[name]
        finished = Fit(X, y, seed=self._seed(), threads=self._threads(), **options)
        finished.run(self.progress)
        self.model_ = finished.model
        self.summary_ = finished.summary
        self.weights_, self.weight_summary_ = finished.weighed()
        self.n_features_in_ = self.model_.info.columns
        vars(self).pop("feature_names_in_", None)
        if self.model_.column_names is not None:
            self.feature_names_in_ = np.array(self.model_.column_names, object)
        return self

    def fit_weigh(self, X: Data, y: Labels | None = None) -> Floats:
        """Fits, and gives `weights_`."""
        return self.fit(X, y).weights_

    def fit_transform(self, X: Data, y: Labels | None = None) -> Any:
        """Fits, and gives the coordinates of the same rows."""
        source = opened(X, "X")  # a stream can be read only once
        return self._output(self.fit(source, y)._coordinates(source), X)

    def weigh(self, X: Data, y: Labels | None = None) -> Floats:
        """Weights for any rows, on the scale of `weights_`."""
        return self._fitted().weigh(self._rows(X), y, threads=self._threads())

    def select(self, X: Data, keep: int, y: Labels | None = None) -> Integers:
        """The numbers of `keep` rows that favour the rare ones."""
        names = WeightOptions.__annotations__
        rule = cast(WeightOptions, {name: getattr(self, name, None) for name in names})
        model = self._fitted()
        return select(
            self._rows(X), keep, y, model=model, seed=self._seed(), threads=self._threads(), **rule
        )

    def set_output(
        self, *, transform: Literal["default", "pandas", "polars"] | None = None
    ) -> Self:
        """Has `transform` give a data frame. scikit-learn's own setting applies until then."""
        if transform not in (None, "default", "pandas", "polars"):
            raise ValueError(f"transform is {transform!r}; choose from default, pandas, polars")
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # which `clone` copies
        return self

    def transform(self, X: Data) -> Any:
        """Each row's coordinates, in which the density was fitted."""
        return self._output(self._coordinates(X), X)

    def _coordinates(self, X: Data) -> Floats:
        return self._fitted().transform(self._rows(X), threads=self._threads())

    def _rows(self, X: Data) -> Data:
        """A model without names cannot tell by itself which columns it left out."""
        model, options = self._fitted(), table_options(self.get_params())
        if model.column_names or not {"columns", "ignore_columns"} & options.keys():
            return X
        return table_rows(opened(X, "X"), "X", options, model._like)

    def _output(self, values: Floats, X: Data) -> Any:
        sklearn = sys.modules.get("sklearn")
        usual = sklearn.get_config()["transform_output"] if sklearn else "default"
        kind = getattr(self, "_sklearn_output_config", {}).get("transform", usual)
        if kind == "default":
            return values
        frame, names = importlib.import_module(kind).DataFrame, list(self.get_feature_names_out())
        if kind == "polars":
            return frame(values, schema=names, orient="row")
        return frame(
            values, index=getattr(X, "index", None) if hasattr(X, "iloc") else None, columns=names
        )

    def score_samples(self, X: Data, y: Labels | None = None) -> Floats:
        """Each row's log-density: log p(x|y) if there are labels here and in `fit`."""
        model = self._fitted()
        return model.log_density(
            self._rows(X), y if model.info.classes else None, threads=self._threads()
        )

    def score(self, X: Data, y: Labels | None = None) -> float:
        """The mean log-density. Scores under different reducers are not comparable."""
        return float(self.score_samples(X, y).mean())

    def sample(self, n_samples: int = 1, y: Labels | None = None) -> Floats:
        """Draws coordinates from the density."""
        return self._fitted().sample(n_samples, y, seed=self._seed())

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """Names for the columns that `transform` gives."""
        count = self._fitted().info.dimensions
        return np.array([f"{type(self).__name__.lower()}{i}" for i in range(count)], object)

    def _fitted(self) -> Model:
        if hasattr(self, "model_"):
            return self.model_
        message = f"this {type(self).__name__} is not fitted yet; call fit first"
        if "sklearn" not in sys.modules:  # then nobody can be catching its error
            raise NotReadyError(message)
        from ._not_fitted import NotFittedError

        raise NotFittedError(message)

    def _seed(self) -> int:
        if self.random_state is None:
            return int(np.random.default_rng().integers(2**63))
        if isinstance(self.random_state, np.random.RandomState):
            return int(self.random_state.randint(2**31))
        return self.random_state

    def _threads(self) -> int:
        """As in joblib, None is one, -1 every core and -2 all but one."""
        if self.n_jobs is None:
            return 1
        return max(thread_count(None) + 1 + self.n_jobs, 1) if self.n_jobs < 0 else self.n_jobs
