"""The error of an estimator that is not fitted, for programs that use scikit-learn."""

from sklearn import exceptions

from ._errors import NotReadyError


class NotFittedError(NotReadyError, exceptions.NotFittedError):  # type: ignore[misc]
    """Either library's handler catches it."""
