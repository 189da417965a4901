"""Adapts a scikit-learn-style estimator to the learner interface of a study."""

import copy
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self

from vulnlore._buffers import Csr, make_sparse_matrix
from vulnlore._digest import compute_digest
from vulnlore._errors import UsageError, import_optional

# Many estimators reject sparse input, and the metrics representation is dense anyway.
MAX_DENSE_COLUMNS = 64
SCORING_METHODS = ("decision_function", "predict_proba", "predict")


class Estimator(Protocol):
    """An estimator must also have `decision_function`, `predict_proba` or `predict`."""

    def fit(self, X: Any, y: Any, /) -> object: ...


def make_input_matrix(csr: Csr) -> Any:
    matrix = make_sparse_matrix(csr)
    return matrix.toarray() if matrix.shape[1] <= MAX_DENSE_COLUMNS else matrix


def compute_margins(model: Any, matrix: Any) -> Any:
    """Returns one margin per row of `matrix`; above zero predicts the positive class."""
    import numpy

    if hasattr(model, "decision_function"):
        margins = model.decision_function(matrix)
    elif hasattr(model, "predict_proba"):
        # Log odds preserve the order of small probabilities in float32.
        logs = numpy.log(numpy.asarray(model.predict_proba(matrix), float).clip(1e-300))
        margins = logs[:, 1] - logs[:, 0]
    else:
        margins = numpy.asarray(model.predict(matrix), float) - 0.5
    margins = numpy.ascontiguousarray(margins, numpy.float32).ravel()
    if numpy.isnan(margins).any():
        raise ValueError("the learner returned a score that is not a number")
    return margins


def set_default_seeds(model: Any, seed: int) -> None:
    for name, value in (model.get_params() if hasattr(model, "get_params") else {}).items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            model.set_params(**{name: seed % 2**32})


@dataclass(frozen=True)
class EstimatorAdapter:
    estimator: Estimator
    digest: int

    @classmethod
    def wrap_estimator(cls, estimator: Estimator) -> Self:
        import_optional("scipy.sparse", "a custom learner")
        if (
            isinstance(estimator, type)
            or not hasattr(estimator, "fit")
            or not any(hasattr(estimator, method) for method in SCORING_METHODS)
        ):
            methods = ", ".join(SCORING_METHODS)
            raise UsageError(f"{estimator!r} is not an object with fit and one of {methods}")
        return cls(estimator, compute_digest(estimator))

    def fit(self, csr: Csr, labels: memoryview, seed: int) -> Callable[[Csr], Any]:
        """Fits a copy of the estimator, and returns its scoring function."""
        import numpy

        model = copy.deepcopy(self.estimator)
        set_default_seeds(model, seed)
        model.fit(make_input_matrix(csr), numpy.asarray(labels).astype(int))
        lock = threading.Lock()

        def score_rows(rows: Csr) -> Any:
            with lock:
                return compute_margins(model, make_input_matrix(rows))

        return score_rows
