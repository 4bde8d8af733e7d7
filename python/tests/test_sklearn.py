import pickle

import gramina
import numpy as np
import pandas as pd
import pytest
from gramina.sklearn import AnomalyDetector, DFAClassifier, SequenceClassifier, SequenceDensity
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

X = [f"{n:b}" for n in range(200)]
Y = np.arange(200) % 3 == 0


@pytest.mark.parametrize(
    "estimator", [DFAClassifier, SequenceClassifier, SequenceDensity, AnomalyDetector]
)
def test_conventions(estimator):
    original = estimator(random_state=3, n_jobs=1)
    method = "predict" if hasattr(original, "predict") else "score_samples"
    with pytest.raises(NotFittedError):
        getattr(original, method)(X)
    fitted = clone(original).fit(X, Y)
    assert fitted.get_params() == original.get_params()
    assert np.array_equal(
        getattr(pickle.loads(pickle.dumps(fitted)), method)(X),
        getattr(fitted, method)(pd.Series(X)),
    )


@pytest.mark.parametrize(
    "y",
    [
        Y,
        Y.astype(int),
        Y.astype(float),
        np.where(Y, 1, -1),
        np.where(Y, "no", "maybe"),
        np.arange(200) % 3,
    ],
)
def test_predictions_have_the_type_of_the_labels(y):
    fitted = DFAClassifier().fit(X, y)
    assert np.array_equal(fitted.predict(X), y) and fitted.predict(X).dtype.kind == y.dtype.kind
    assert np.array_equal(fitted.classes_, np.unique(y))
    assert np.array_equal(fitted.classes_[fitted.predict_proba(X).argmax(axis=1)], y)


def test_model_selection(examples):
    assert cross_val_score(DFAClassifier(), X, Y, cv=3, scoring="roc_auc").min() == 1
    table = pd.read_csv(examples / "requests.csv")
    lower = FunctionTransformer(lambda texts: [text.lower() for text in texts])
    assert (
        cross_val_score(
            make_pipeline(lower, SequenceClassifier()), table.text.str.upper(), table.label, cv=3
        ).min()
        > 0.9
    )
    grid = GridSearchCV(SequenceDensity("markov"), {"k": np.array([1, 3])}, cv=3, n_jobs=2).fit(
        table.text
    )
    assert grid.best_params_ == {"k": 3}


def test_partial_fit_arrives_where_fit_does():
    stepwise = DFAClassifier()
    for start in (slice(0, 1), slice(1, 50), slice(50, None)):
        stepwise.partial_fit(X[start], Y[start])
    assert stepwise.model_.export("json") == DFAClassifier(incremental=True).fit(
        X, Y
    ).model_.export("json")
    with pytest.raises(gramina.DataError, match="before"):
        stepwise.partial_fit(["11"], [False])
    assert stepwise.score(X, Y) == 1


def test_weights_are_counts():
    weighted = SequenceDensity().fit(["ab", "b", "bb"], sample_weight=[3, 1, 0])
    assert weighted.model_.export("json") == SequenceDensity().fit(
        ["ab", "b", "ab", "ab"]
    ).model_.export("json")


def test_anomalies(examples):
    detector, new = (
        AnomalyDetector().fit(examples / "orders.csv"),
        pd.read_csv(examples / "orders-new.csv"),
    )
    assert sorted(new.case.unique()[detector.predict(new) == -1]) == [
        "order-304",
        "order-308",
        "order-310",
    ]


def test_labels_come_in_any_usual_form():
    table = pd.DataFrame({"text": ["a", "aa", "b", "bb"], "label": [1, 1, 0, 0]})
    assert DFAClassifier().fit(table).score(table, table.label) == 1
    assert list(DFAClassifier().fit(table.text, table[["label"]]).classes_) == [0, 1]
    assert list(DFAClassifier().fit(["a", "b", "c"], ["x", None, "y"]).classes_) == ["x", "y"]
    assert AnomalyDetector().fit(table).model_.info["strings"] == 4
