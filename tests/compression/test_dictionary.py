import numpy as np
import pytest

from benchmarks.datasets import read
from textkin import DictionaryClassifier
from textkin.compression.coding import add_code_lengths
from textkin.compression.priming import ORDER
from textkin.compression.stored import join


@pytest.mark.parametrize("context", [b"", b"the ra", b"rates", b"\xff\xfe", b"unseen"])
def test_code_lengths_are_a_real_compressors(context):
    """Under each class the probabilities of the 256 bytes that may come next sum to 1."""
    model = DictionaryClassifier().fit(["the rate rose", "the rates rated", "油价 the rain", ""], [0, 0, 1, 2])
    start = b" " * (ORDER + 1) + context
    bits = np.zeros((257, 3))
    add_code_lengths(model.model_, *join([start, *(start + bytes([byte]) for byte in range(256))]), bits)
    assert np.allclose(np.exp2(bits[0] - bits[1:]).sum(axis=0), 1, atol=1e-5)


def test_a_class_of_one_example_holds_its_own(invent):
    texts, labels = invent(900)
    model = DictionaryClassifier().fit([*texts, "the volcano erupted and lava flowed"], [*labels, "tiny"])
    queries, truth = invent(90, seed=1)
    assert model.predict(["Lava from a VOLCANO"]).tolist() == ["tiny"]
    assert model.score(queries, truth) > 0.95


def test_an_empty_text_gets_the_shares_of_the_classes():
    model = DictionaryClassifier().fit(["a", "b", "c", "d"], [0, 1, 1, 1])
    assert np.allclose(model.predict_proba([""]), [[0.25, 0.75]])


def test_accuracy_on_news(shared):
    train, test = read("r8", "train"), read("r8", "test")
    assert DictionaryClassifier().fit(train.texts, train.labels).score(test.texts[::3], test.labels[::3]) > 0.937
