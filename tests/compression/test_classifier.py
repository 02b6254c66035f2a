import bz2
import random

import numpy as np
import pytest

from benchmarks.datasets import read
from textkin import CompressionClassifier, TextkinError, compression_distances


def by_number(query, example):
    return -abs(float(query) - float(example))


@pytest.mark.parametrize(("k", "count"), [(1, 1), (7, 7), (0.3, 123), (1e-9, 1), (1.0, 1), (1000, 410)])
def test_exact_search_equals_sorting_the_full_matrix(invent, k, count):
    texts, labels = invent(400)
    texts, labels = texts + texts[:8] + ["", "a" * 3000], labels + labels[:10]
    queries = [*invent(30, seed=1)[0], texts[3], "", "aaaa"]
    matrix = compression_distances(queries, texts)
    distances, rows = CompressionClassifier(k=k).fit(texts, labels).kneighbors(queries)
    assert np.array_equal(rows, matrix.argsort(axis=1, kind="stable")[:, :count])
    assert np.array_equal(distances, np.sort(matrix, axis=1)[:, :count])


@pytest.mark.parametrize("compressor", ["gzip", "bz2"])
def test_fast_search_gives_true_distances_to_distinct_rows(invent, compressor):
    texts, labels = invent(300)
    queries = [texts[17] + " more", "", "☃"]
    model = CompressionClassifier(k=5, compressor=compressor, search="fast").fit(texts, labels)
    distances, rows = model.kneighbors(queries)
    assert rows[0, 0] == 17
    assert [len(set(found)) for found in rows.tolist()] == [5, 5, 5]
    assert np.array_equal(distances, np.take_along_axis(compression_distances(queries, texts, compressor), rows, 1))


def test_fast_search_mostly_finds_the_true_nearest(shared):
    train, queries = read("agnews", "train"), read("agnews", "test").texts[::100]
    exact, fast = (
        CompressionClassifier(search=search).fit(train.texts[::4], train.labels[::4]).kneighbors(queries)[1]
        for search in ("exact", "fast")
    )
    assert np.mean(exact == fast) >= 0.9


def test_a_tied_vote_goes_to_the_label_with_the_nearest_example():
    model = CompressionClassifier(k=5, similarity=by_number).fit(list("12345"), list("azbbz"))
    assert model.predict(["1", "3", "5"]).tolist() == ["z", "b", "z"]
    assert np.allclose(model.predict_proba(["1"]), [[0.2, 0.4, 0.4]])
    assert model.predict_proba(["1", "3"]).argmax(axis=1).tolist() == [2, 1]


def test_the_earlier_of_two_equally_near_examples_wins():
    model = CompressionClassifier(similarity=by_number).fit(["3", "1"], ["z", "a"])
    assert [part.tolist() for part in model.kneighbors(["2"], n_neighbors=2)] == [[[1, 1]], [[0, 1]]]


@pytest.mark.parametrize("search", ["exact", "fast"])
def test_a_long_text_finds_its_edited_copy(invent, search):
    long_texts = [" ".join(invent(900, seed=seed)[0])[:100_000] for seed in range(4)]
    texts, labels = invent(90)
    chance, words = random.Random(0), long_texts[2].split()
    edited = " ".join(["new"] * 1500 + [word if chance.random() > 0.02 else "edit" for word in words])
    model = CompressionClassifier(k=2, search=search).fit(texts + long_texts, labels + list("wxyz"))
    distances, rows = model.kneighbors([edited, texts[5]])
    assert rows[:, 0].tolist() == [92, 5]
    assert distances[0, 0] < 0.6 < distances[0, 1]


def test_distances_are_literal_while_a_pair_fits_the_window(invent):
    text = " ".join(invent(400)[0])
    examples = [text[:30_000], text[:30_001]]
    distances, rows = CompressionClassifier(k=2).fit(examples, [0, 1]).kneighbors([text[:2767]])
    literal = compression_distances([text[:2767]], examples)[0]
    assert (distances[0, rows[0].argsort()] == literal).tolist() == [True, False]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        *(({"k": k}, "whole number") for k in (0, -1, 2.5, True, "3", float("nan"), float("inf"))),
        ({"search": "quick"}, "exact or fast"),
        ({"compressor": None}, "Choose one of"),
        ({"similarity": "cosine"}, "function of two texts"),
        ({"similarity": by_number, "search": "fast"}, "Leave out"),
        ({"similarity": lambda a, b: float("nan")}, "returned NaN"),
        ({"similarity": lambda a, b: None}, "returned a NoneType"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(TextkinError, match=message):
        CompressionClassifier(**settings).fit(["1", "2"], [0, 1]).predict(["1"])


@pytest.mark.parametrize("settings", [{"similarity": by_number}, {"compressor": bz2.compress}])
def test_a_function_cannot_be_saved(tmp_path, settings):
    with pytest.raises(TextkinError, match="is a function"):
        CompressionClassifier(**settings).fit(["1", "2"], [0, 1]).save(tmp_path / "model")
    assert not list(tmp_path.iterdir())
