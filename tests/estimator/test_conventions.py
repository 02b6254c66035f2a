"""What every classifier promises."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import textkin
from textkin import TextkinError

TEXTS = [
    "red apple pie with red apple",
    "green apple tart, apple pie",
    "fast blue car on the road",
    "a blue car, a fast road",
]


@pytest.fixture(params=["TextClassifier", "GramBayes", "CompressionClassifier", "DictionaryClassifier"])
def model(request):
    return getattr(textkin, request.param)()


@pytest.mark.parametrize(
    "pair", [("fruit salad", "a\ncar 🚗"), (7, -1), (True, False), (0.5, 2.5), (1, "1"), (2**70, 0)]
)
def test_labels_come_back_as_given(model, pair, tmp_path):
    labels = [pair[0], pair[0], pair[1], pair[1]]
    model.fit(TEXTS, labels).save(tmp_path / "model")
    for fitted in (model, textkin.load(tmp_path / "model")):
        assert [(type(label), label) for label in fitted.predict(TEXTS).tolist()] == [(type(y), y) for y in labels]


def test_scikit_learn_and_pandas(model, news):
    texts, labels = (pd.Series(column, index=range(80, 0, -2)) for column in news)
    expected = clone(model).fit(*news).predict_proba(news[0])
    pipeline = make_pipeline(model).fit(texts, labels.astype("category"))
    assert (pickle.loads(pickle.dumps(pipeline)).predict_proba(texts) == expected).all()
    search = GridSearchCV(model, {"n_jobs": [1, 2]}, cv=2, error_score="raise").fit(texts, labels)
    assert len(set(search.cv_results_["mean_test_score"])) == 1


def test_a_loaded_model_predicts_identically(model, news, tmp_path):
    model.fit(*news).save(tmp_path / "model")
    queries = [text[::-1] + text[:30] for text in news[0]]
    assert (textkin.load(tmp_path / "model").predict_proba(queries) == model.predict_proba(queries)).all()


@pytest.mark.parametrize("texts", [["", ""], ["same", "same"], ["", "😀\n\ud800"], ["the", "of"] * 10, ["", "!"] * 10])
def test_odd_texts(model, texts):
    queries = ["", " \n", "😀", "文", "x" * 100_000, None, *texts]
    chances = model.fit(texts, [row % 2 for row in range(len(texts))]).predict_proba(queries)
    assert chances.shape == (len(queries), 2)
    assert np.allclose(chances.sum(axis=1), 1)
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ("a text", [0], "single string"),
        (["a", "b"], "xy", "single string"),
        ([], [], "no texts"),
        (["a", "b"], [1, 1], "other class"),
        (["a", "b"], [1], "2 texts but 1 labels"),
        (["a", 3], [0, 1], "row 1"),
        (["a", "b"], ["x", None], "row 1 has no label"),
        (["a", "b"], [["x"], ["y"]], "one string or number"),
        (pd.DataFrame({"a": ["x", "y"], "b": ["x", "y"]}), [0, 1], "single column"),
    ],
)
def test_bad_input(model, texts, labels, message):
    with pytest.raises(TextkinError, match=message):
        model.fit(texts, labels)


def test_misuse(model, tmp_path):
    with pytest.raises(NotFittedError):
        model.predict(["a"])
    with pytest.raises(NotFittedError):
        model.save(tmp_path / "model")
    with pytest.raises(TextkinError, match="single string"):
        model.fit(TEXTS, [0, 0, 1, 1]).predict("a text")


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
def test_threads_and_forks(model, news):
    queries = news[0] * 100
    expected = model.fit(*news).predict(queries).tolist()
    with ThreadPoolExecutor(2) as pool:
        assert [labels.tolist() for labels in pool.map(model.predict, [queries] * 2)] == [expected] * 2
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(model.predict, [queries]).get(120).tolist() == expected
