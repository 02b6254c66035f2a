import json
import random

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import textkin
from tests import toy
from textkin import Atlas, TextClassifier, TextkinError
from textkin.atlas.atlas import DEFAULT_PATH
from textkin.wiki.importing import import_wiki


def best_names(atlas, texts):
    return [atlas.topic_names[topic] for topic in atlas.transform(texts).argmax(axis=1)]


def passages():
    return [toy.passage(subject, random.Random(5)) for subject in toy.SUBJECTS]


def assert_finds_the_subjects(atlas, texts):
    assert [name[:7] for name in best_names(atlas, texts)] == [subject.title() + "ology" for subject in toy.SUBJECTS]


def test_topics_are_the_planted_subjects(toy_atlas):
    assert_finds_the_subjects(toy_atlas, passages())


def test_a_linked_language_shares_the_topics(toy_atlas):
    assert toy_atlas.languages == ["en", "xx"]
    assert_finds_the_subjects(toy_atlas, list(map(toy.foreign, passages())))


def test_fasttext_as_the_topic_model(toy_wiki):
    pytest.importorskip("fasttext")
    assert_finds_the_subjects(Atlas.build(toy_wiki, topics=10, topic_model="fasttext", n_jobs=1), passages())


def test_batches_change_nothing(toy_wiki, toy_atlas, monkeypatch):
    monkeypatch.setattr("textkin.atlas.source._BATCH_CHARACTERS", 1500)
    again = Atlas.build(toy_wiki, topics=10, n_jobs=1)
    assert np.allclose(again.transform(passages()), toy_atlas.transform(passages()), atol=1e-3)


def test_abstracts_leave_out_the_full_text(toy_wiki, toy_atlas):
    assert toy_atlas.transform(["onlybainfull"]).any()
    assert not Atlas.build(toy_wiki, topics=10, abstracts=True).transform(["onlybainfull"]).any()


def test_vectors_have_unit_length_or_none(toy_atlas):
    lengths = np.linalg.norm(toy_atlas.transform(["bana", "", "1987 ! unheard"]), axis=1)
    assert lengths == pytest.approx([1, 0, 0])


def test_saving_and_cloning_keep_the_topics(toy_atlas, tmp_path):
    toy_atlas.save(tmp_path / "atlas")
    texts = passages() + list(map(toy.foreign, passages()))
    for copy in (textkin.load(tmp_path / "atlas"), clone(toy_atlas)):
        assert (copy.transform(texts) == toy_atlas.transform(texts)).all()
        assert copy.get_feature_names_out().tolist() == toy_atlas.topic_names


def test_in_a_pipeline_it_knows_words_that_training_lacked(toy_atlas):
    pipeline = clone(make_pipeline(toy_atlas, LogisticRegression())).fit(*toy.task(3, 0, words=slice(15)))
    assert len(repr(pipeline)) < 300
    assert pipeline.score(*toy.task(20, 1, words=slice(15, None))) == 1


@pytest.mark.parametrize(
    "settings", [{"topics": 1}, {"topics": 10_000}, {"p": 0}, {"q": "far"}, {"topic_model": "lda"}]
)
def test_bad_settings(toy_wiki, settings):
    with pytest.raises(TextkinError, match="cannot be"):
        Atlas.build(toy_wiki, **settings)


def small_wiki(folder, articles):
    lines = [
        json.dumps({"title": f"{number}", "text": text, "categories": names})
        for number, (text, names) in enumerate(articles)
    ]
    (folder / "articles.jsonl").write_text("\n".join(lines))
    return import_wiki([folder / "articles.jsonl"], folder / "wiki").wiki


def test_the_smallest_wiki(tmp_path):
    wiki = small_wiki(tmp_path, [("猫が好き", ["A"]), ("猫と犬", ["A"]), ("株が下落", ["B"]), ("株と銀行", ["B"])])
    assert [name[0] for name in best_names(Atlas.build(wiki), ["犬", "銀行"])] == ["A", "B"]


def test_dated_categories_count_where_there_are_no_others(tmp_path):
    wiki = small_wiki(tmp_path, [("sheet", ["Office 2016"])] * 2 + [("domain", ["Server 2019"])] * 2)
    assert best_names(Atlas.build(wiki), ["sheet"])[0].startswith("Office 2016")


@pytest.mark.parametrize(("text", "names", "message"), [("word", [], "share categories"), ("123", ["A"], "no words")])
def test_a_wiki_with_nothing_to_learn(tmp_path, text, names, message):
    with pytest.raises(TextkinError, match=message):
        Atlas.build(small_wiki(tmp_path, [(text, names)] * 4))


def test_the_default_atlas_is_small_and_credited():
    atlas = Atlas.default()
    assert DEFAULT_PATH.stat().st_size <= 20e6
    assert "Wikipedia" in atlas.credit
    assert "CC BY-SA" in atlas.credit
    assert len(set(atlas.topic_names)) == len(atlas.topic_names)
    assert max(map(len, atlas.topic_names)) < 120


@pytest.mark.parametrize(
    "texts",
    [
        ["El equipo ganó el partido de fútbol con un gol.", "Los médicos tratan la enfermedad con una vacuna."],
        ["L'équipe a gagné le match de football avec un but.", "Les médecins traitent la maladie avec un vaccin."],
        ["Die Mannschaft gewann das Spiel mit einem Tor.", "Die Ärzte behandeln die Krankheit der Patienten."],
    ],
)
def test_a_model_trained_in_english_reads_other_languages(news, texts):
    assert TextClassifier().fit(*news).predict(texts).tolist() == ["sport", "health"]
