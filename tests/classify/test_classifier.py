import random

import numpy as np
import pytest

import textkin
from benchmarks import datasets
from tests import toy
from textkin import TextClassifier, TextkinError
from textkin.classify.members.compression import CompressionMember
from textkin.classify.members.grams import GramsMember
from textkin.classify.report import FOREIGN_NOTE
from textkin.estimator.inputs import class_names

SECRET = "zanzibar marmalade invoice"


def parts(model):
    return {part.name: part for part in model.report_.parts}


def test_the_atlas_halves_the_errors_with_few_labels(shared):
    train, test = datasets.read("agnews", "train"), datasets.read("agnews", "test")
    few = train.take(datasets.draw(train.labels, 5, seed=7))
    models = [TextClassifier(atlas).fit(few.texts, few.labels) for atlas in ("default", None)]
    with_atlas, without = (1 - model.score(test.texts, test.labels) for model in models)
    assert with_atlas < 0.6 * without


def test_the_report_shows_what_the_topics_add(news):
    model = TextClassifier().fit(*news)
    assert model.report_.scores.accuracy > 0.8
    assert model.report_.baseline.accuracy == 0.2
    assert parts(model)["topics"].adds > 0.2


def test_one_example_per_class_gives_no_score(news):
    model = TextClassifier().fit(news[0][::8], news[1][::8])
    assert model.report_.scores is None
    assert model.score(*news) > 0.7


def test_duplicates_do_not_inflate_the_score():
    texts, _ = toy.task(100, seed=0, subjects=["ba"])
    labels = random.Random(0).sample([0, 1] * 50, 100)
    copies = [form.format(text) for form in ("{}", "{}", "RE: {}", "{}. #42") for text in texts]
    assert TextClassifier(None, stacker=True).fit(copies, labels * 4).report_.scores.accuracy < 0.65


def test_a_background_of_the_training_texts_does_not_inflate_the_score():
    texts, _ = toy.task(200, seed=0, subjects=["ba"])
    texts = [f"{text} own{'x' * row}" for row, text in enumerate(texts)]
    model = TextClassifier(None, background={"a": texts[::2], "b": texts[1::2]}).fit(texts, [0, 1] * 100)
    assert model.report_.scores.accuracy < 0.65


def test_one_large_class_does_not_swallow_the_others(shared):
    train, test = datasets.read("agnews", "train"), datasets.read("agnews", "test")
    largest = [row for row, label in enumerate(train.labels) if label == min(train.labels)][:300]
    uneven = train.take(sorted({*largest, *datasets.draw(train.labels, 10, seed=7)}))
    assert TextClassifier().fit(uneven.texts, uneven.labels).score(test.texts, test.labels) > 0.5


def test_threads_and_batches_change_nothing(toy_atlas, tmp_path):
    texts, labels = toy.task(1500, seed=0, subjects=toy.SUBJECTS[:4])
    labels[::5] = labels[::-5]
    members = ["linear", "topics", "grams"]
    models = [TextClassifier(toy_atlas, members=members, stacker=True, n_jobs=n).fit(texts, labels) for n in (1, 3)]
    for number, model in enumerate(models):
        model.save(tmp_path / str(number))
    assert (tmp_path / "0").read_bytes() == (tmp_path / "1").read_bytes()
    chances = models[1].predict_proba(texts)
    assert (chances == textkin.load(tmp_path / "0").predict_proba(texts)).all()
    assert (chances[::500] == [models[0].predict_proba([text])[0] for text in texts[::500]]).all()


def test_the_stacker_learns_from_plain_numbers():
    """The tokens of both classes are alike: only the capitals differ."""
    texts, _ = toy.task(600, seed=0, subjects=["ba"])
    labels = [row % 2 for row in range(600)]
    texts = [text.upper() if label else text for text, label in zip(texts, labels, strict=True)]
    model = TextClassifier(None).fit(texts[:400], labels[:400])
    assert parts(model)["stacker"].used
    assert model.score(texts[400:], labels[400:]) > 0.95


def test_a_member_joins_when_it_earns_its_cost():
    """Only word order beyond pairs tells these classes apart."""
    chance = random.Random(0)
    phrases = ["a b c . d b e", "a b e . d b c"]
    texts = [f"{toy.passage('ba', chance, 4)} {phrases[row % 2]} {toy.passage('ba', chance, 4)}" for row in range(200)]
    model = TextClassifier(None).fit(texts, [row % 2 for row in range(200)])
    assert "grams" in model.members_
    assert model.report_.scores.accuracy > 0.95


def test_a_member_that_is_left_out_costs_nothing(news, monkeypatch):
    model = TextClassifier().fit(*news)
    assert not parts(model)["grams"].used
    monkeypatch.delattr(GramsMember, "scores")
    assert model.score(*news) == 1


def test_compression_is_screened_on_a_subsample(toy_atlas, monkeypatch):
    monkeypatch.setattr("textkin.classify.training.SCREENING_ROWS", 100)
    sizes, fit = [], CompressionMember.fit
    monkeypatch.setattr(CompressionMember, "fit", lambda training: sizes.append(len(training.labels)) or fit(training))
    texts, labels = toy.task(200, seed=0)
    labels = [*random.Random(0).sample(labels, 390), *range(2, 12)]  # the subsample will lack some of these classes
    model = TextClassifier(toy_atlas, keep_examples=True).fit(texts, labels)
    assert sizes == [100]
    assert "compression" not in model.members_


@pytest.mark.parametrize("member", ["linear", "topics", "grams", "compression"])
def test_any_member_can_be_forced(member, toy_atlas, tmp_path):
    model = TextClassifier(toy_atlas, members=[member], keep_examples=True).fit(*toy.task(20, seed=0))
    model.save(tmp_path / "model")
    loaded, test = textkin.load(tmp_path / "model"), toy.task(20, seed=1)
    assert loaded.members_ == [member]
    assert loaded.score(*test) > 0.9
    assert (loaded.predict_proba(test[0]) == model.predict_proba(test[0])).all()


def test_background_brings_words_that_training_lacked():
    background = {subject: toy.task(30, 5, subjects=[subject])[0] for subject in toy.SUBJECTS[:3]}
    model = TextClassifier(None, background=background).fit(*toy.task(3, 0, words=slice(15)))
    assert model.score(*toy.task(20, 1, words=slice(15, None))) == 1


def test_the_atlas_stays_out_of_a_language_that_it_lacks():
    texts, labels = toy.task(20, seed=0)
    texts = list(map(toy.foreign, texts))
    model = TextClassifier().fit(texts, labels)
    assert parts(model)["topics"].note == FOREIGN_NOTE
    assert (model.predict_proba(texts) == TextClassifier(None).fit(texts, labels).predict_proba(texts)).all()


@pytest.mark.parametrize("keep_examples", [False, True])
def test_a_saved_model_holds_text_only_if_asked(news, tmp_path, keep_examples):
    texts = [f"{text} {SECRET}" for text in news[0]]
    settings = {"background": {"more": [SECRET]}, "members": ["linear", "vocabulary", "grams"]}
    TextClassifier(keep_examples=keep_examples, **settings).fit(texts, news[1]).save(tmp_path / "model")
    contents = b"".join(toy.entries(tmp_path / "model").values())
    spellings = [word.encode(encoding) for word in SECRET.split() for encoding in ("utf-8", "utf-16-le", "utf-32-le")]
    assert any(spelling in contents for spelling in spellings) == keep_examples


def test_a_model_carries_its_atlas(toy_atlas, tmp_path):
    toy_atlas.save(tmp_path / "atlas")
    TextClassifier(tmp_path / "atlas").fit(*toy.task(3, 0, words=slice(15))).save(tmp_path / "model")
    (tmp_path / "atlas").unlink()
    assert textkin.load(tmp_path / "model").score(*toy.task(20, 1, words=slice(15, None))) == 1
    assert str(tmp_path).encode() not in toy.entries(tmp_path / "model")["textkin.json"]


def test_rare_classes_are_learned():
    (common, _), (rare, _) = toy.task(400, 0, subjects=["ba"]), toy.task(4, 0, subjects=["ce"])
    model = TextClassifier(None).fit([*common, *rare, "dina dipe diri"], [0] * 400 + [1] * 4 + [2])
    assert model.predict([toy.task(1, 9, subjects=["ce"])[0][0], "dina dipe diri"]).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["cardArrival", "top_up-failed"], ["card Arrival", "top up failed"]),
        (["Économie", "体育"], ["Économie", "体育"]),
        ([0, 1], []),
        (["class_a", "class_b"], []),
        (["C01", "C02"], []),
    ],
)
def test_only_meaningful_labels_count_as_examples(labels, names):
    assert class_names(np.array(labels, object)) == names


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"members": ["compression"]}, "keep_examples"),
        ({"members": ["topics"], "atlas": None}, "needs an atlas"),
        ({"members": ["vocabulary"]}, "background"),
        ({"members": ["bert"]}, "Choose from"),
        ({"members": []}, "Choose from"),
        ({"atlas": "missing.atlas"}, "atlas build"),
        ({"atlas": 3}, "atlas cannot be"),
        ({"atlas": None, "wiki": "wiki"}, "refines an atlas"),
        ({"stacker": "no"}, "stacker cannot be"),
        ({"random_state": -1}, "random_state"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(TextkinError, match=message):
        TextClassifier(**settings).fit(["a", "b"], [0, 1])
