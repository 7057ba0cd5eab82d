"""An estimator in the manner of scikit-learn, which it does not need."""

import importlib
import inspect
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self, cast

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Integers, as_vector, is_missing
from ._errors import NotReadyError, UnsupportedError
from ._fit import Fit
from ._keywords import DensityOptions, EstimatorOptions, MethodOptions, WeightOptions
from ._labels import Labels, are_targets, resolve, split
from ._model import Model
from ._progress import Reporter
from ._select_rows import select
from ._table import Data, opened, table_rows
from ._table_rows import Columns, TableOptions, table_options
from ._targets import read_targets
from ._threads import thread_count
from ._weighing import Weighing

# Where the weights come from elsewhere than the rows' density: the parameters that only the
# weights take, and for each method those that only the density takes.
_OF_WEIGHTS = {*WeightOptions.__annotations__, *MethodOptions.__annotations__, "folds"} - {"preset"}
_NOT_OF_REGRESSION = {"reduce", "dimensions"}
_NOT_OF_SHORTCUT = {*DensityOptions.__annotations__} - {"units", "folds", "seed", "threads"}


def _without(options: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in names}


@dataclass(kw_only=True, repr=False, eq=False)
class Rebalancer(EstimatorOptions):
    """Fits a density, then weighs, selects, scores and reduces rows.

    The parameters are those of `WeighOptions`, with `random_state` for the seed and `n_jobs` for
    the threads: None is one, and -1 all. `regression=None` takes `y` for a number to predict if it
    looks like one, unless there is a `label_rule` or the method is shortcut. Any other None keeps
    the preset's default.

    After `fit`, `weights_` has each row's weight, ready to be a `sample_weight`, and
    `weight_summary_` describes them. `regression_` says how `y` was taken; `target_model_` is its
    model, or None; `shortcut_` is what that method found, or None. `model_` and `summary_` are of
    the rows' density, within each class if there are classes. It is fitted under every method,
    for `transform`, `score` and `sample`, so for weights alone `evenly.weigh` can be quicker.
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

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from before there were other methods is of a density."""
        if "model_" in state:
            state = {"regression_": False, "target_model_": None, "shortcut_": None} | state
        vars(self).update(state)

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
        """Fits p(x), or p(x|y) with classes, and weighs the rows of `X`."""
        source = opened(X, "X")  # a stream can be read only once
        options = self.get_params()
        for name in ("random_state", "n_jobs", "progress"):
            del options[name]
        options |= {"seed": self._seed(), "threads": self._threads()}
        regression = self._is_regression(source, y)
        own: dict[str, Any]
        if regression:
            own = _without(options, _NOT_OF_REGRESSION) | {"regression": True}
        else:
            own = _without(options, _NOT_OF_SHORTCUT) if self.method == "shortcut" else options
        weighing = Weighing(source, y, **own).run(self.progress)
        model, summary = weighing.model, weighing.fit_summary
        if regression or model is None or summary is None:
            density = self._density(source, y, regression, _without(options, _OF_WEIGHTS))
            model, summary = density.model, density.summary

        self.weights_, self.weight_summary_ = weighing.weights, weighing.summary
        self.regression_, self.shortcut_ = regression, weighing.shortcut
        self.target_model_ = weighing.model if regression else None
        self.model_, self.summary_ = model, summary
        self.n_features_in_ = self.model_.info.columns
        vars(self).pop("feature_names_in_", None)
        if self.model_.column_names is not None:
            self.feature_names_in_ = np.array(self.model_.column_names, object)
        return self

    def _is_regression(self, source: Any, y: Labels | None) -> bool:
        if self.regression and y is None:
            raise ValueError("regression requires y to be passed, but the target y is None")
        if self.regression is not None or self.method == "shortcut" or self.label_rule is not None:
            return bool(self.regression)
        return are_targets(resolve(source, y, "X")[0])

    def _density(
        self, source: Any, y: Labels | None, regression: bool, options: dict[str, Any]
    ) -> Fit:
        rows, labels = split(source, y, options=options)
        if regression and labels is not None:
            as_vector(labels, "y", len(rows))  # Arrow's rows are counted only now
        options = _without(options, {*TableOptions.__annotations__})
        return Fit(rows, None if regression else labels, **options).run(self.progress)

    def fit_weigh(self, X: Data, y: Labels | None = None) -> Floats:
        """Fits, and gives `weights_`."""
        return self.fit(X, y).weights_

    def fit_transform(self, X: Data, y: Labels | None = None) -> Any:
        """Fits, and gives the coordinates of the same rows."""
        source = opened(X, "X")  # a stream can be read only once
        return self._output(self.fit(source, y)._coordinates(source), X)

    def weigh(self, X: Data, y: Labels | None = None) -> Floats:
        """Weights for any rows, on the scale of `weights_`. The method shortcut has none."""
        model, rows, labels = self._judged(X, y)
        if self.shortcut_ is not None:
            raise UnsupportedError(
                "the method shortcut weighs only the rows that it is fitted to; use fit_weigh"
            )
        if self.regression_ and y is None:
            raise ValueError("regression weighs by the number to predict; give it as y")
        return model.weigh(rows, labels, threads=self._threads())

    def select(self, X: Data, keep: int, y: Labels | None = None) -> Integers:
        """The numbers of `keep` rows that favour the rare ones, or a numeric `y`'s rare values."""
        names = WeightOptions.__annotations__
        rule = cast(WeightOptions, {name: getattr(self, name, None) for name in names})
        model, rows, labels = self._judged(X, y)
        return select(
            rows, keep, labels, model=model, seed=self._seed(), threads=self._threads(), **rule
        )

    def _judged(self, X: Data, y: Labels | None) -> tuple[Model, Data, Labels | None]:
        """The model that says what is rare, with the rows and labels to give it."""
        model = self._fitted()
        if self.target_model_ is None or y is None:
            return model, self._rows(X), y
        return self.target_model_, read_targets(X, y, self.missing_values), None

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
        model = self._fitted()
        return model.sample(n_samples, None if self.regression_ else y, seed=self._seed())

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
