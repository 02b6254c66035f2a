"""Grouping vectors."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from textkin import parallel
from textkin.kernels import Floats, Ints

_SAMPLE_PER_CLUSTER = 200
_ITERATIONS = 25


def cluster(vectors: Floats, rows: Ints, clusters: int, seed: int, n_jobs: int | None) -> Ints:
    """Group some rows by direction, with k-means on a sample. Groups are numbered from the largest; none is empty."""
    chance = np.random.default_rng(seed)
    sample = chance.permutation(rows)[: _SAMPLE_PER_CLUSTER * clusters]
    # k-means adds up its threads' sums in the order that they finish.
    with parallel.progress("Clustering articles"), threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        means = KMeans(clusters, n_init=1, max_iter=_ITERATIONS, random_state=seed).fit(normalize(vectors[sample]))
    centres = normalize(means.cluster_centers_)
    with parallel.repeatable_sums():
        nearest = parallel.run(
            lambda span: (vectors[rows[span]] @ centres.T).argmax(axis=1), parallel.spans(len(rows), 4096), n_jobs
        )
    groups: Ints = np.concatenate(nearest)
    return np.argsort(np.argsort(-np.bincount(groups), kind="stable")).astype(np.int32)[groups]
