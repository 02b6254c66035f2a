"""Each part of the ensemble against the library or the plain lines that it must equal."""

import numpy as np
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge as ReferenceRidge
from sklearn.metrics import accuracy_score, f1_score
from sklearn.svm import LinearSVC

from textkin.classify import svm, trees
from textkin.classify.evaluation import Evaluation
from textkin.classify.features import Vocabulary
from textkin.classify.folds import NEVER_HELD, deal
from textkin.classify.members.base import Training
from textkin.classify.ridge import PENALTY, Ridge
from textkin.text.sparse import times_dense
from textkin.text.tokens import tokenise


def features_of(tokens):
    vocabulary, design = Vocabulary.learn(tokens, np.ones(len(tokens.words)), 10**6)
    identity = np.eye(len(vocabulary.idf), dtype=np.float32)
    return design, times_dense(design.grams, identity), times_dense(design.words, times_dense(design.pieces, identity))


@given(st.lists(st.text("ab c", min_size=1).filter(str.strip), min_size=1, max_size=5))
def test_grams_and_pieces_each_have_unit_length(texts):
    _, grams, pieces = features_of(tokenise(texts))
    assert np.linalg.norm([grams, pieces], axis=2) == pytest.approx(1, abs=1e-4)


def test_pieces_are_character_grams_within_words():
    _, grams, pieces = features_of(tokenise(["abcd x"]))
    assert np.count_nonzero(grams) == 3
    assert np.count_nonzero(pieces) == (5 + 4 + 3 + 2) + 1


def test_svms_equal_liblinear(news, monkeypatch):
    monkeypatch.setattr(svm, "TOLERANCE", 1e-5)
    rows = np.arange(16)
    tokens, labels = tokenise(news[0][:16]), (rows // 8).astype(np.int32)
    design, grams, pieces = features_of(tokens)
    folds, matrix = deal(tokens, labels, 0), grams + pieces

    def reference(chosen):
        return LinearSVC(C=svm.C, intercept_scaling=0.3, tol=1e-8).fit(matrix[chosen], labels[chosen])

    weights, _, held_out = svm.fit_svms(design, matrix.shape[1], labels, 2, folds, 0, 1)
    assert weights[:, 1] == pytest.approx(reference(rows).coef_[0], abs=1e-3)
    for fold in range(folds.count):
        unseen = folds.of_row == fold
        assert held_out[unseen, 1] == pytest.approx(reference(~unseen).decision_function(matrix[unseen]), abs=1e-3)


def test_ridge_equals_scikit_learn(news):
    tokens, labels = tokenise(news[0]), np.arange(40) // 8
    training = Training(None, tokens, labels, 5, deal(tokens, labels, 0), None, None, seed=0, n_jobs=1)

    def vectors(some):
        return np.sin(some.census, dtype=np.float32)

    _, held_out = Ridge.fit(training, vectors, 4, "")
    for fold in range(training.folds.count):
        unseen = training.folds.of_row == fold
        reference = ReferenceRidge(PENALTY).fit(vectors(tokens)[~unseen], 2 * np.eye(5)[labels[~unseen]] - 1)
        assert held_out[unseen, :5] == pytest.approx(reference.predict(vectors(tokens)[unseen]), abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_trees_equal_xgboost(seed):
    chance = np.random.default_rng(seed)
    table, margins = chance.integers(0, 9, (600, 5)).astype(np.float32), chance.normal(size=600)
    right = table[:, 0] * table[:, 1] + 9 * margins > 16
    matrix = xgboost.DMatrix(table, right, base_margin=margins)
    expected = xgboost.train(trees._SETTINGS, matrix, trees.ROUNDS).predict(matrix, output_margin=True)
    assert margins + trees.Trees.grow(table, right, margins).corrections(table) == pytest.approx(expected, abs=1e-4)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 3)), min_size=1, max_size=80))
def test_duplicates_share_a_fold(rows):
    texts, labels = [f"text {text}" for text, _ in rows], np.array([label for _, label in rows])
    folds = deal(tokenise(texts), labels, 0)
    assert len(set(zip(texts, folds.of_row.tolist(), strict=True))) == len(set(texts))
    assert set(folds.of_row.tolist()) - {NEVER_HELD} == set(range(folds.count))
    assert len(folds.stack_fold) == len(folds.held)


def test_large_data_holds_out_only_enough(monkeypatch):
    monkeypatch.setattr("textkin.classify.folds._ENOUGH_HELD_ROWS", 100)
    labels = np.arange(2000) % 4
    folds = deal(tokenise([f"text {row}" for row in range(2000)]), labels, 0)
    assert folds.count == 1
    assert np.bincount(labels[folds.held]).tolist() == [25] * 4
    assert np.bincount(folds.stack_fold).tolist() == [20] * 5


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("bcd")), min_size=1))
def test_scores_equal_scikit_learn(pairs):
    truth, predicted = zip(*pairs, strict=True)
    result = Evaluation.of(truth, predicted)
    assert result.scores.accuracy == pytest.approx(accuracy_score(truth, predicted))
    assert result.scores.macro_f1 == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert [of.f1 for of in result.classes] == pytest.approx(f1_score(truth, predicted, average=None))
