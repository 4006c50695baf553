"""Any function of texts as a model, such as a scikit-learn pipeline's."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from ..errors import WordshapError
from .backends.function import FunctionBackend
from .encoders.strings import StringEncoder
from .heads import MarginHead, ProbabilityHead
from .model import Model

Labels = Iterable[Any] | Mapping[Any, Any]


class FunctionClassifier(Model):
    """A model that is a Python function. Absent words are deleted from the texts that it is given.

    Args:
        predict: A function from a list of texts (or of pairs, as tuples) to one row of numbers
            per text, or an estimator with ``predict_proba``, ``decision_function`` or ``predict``.
        labels: The names of the columns: a list, or a dictionary between names and positions in
            either direction. By default they are the estimator's own, or else "0", "1" and so on.
            With two labels, the function may give only the second one's column.
        multi_label: Whether each label holds or not by itself, so that they need not add up to 1.
        scores: Whether the function gives logits, margins or a number, and not probabilities.
            They are then explained on their own scale. One label means a number, not a class.
        name: What to call it in charts and exports.
    """

    def __init__(
        self,
        predict: Any,
        labels: Labels | None = None,
        *,
        multi_label: bool = False,
        scores: bool = False,
        name: str | None = None,
    ) -> None:
        function = _function_of(predict)
        owner = getattr(function, "__self__", predict)
        name = name or str(getattr(owner, "__name__", type(owner).__name__))
        method = getattr(function, "__name__", "") if owner is not function else ""
        is_regressor = method == "predict" and function is not predict
        scores = scores or is_regressor or method == "decision_function"
        own_labels = _own_labels(owner)
        if isinstance(own_labels, list) and own_labels and np.ndim(own_labels[0]):
            own_labels, multi_label = range(len(own_labels)), True  # one list of classes per label
        backend = FunctionBackend(function, name, None)
        if labels is None:
            labels = own_labels
        if labels is None:
            width = len(backend.probe())
            is_binary = width == 1 and not (scores or multi_label)
            labels = ["score"] if width == 1 and scores else range(2 if is_binary else width)
        names = label_names(labels)
        backend.labels = len(names)
        is_number = scores and not multi_label and len(names) == 1
        head = MarginHead if scores else ProbabilityHead
        classifies = not (is_number or is_regressor)
        super().__init__(
            name,
            StringEncoder(),
            backend,
            head(names, independent=multi_label or not classifies, classifies=classifies),
        )


def label_names(labels: Labels) -> tuple[str, ...]:
    """The names in the order of the columns, from a list or from either kind of dictionary."""
    if isinstance(labels, set | frozenset):
        raise WordshapError("A set has no order: give the labels as a list.")
    if isinstance(labels, Mapping):
        if all(isinstance(place, Integral) for place in labels.values()):
            labels = {place: name for name, place in labels.items()}
        by_place = {str(place): name for place, name in labels.items()}
        places = [str(place) for place in range(len(labels))]
        if by_place.keys() != set(places):
            raise WordshapError(
                f"A dictionary of labels must pair names with the positions 0 to {len(labels) - 1}."
            )
        labels = [by_place[place] for place in places]
    if not (names := tuple(map(str, labels))):
        raise WordshapError("Please name at least one label.")
    return names


def _function_of(model: Any) -> Callable[[list[Any]], Any]:
    function: Any = getattr(model, "predict_proba", None) or getattr(
        model, "decision_function", None
    )
    # A network's own call takes tensors. If it has `predict`, that takes texts.
    is_wrapped_network = hasattr(model, "forward") and hasattr(model, "predict")
    if function is None and callable(model) and not is_wrapped_network:
        function = model
    elif function is None and not hasattr(model, "classes_"):  # else it predicts only a class
        function = getattr(model, "predict", None)
    if not callable(function):
        raise WordshapError(
            "A model is a name, a folder, a transformers pipeline or network, a function of texts,"
            f" or an estimator with predict_proba or decision_function; not {type(model).__name__}."
        )
    return function


def _own_labels(estimator: Any) -> Any:
    """scikit-learn calls them ``classes_``, and SetFit ``labels``."""
    classes = getattr(estimator, "classes_", None)
    if classes is None and isinstance(getattr(estimator, "labels", None), list | tuple):
        return estimator.labels
    return classes
