import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin import GramBayes, TextkinError
from textkin.grams.weights import SMOOTHING


def phrase_task(rows, seed):
    """Both classes have every 11-word part of a phrase, equally often. Only one has all 12 words in a row."""
    chance = random.Random(seed)
    phrase = [f"p{letter}" for letter in "abcdefghijkl"]
    texts, labels = [], []
    for row in range(rows):
        parts = [phrase, phrase[1:-1]] if row % 2 else [phrase[:-1], phrase[1:]]
        chance.shuffle(parts)
        noise = [[f"n{chance.randrange(10**9)}"] for _ in range(3)]
        texts.append(" ".join(noise[0] + parts[0] + noise[1] + parts[1] + noise[2]))
        labels.append(row % 2)
    return texts, labels


def test_only_a_twelve_word_phrase_separates_the_classes():
    train, test = phrase_task(60, 0), phrase_task(60, 1)
    assert GramBayes().fit(*train).score(*test) == 1
    assert GramBayes(max_length=11).fit(*train).score(*test) == 0.5


def plain_sums(texts, labels, query, max_length):
    """The method, said as plainly as possible."""

    def grams(text):
        words = text.split()
        return {tuple(words[at : at + n]) for n in range(1, max_length + 1) for at in range(len(words) - n + 1)}

    counts = {}
    for text, label in zip(texts, labels, strict=True):
        for gram in grams(text):
            counts.setdefault(gram, Counter())[label] += 1

    def tells_more(own, part):
        saved = sum(n * math.log(n / own.total() / (part[label] / part.total())) for label, n in own.items())
        return saved > len(own) * math.log(len(part)) + 1e-6

    kept = {
        gram: own
        for gram, own in counts.items()
        if len(gram) == 1 or (own.total() > 1 and all(tells_more(own, counts[part]) for part in (gram[:-1], gram[1:])))
    }
    sizes = sum(kept.values(), Counter())
    imagined = SMOOTHING * sizes.total() / len(sizes)

    def weight(own, label):
        overall = own.total() / sizes.total()
        return math.log((own[label] + imagined * overall) / (sizes[label] + imagined) / overall)

    return [sum(weight(kept[gram], label) for gram in grams(query) if gram in kept) for label in sorted(set(labels))]


sentences = st.lists(st.sampled_from("abc"), min_size=1, max_size=8).map(" ".join)


@given(st.lists(sentences, min_size=3, max_size=25), sentences, st.integers(1, 5))
def test_sums_equal_the_plain_method(texts, query, max_length):
    labels = [row % 3 for row in range(len(texts))]
    sums = GramBayes(max_length=max_length).fit(texts, labels).gram_sums([query])[0]
    assert sums == pytest.approx(plain_sums(texts, labels, query, max_length), abs=1e-4)


def test_shards_and_threads_change_nothing(monkeypatch):
    texts, labels = phrase_task(200, 0)
    expected = GramBayes().fit(texts, labels).gram_sums(texts)
    monkeypatch.setattr("textkin.grams.counting._SMALL_SHARD_SIZE", 500)
    assert np.allclose(GramBayes(n_jobs=3).fit(texts, labels).gram_sums(texts), expected)


def test_max_grams_bounds_the_model():
    model = GramBayes(max_grams=20).fit(*phrase_task(200, 0))
    assert len(model.weights_.index) <= 20 + 11
    assert model.score(*phrase_task(20, 1)) == 1


def test_characters_find_what_words_cannot():
    train = ["walking", "singing", "eating", "baking", "walked", "signed", "cheated", "baked"], [0] * 4 + [1] * 4
    assert GramBayes(element="character").fit(*train).predict(["jumping", "jumped"]).tolist() == [0, 1]


def test_background_sets_are_scored_and_never_predicted():
    model = GramBayes({"food": ["bread and cheese", "soup"]}).fit(["goal match", "bank loan"], ["sport", "money"])
    assert model.background_names_ == ["food"]
    assert model.gram_sums(["cheese soup"]).argmax() == 2
    assert model.predict_proba(["cheese soup"]).shape == (1, 2)


@pytest.mark.parametrize(
    "settings",
    [{"max_length": 17}, {"min_count": 0}, {"element": "byte"}, {"background": ["a"]}, {"background": {"a": "b"}}],
)
def test_bad_settings(settings):
    with pytest.raises(TextkinError, match=next(iter(settings))):
        GramBayes(**settings).fit(["a", "b"], [0, 1])
