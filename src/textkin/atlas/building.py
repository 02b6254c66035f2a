"""From a wiki to topics: embed its graph, cluster its articles, and learn each cluster's words."""

import math
from numbers import Real

import numpy as np

from textkin.atlas.clustering import cluster
from textkin.atlas.graph import subject_graph
from textkin.atlas.learning import count_words, learn_topics
from textkin.atlas.naming import key_words, topic_names
from textkin.atlas.node2vec import node2vec
from textkin.atlas.topics import MAX_TOPICS, TopicModel
from textkin.errors import TextkinError
from textkin.estimator.corpus import tokenise_all
from textkin.estimator.inputs import whole_number
from textkin.wiki.store import Wiki

MOST_TOPICS_BY_DEFAULT = 1000
BIAS_RANGE = (0.01, 100)
_TOPICS_PER_ROOT_ARTICLE = 4
_MIN_ARTICLES_PER_TOPIC = 5
_CENTRE_SAMPLE = 4000
_MIN_WALKS, _MIN_TOTAL_WALKS = 10, 20_000


def build_topics(
    wiki: Wiki, topics: int | None, p: float, q: float, abstracts: bool, seed: int, n_jobs: int | None
) -> tuple[TopicModel, list[str], list[list[str]]]:
    """Return the topic model, and each topic's name and key words."""
    for name, bias in (("p", p), ("q", q)):
        if not isinstance(bias, Real) or not BIAS_RANGE[0] <= bias <= BIAS_RANGE[1]:
            raise TextkinError(f"{name} cannot be {bias!r}. Give a number from {BIAS_RANGE[0]} to {BIAS_RANGE[1]}.")
    seed = whole_number("the seed", seed, 0, 2**32 - 1)
    source = wiki.graph()
    graph = subject_graph(source)
    connected = np.diff(graph.indptr) > 0
    articles = np.flatnonzero(connected[: source.articles])
    if len(articles) < 2:
        raise TextkinError(f"no two articles in {wiki.path} are joined by categories. Import articles that have them.")
    if topics is None:
        suited = min(_TOPICS_PER_ROOT_ARTICLE * math.isqrt(len(articles)), len(articles) // _MIN_ARTICLES_PER_TOPIC)
        topics = max(2, min(suited, MOST_TOPICS_BY_DEFAULT))
    topics = whole_number("the number of topics", topics, 2, min(len(articles), MAX_TOPICS))

    walks = max(_MIN_WALKS, _MIN_TOTAL_WALKS // int(connected.sum()))
    vectors = node2vec(graph, walks=walks, p=p, q=q, seed=seed, n_jobs=n_jobs)
    groups = cluster(vectors[articles], topics, seed, n_jobs)
    counts = count_words(wiki.texts(articles, abstracts), groups, n_jobs)
    sample = articles[:: math.ceil(len(articles) / _CENTRE_SAMPLE)]
    model = learn_topics(counts, tokenise_all(list(wiki.texts(sample, abstracts)), n_jobs))
    words = key_words(counts)
    return model, topic_names(graph[articles][:, source.articles :], source.categories, groups, words), words
