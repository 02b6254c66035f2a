from collections import Counter

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from textkin import simd
from textkin.atlas.node2vec import node2vec, random_walks


def graph_of(edges, nodes):
    graph = sparse.csr_array((np.ones(len(edges), bool), tuple(zip(*edges, strict=True))), shape=(nodes, nodes))
    graph = graph + graph.T
    graph.sort_indices()
    return graph


def walk(graph, starts, length, p, q):
    offsets, neighbours = graph.indptr.astype(np.int64), graph.indices.astype(np.int32)
    return random_walks(offsets, neighbours, np.array(starts, np.int32), length, p, q, np.array([1], np.uint64))


@pytest.mark.parametrize(("p", "q"), [(1.0, 1.0), (4.0, 0.5), (0.25, 2.0), (2.0, 1.0)])
def test_steps_follow_p_and_q(p, q):
    """From 0 to 1, then back to 0, to their shared neighbour 2, or onward to 3."""
    paths = walk(graph_of([(0, 1), (0, 2), (1, 2), (1, 3)], 4), [0] * 40_000, 3, p, q)
    ends = Counter(paths[paths[:, 1] == 1, 2].tolist())
    weights = np.array([1 / p, 1, 1 / q])
    assert [ends[node] / ends.total() for node in (0, 2, 3)] == pytest.approx(weights / weights.sum(), abs=0.015)


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1), st.sampled_from([0.01, 1.0, 100.0]))
def test_walks_keep_to_edges(edges, bias):
    graph = graph_of(edges, 8)
    paths = walk(graph, np.flatnonzero(np.diff(graph.indptr)), 6, bias, 1 / bias)
    assert graph.toarray()[paths[:, :-1], paths[:, 1:]].all()


def test_communities_lie_together_and_one_thread_repeats():
    cliques = [(a, b) for start in (0, 10, 20) for a in range(start, start + 10) for b in range(start, a)]
    graph = graph_of([*cliques, (0, 10), (10, 20)], 31)
    vectors = node2vec(graph, n_jobs=1)
    assert (vectors == node2vec(graph, n_jobs=1)).all()
    unit = vectors[:30] / np.linalg.norm(vectors[:30], axis=1, keepdims=True)
    assert (np.argsort(-unit @ unit.T, axis=1)[:, :5] // 10 == np.arange(30)[:, None] // 10).all()


add, dot = simd.row_adder(64), simd.row_multiplier(64)


@numba.njit
def add_then_dot(matrix, scale):
    add(matrix, 1, matrix, 2, scale)
    return dot(matrix, 1, matrix, 0)


@given(st.integers(0, 1000), st.floats(-4, 4, width=32))
def test_simd_rows_equal_numpy(seed, scale):
    matrix = np.random.default_rng(seed).standard_normal((3, 64), np.float32)
    expected = np.stack([matrix[0], matrix[1] + scale * matrix[2], matrix[2]])
    assert add_then_dot(matrix, scale) == pytest.approx(expected[1] @ expected[0], abs=1e-3)
    assert np.allclose(matrix, expected, atol=1e-5)
