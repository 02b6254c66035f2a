import json
import random
from dataclasses import replace

import numpy as np
import pytest

import textkin
from tests import toy
from textkin import Atlas, TextClassifier, TextkinError
from textkin.atlas.exporting import export_articles
from textkin.atlas.report import write_report
from textkin.atlas.selection import knee


@pytest.mark.parametrize(("important", "kept"), [(2, 10), (20, 20), (60, 30)])
def test_the_knee_stays_within_bounds(important, kept):
    assert knee(np.concatenate([np.linspace(1, 0.05, important), np.zeros(100 - important)])) == kept


def test_it_keeps_the_subjects_of_the_task(toy_refined):
    refinement = toy_refined.refinement
    assert len(refinement.rounds) in (3, 4)
    assert all(0.1 <= len(past.kept) / len(past.importances) <= 0.35 for past in refinement.rounds)
    chosen = [title[:2] for topic in refinement.topics for title in topic.titles["en"]]
    assert chosen.count("Ba") + chosen.count("Ce") >= 0.9 * len(chosen)
    assert any("xx" in topic.titles for topic in refinement.topics)


def test_the_first_topics_stay(toy_atlas, toy_refined):
    assert toy_refined.topic_names[:10] == toy_atlas.topic_names
    assert np.linalg.norm(toy_refined.transform(["bana cena"])) == pytest.approx(1)
    assert toy_atlas.refinement is None


def test_threads_and_earlier_refinements_change_nothing(toy_wiki, toy_refined, tmp_path):
    toy_refined.save(tmp_path / "first")
    textkin.load(tmp_path / "first").refine(toy_wiki, *toy.task(20, seed=1), n_jobs=1).save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize("member", ["topics", "vocabulary"])
def test_both_uses_bring_words_that_training_lacked(toy_refined, member):
    model = TextClassifier(toy_refined, members=[member]).fit(*toy.task(3, 0, words=slice(15)))
    assert model.score(*toy.task(20, 1, words=slice(15, None))) == 1


def test_rows_that_it_saw_are_never_scored(toy_wiki, toy_atlas, toy_refined):
    texts, labels = toy.task(20, seed=1)
    assert TextClassifier(toy_atlas).fit(texts, labels).report_.scored_rows == 40
    assert TextClassifier(toy_refined).fit([text.upper() for text in texts], labels).report_.scored_rows == 20
    assert TextClassifier(toy_atlas, wiki=toy_wiki.path).fit(texts, labels).report_.scored_rows == 20


def test_a_saved_model_does_not_list_the_wikis_articles(toy_refined, tmp_path):
    TextClassifier(toy_refined).fit(*toy.task(20, seed=1)).save(tmp_path / "model")
    assert (
        toy_refined.refinement.topics[0].titles["en"][0].encode() not in toy.entries(tmp_path / "model")["textkin.json"]
    )


def test_random_labels_score_as_chance(toy_wiki, toy_atlas):
    texts, _ = toy.task(30, seed=3, subjects=toy.SUBJECTS)
    labels = random.Random(0).sample([0, 1] * 150, 300)
    assert TextClassifier(toy_atlas, wiki=toy_wiki).fit(texts, labels).report_.scores.accuracy < 0.6


def test_a_wiki_in_another_language_is_refused(toy_wiki):
    with pytest.raises(TextkinError, match="atlas build"):
        Atlas.default().refine(toy_wiki, *toy.task(5, 0))


def test_the_report_plots_each_round_and_escapes_names(toy_refined, tmp_path):
    refinement = toy_refined.refinement
    renamed = replace(refinement, topics=[replace(refinement.topics[0], name="<script>x</script>")])
    write_report(renamed, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert page.count("<svg") == page.count("knee: ") == len(refinement.rounds)
    assert refinement.rounds[0].kept[0].samples[0] in page
    assert "<script" not in page


def test_export(toy_wiki, toy_refined, tmp_path):
    count = export_articles(toy_refined.refinement, toy_wiki, tmp_path / "out.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert len(rows) == count
    assert {row["label"] for row in rows} == {topic.name for topic in toy_refined.refinement.topics}
    assert all(row["text"].startswith(row["title"]) for row in rows)
