"""The graph of articles and categories that topics are found in."""

import re

import numpy as np
from scipy import sparse

from textkin.kernels import Array, Ints
from textkin.wiki.store import CategoryGraph

# Dates join articles that have nothing else in common. Maintenance categories are already dropped on import.
_NOT_A_SUBJECT = re.compile(
    r"\b(1\d|20)\d\ds?\b|\b(births|deaths)$|^Living people$|^(Year|Date|Place) of (birth|death)", re.IGNORECASE
)


def subject_graph(source: CategoryGraph, wanted_articles: Array) -> sparse.csr_array:
    """An undirected graph whose first nodes are the articles and whose others are the categories.

    A category has no edges if it is not a subject, or if it has one neighbour, as a walk would only bounce off it.
    """
    articles, nodes = source.articles, source.articles + len(source.categories)
    parents = source.parents[source.parents[:, 0] != source.parents[:, 1]]
    edges = np.concatenate([source.memberships + np.array([0, articles], np.int32), parents + articles])
    is_subject = np.array([not _NOT_A_SUBJECT.search(name) for name in source.categories], bool)
    members = source.memberships[:, 0]
    has_any, has_subject = (
        np.bincount(some, minlength=articles) > 0 for some in (members, members[is_subject[source.memberships[:, 1]]])
    )
    # Where most articles have only dated categories, such as "Office 2016", those are the subjects after all.
    usable = np.concatenate([wanted_articles, is_subject | (2 * has_subject.sum() < has_any.sum())])
    edges = edges[usable[edges].all(axis=1)]
    usable[articles:] &= np.bincount(edges.ravel(), minlength=nodes)[articles:] > 1
    edges = edges[usable[edges].all(axis=1)]
    graph = sparse.csr_array((np.ones(len(edges), bool), (edges[:, 0], edges[:, 1])), shape=(nodes, nodes))
    return graph + graph.T


def neighbourhood(graph: sparse.csr_array, articles: Ints, first_category: int) -> sparse.csr_array:
    """The graph of some articles, as its first nodes, and of the categories that join them, directly or by a parent."""
    categories = np.unique(graph[articles].indices)
    further = graph[categories].indices
    further, links = np.unique(further[further >= first_category], return_counts=True)
    nodes = np.concatenate([articles, np.union1d(categories, further[links > 1])])
    nearby = graph[nodes][:, nodes]
    kept = np.flatnonzero((np.diff(nearby.indptr) > 1) | (np.arange(len(nodes)) < len(articles)))
    return nearby[kept][:, kept]
