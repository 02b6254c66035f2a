"""What both classifiers promise."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import textkin
from textkin import CompressionClassifier, DictionaryClassifier, TextkinError
from textkin.files import container

ODD = ["", "\ud800", "😀\n中文", "word " * 200_000]


@pytest.fixture(
    params=[CompressionClassifier(k=4), CompressionClassifier(search="fast"), DictionaryClassifier()], ids=repr
)
def model(request):
    return clone(request.param)


def test_works_in_scikit_learn(model, invent):
    assert cross_val_score(make_pipeline(model), *invent(240), cv=2).mean() > 0.8
    with pytest.raises(NotFittedError):
        model.predict(["a"])


def test_odd_texts_give_a_row_each(model, invent):
    texts, labels = invent(90)
    shares = model.fit(texts + ODD[:3] + [ODD[3][:70_000]], labels + list("defg")).predict_proba(ODD)
    assert shares.shape == (4, 7)
    assert np.allclose(shares.sum(axis=1), 1)
    assert model.predict([]).shape == (0,)


def test_threads_change_nothing(model, invent):
    queries = invent(1200, seed=1)[0]
    one, three = (model.set_params(n_jobs=jobs).fit(*invent(120)).predict_proba(queries) for jobs in (1, 3))
    assert np.array_equal(one, three)


def test_saving_and_pickling_keep_predictions(model, invent, tmp_path):
    texts, labels = invent(120)
    model.fit(texts + ODD[:3], [*labels, 1, 2.5, "with space"]).save(tmp_path / "model")
    queries = invent(20, seed=1)[0] + ODD[:3]
    for copy in (textkin.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(copy.predict_proba(queries), model.predict_proba(queries))
        assert copy.classes_.tolist() == [1, 2.5, "a", "b", "c", "with space"]


@pytest.mark.parametrize(("part", "value"), [("codes", [0, 2]), ("offsets", [0, 5, 2]), ("utf8", [255, 255])])
def test_a_damaged_file_is_refused(model, tmp_path, part, value):
    model.fit(["a", "b"], [0, 1]).save(tmp_path / "model")
    with container.opened(tmp_path / "model") as (kind, state):
        holder = state["model"] if part == "codes" else state["model"]["texts"]
        holder[part][:] = value
    container.write(tmp_path / "model", kind, state)
    with pytest.raises(TextkinError, match="damaged"):
        textkin.load(tmp_path / "model")


def test_adding_examples_equals_fitting_on_all(model, invent):
    texts, labels = invent(200)
    labels[150:] = ["A new class"] * 50
    queries = invent(30, seed=1)[0]
    expected = clone(model).fit(texts, labels).predict_proba(queries)
    for start, stop in [(0, 40), (40, 40), (40, 199), (199, 200)]:
        model.partial_fit(texts[start:stop], labels[start:stop])
    assert np.array_equal(model.predict_proba(queries), expected)


def test_classes_may_be_named_before_they_have_examples(model):
    model.partial_fit(["rates rose"], ["money"], classes=["art", "money"])
    assert model.predict_proba(["anything"]).tolist() == [[0, 1]]
