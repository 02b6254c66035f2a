"""Narrowing a wiki down to the articles that matter for one task, round by round."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.preprocessing import normalize

from textkin import parallel
from textkin.atlas.clustering import cluster
from textkin.atlas.graph import neighbourhood
from textkin.atlas.learning import learn_topics
from textkin.atlas.node2vec import node2vec
from textkin.atlas.refinement import KeptTopic, Round
from textkin.atlas.source import Source
from textkin.atlas.space import Topics, TopicSpace
from textkin.kernels import Floats, Ints
from textkin.text.ragged import spread
from textkin.text.tokens import Tokens, tokenise

KEPT_SHARE = (0.1, 0.3)
ROUNDS = (3, 4)
TOPICS_PER_ROUND = 200
MAX_POOL = 50_000
SMALL_POOL = 5000
"""A fourth round runs only if the third leaves more articles than this."""
NEAREST = 6000
"""Shared out among the classes, this many nearest articles stay in every round, so that no class loses its subject."""
MOST_NEAREST = 400

_GRAPH_WEIGHT = 0.5
_WALKS = 4
_TREES, _MAX_LEAVES = 100, 256
_SAMPLE_TITLES = 3


@dataclass(frozen=True)
class Selection:
    """The articles that are left, a vector of graph and text for each, and the record of the rounds."""

    articles: Ints
    vectors: Floats
    rounds: list[Round]

    def groups(self, count: int, seed: int, n_jobs: int | None) -> Ints:
        """Cluster the articles into at most so many topics."""
        return cluster(self.vectors, np.arange(len(self.articles)), min(count, len(self.articles)), seed, n_jobs)


def select_articles(base: Topics, source: Source, tokens: Tokens, labels: Ints, seed: int) -> Selection:
    """Keep the topics that a forest finds important, split their articles into finer topics, and repeat."""
    topics, articles, rounds = base, source.articles, list[Round]()
    groups, strengths, nearest = _survey(base.space, source, base.space.vectors(tokens), labels)
    while True:
        importances = _importances(topics.space.vectors(tokens), labels, seed, source.n_jobs)
        ranked = np.argsort(-importances, kind="stable")
        kept = ranked[: knee(importances[ranked])]
        chosen = np.flatnonzero(np.isin(groups, kept))
        if len(chosen) > MAX_POOL:  # only the first round can have so many
            chosen = chosen[np.argsort(-strengths[chosen], kind="stable")[:MAX_POOL]]
        pool = np.union1d(articles[chosen], nearest)
        records = [_record(source, topics.names[at], importances[at], articles[groups == at]) for at in kept]
        rounds.append(Round(importances[ranked].round(6).tolist(), records, len(articles), len(pool)))

        selection = Selection(pool, _embed(topics.space, source, pool, seed), rounds)
        if len(rounds) >= ROUNDS[len(pool) > SMALL_POOL]:
            return selection
        articles, groups = pool, selection.groups(min(TOPICS_PER_ROUND, math.ceil(len(pool) / 2)), seed, source.n_jobs)
        topics = learn_topics(source, articles, groups, base.space.lexicon, abstracts=True)


def knee(importances: Floats) -> int:
    """How many of the sorted topics come before the point that lies furthest below the curve's chord, within bounds."""
    chord = np.linspace(importances[0], importances[-1], len(importances))
    fewest, most = (math.ceil(share * len(importances) - 1e-9) for share in KEPT_SHARE)
    return int(np.clip(np.argmax(chord - importances), fewest, most))


def _importances(vectors: Floats, labels: Ints, seed: int, n_jobs: int | None) -> Floats:
    forest = RandomForestClassifier(
        _TREES, max_leaf_nodes=_MAX_LEAVES, random_state=seed, n_jobs=parallel.thread_count(n_jobs)
    )
    # Below zero, a score says only how long the text is. Trees would find that as telling as a topic that is present.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        return np.asarray(forest.fit(np.maximum(vectors, 0), labels).feature_importances_)


def _survey(space: TopicSpace, source: Source, vectors: Floats, labels: Ints) -> tuple[Ints, Floats, Ints]:
    """Read every abstract once. Returns each one's best topic and its score, and the articles nearest to each class."""
    classes = np.unique(labels)
    centroids = normalize(np.stack([vectors[labels == label].mean(axis=0) for label in classes]))
    count = int(np.clip(NEAREST // len(classes), 1, min(MOST_NEAREST, math.ceil(len(source.articles) * KEPT_SHARE[0]))))

    def measure(texts: list[str]) -> tuple[Ints, Floats, Floats]:
        scores = space.vectors(tokenise(texts), language=0)
        return scores.argmax(axis=1), scores.max(axis=1), centroids @ scores.T

    groups, strengths, done = [], [], 0
    closeness, nearest = np.empty((len(classes), 0), np.float32), np.empty((len(classes), 0), np.int64)
    with parallel.progress("Reading the wiki", len(source.articles)) as advance:
        for best, strength, cosines in parallel.stream(measure, source.batches(source.articles, True), source.n_jobs):
            groups.append(best)
            strengths.append(strength)
            numbers = np.broadcast_to(source.articles[done : done + len(best)], cosines.shape)
            closeness, nearest = np.hstack([closeness, cosines]), np.hstack([nearest, numbers])
            top = np.argsort(-closeness, axis=1, kind="stable")[:, :count]
            closeness, nearest = np.take_along_axis(closeness, top, 1), np.take_along_axis(nearest, top, 1)
            done += len(best)
            advance(len(best))
    return np.concatenate(groups), np.concatenate(strengths), np.unique(nearest)


def _embed(space: TopicSpace, source: Source, pool: Ints, seed: int) -> Floats:
    """The graph alone cannot tell apart the articles of one large category, so their abstracts' vectors join it."""
    graph = neighbourhood(source.graph, pool, source.graph.shape[0] - len(source.categories))
    # One thread, so that a model trained with a wiki repeats like any other.
    positions = normalize(node2vec(graph, walks=_WALKS, seed=seed, n_jobs=1)[: len(pool)])
    positions *= _GRAPH_WEIGHT * (np.diff(graph.indptr)[: len(pool), None] > 0)
    meanings = space.vectors(source.openings(pool, abstracts=True), language=0)
    busiest = np.argsort(-meanings.var(axis=0), kind="stable")[:TOPICS_PER_ROUND]
    return np.hstack([positions, normalize(meanings[:, busiest])])


def _record(source: Source, name: str, importance: float, articles: Ints) -> KeptTopic:
    samples = source.wiki.titles(spread(articles, _SAMPLE_TITLES).tolist())
    return KeptTopic(name, round(float(importance), 6), len(articles), samples)
