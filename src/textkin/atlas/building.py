"""From a wiki to topics: embed its graph, cluster its articles, and learn each cluster's words."""

import math
from numbers import Real

import numpy as np

from textkin import parallel
from textkin.atlas.clustering import cluster
from textkin.atlas.learning import check_topic_model, learn_topics
from textkin.atlas.node2vec import node2vec
from textkin.atlas.source import Source
from textkin.atlas.space import MAX_TOPICS, Topics
from textkin.errors import TextkinError
from textkin.estimator.inputs import whole_number
from textkin.kernels import Ints

MOST_TOPICS_BY_DEFAULT = 1000
BIAS_RANGE = (0.01, 100)
_TOPICS_PER_ROOT_ARTICLE = 4
_MIN_ARTICLES_PER_TOPIC = 5


def build_topics(
    source: Source, topics: int | None, p: float, q: float, abstracts: bool, model: str, seed: int
) -> Topics:
    """Learn the first layer of an atlas, and its lexicon."""
    check_topic_model(model)
    with parallel.repeatable_sums():
        return learn_topics(source, *group_articles(source, topics, p, q, seed), None, abstracts, model)


def group_articles(source: Source, topics: int | None, p: float, q: float, seed: int) -> tuple[Ints, Ints]:
    """Return the articles that categories join to others, and the topic of each. Their text plays no part."""
    for name, bias in (("p", p), ("q", q)):
        if not isinstance(bias, Real) or not BIAS_RANGE[0] <= bias <= BIAS_RANGE[1]:
            raise TextkinError(f"{name} cannot be {bias!r}. Give a number from {BIAS_RANGE[0]} to {BIAS_RANGE[1]}.")
    articles = source.articles[np.diff(source.graph.indptr)[source.articles] > 0]
    if len(articles) < 2:
        raise TextkinError(f"no two articles in {source.wiki.path} share categories. Import articles that have them.")
    if topics is None:
        suited = min(_TOPICS_PER_ROOT_ARTICLE * math.isqrt(len(articles)), len(articles) // _MIN_ARTICLES_PER_TOPIC)
        topics = max(2, min(suited, MOST_TOPICS_BY_DEFAULT))
    topics = whole_number("the number of topics", topics, 2, min(len(articles), MAX_TOPICS))
    vectors = node2vec(source.graph, p=p, q=q, seed=seed, n_jobs=source.n_jobs)
    return articles, cluster(vectors, articles, topics, seed, source.n_jobs)
