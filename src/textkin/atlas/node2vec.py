"""node2vec (Grover and Leskovec 2016): biased random walks, learned by skip-gram with negative sampling.

Each walk is learned as soon as it is made, so memory holds the graph and the vectors but never the walks.
"""

import numpy as np
from scipy import sparse

from textkin import parallel
from textkin.kernels import Array, Floats, Ints, inline_kernel, kernel, summing_kernel

WINDOW = 5
NEGATIVES = 5
FIRST_RATE, LAST_RATE = 0.05, 0.0005
_WALKS_PER_TASK = 2048
_NOISE_POWER = 0.75
_NOISE_SLOTS_PER_NODE = 8
_MAX_LOGIT = 8.0


def node2vec(
    graph: sparse.csr_array,
    *,
    dimensions: int = 64,
    walks: int = 10,
    length: int = 20,
    p: float = 1.0,
    q: float = 1.0,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Floats:
    """Return a vector for each node of an undirected graph, from `walks` walks that start at each node with an edge.

    A walk steps back with weight 1/p, to a neighbour of the node that it just left with weight 1, and onward with
    weight 1/q. Threads update the vectors without locks, so only `n_jobs=1` repeats exactly.
    """
    graph.sort_indices()
    offsets, neighbours = graph.indptr.astype(np.int64), graph.indices.astype(np.int32, copy=False)
    degrees = np.diff(offsets)
    chance = np.random.default_rng(seed)
    vectors = (chance.random((len(degrees), dimensions), np.float32) - 0.5) / np.float32(dimensions)
    contexts = np.zeros_like(vectors)
    connected = np.flatnonzero(degrees).astype(np.int32)
    if not len(connected):
        return vectors
    noise = _noise_table(degrees)
    spans = parallel.spans(len(connected), _WALKS_PER_TASK)
    total = walks * len(spans)

    def learn(task: tuple[int, Ints]) -> None:
        number, starts = task
        state = np.random.SeedSequence([seed, number]).generate_state(1, np.uint64)
        rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * number / total
        paths = random_walks(offsets, neighbours, starts, length, float(p), float(q), state)
        _skip_gram(paths, vectors, contexts, noise, np.float32(rate), state)

    rounds = (chance.permutation(connected) for _ in range(walks))
    tasks = enumerate(order[span] for order in rounds for span in spans)
    with parallel.progress("Embedding the graph", total) as advance:
        for _ in parallel.stream(learn, tasks, n_jobs):
            advance(1)
    return vectors


def _noise_table(degrees: Ints) -> Ints:
    """Nodes repeated in proportion to how often they should be drawn. Walks visit a node as often as its degree."""
    cumulative = np.cumsum(degrees.astype(np.float64) ** _NOISE_POWER)
    slots = _NOISE_SLOTS_PER_NODE * len(degrees)
    ends = np.rint(cumulative * (slots / cumulative[-1])).astype(np.int64)
    return np.repeat(np.arange(len(degrees), dtype=np.int32), np.diff(ends, prepend=0))


@inline_kernel
def _uniform(state: Array) -> float:
    """The top bits of a 64-bit linear congruential generator, as a number in [0, 1)."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(np.int64(state[0] >> np.uint64(24))) / (1 << 40)


@inline_kernel
def _is_edge(offsets: Ints, neighbours: Ints, node: int, other: int) -> bool:
    low, high = offsets[node], offsets[node + 1]
    while low < high:
        middle = (low + high) // 2
        if neighbours[middle] < other:
            low = middle + 1
        else:
            high = middle
    return bool(low < offsets[node + 1] and neighbours[low] == other)


@kernel
def random_walks(offsets: Ints, neighbours: Ints, starts: Ints, length: int, p: float, q: float, state: Array) -> Ints:
    """One walk from each start. Steps are drawn by rejection, which needs no table for each edge."""
    paths = np.empty((len(starts), length), np.int32)
    ceiling = max(1 / p, 1.0, 1 / q)
    for walk in range(len(starts)):
        previous, node = -1, starts[walk]
        paths[walk, 0] = node
        for step in range(1, length):
            degree = offsets[node + 1] - offsets[node]
            while True:
                candidate = neighbours[offsets[node] + int(_uniform(state) * degree)]
                if previous < 0 or degree == 1:
                    break
                if candidate == previous:
                    weight = 1 / p
                elif q == 1 or _is_edge(offsets, neighbours, previous, candidate):
                    weight = 1.0
                else:
                    weight = 1 / q
                if weight == ceiling or _uniform(state) * ceiling < weight:
                    break
            previous, node = node, candidate
            paths[walk, step] = node
    return paths


@summing_kernel
def _skip_gram(paths: Ints, vectors: Floats, contexts: Floats, noise: Ints, rate: np.float32, state: Array) -> None:
    """Pull each node's context toward the nodes around it, and push random contexts away from them.

    The nodes of one window share their negatives, which keeps those in the cache.
    """
    length, dimensions = paths.shape[1], vectors.shape[1]
    targets = np.empty(NEGATIVES + 1, np.int32)
    change = np.empty(dimensions, np.float32)
    one = np.float32(1)
    for walk in range(len(paths)):
        for centre in range(length):
            targets[0] = paths[walk, centre]
            for draw in range(1, NEGATIVES + 1):
                targets[draw] = noise[int(_uniform(state) * len(noise))]
            reach = 1 + int(_uniform(state) * WINDOW)
            for near in range(max(0, centre - reach), min(length, centre + reach + 1)):
                if near == centre:
                    continue
                node = paths[walk, near]
                change[:] = 0
                for draw in range(NEGATIVES + 1):
                    target = targets[draw]
                    if draw > 0 and target == targets[0]:
                        continue
                    logit = np.float32(0)
                    for axis in range(dimensions):
                        logit += vectors[node, axis] * contexts[target, axis]
                    if (logit if draw == 0 else -logit) > _MAX_LOGIT:
                        continue
                    step = (np.float32(draw == 0) - one / (one + np.exp(-logit))) * rate
                    for axis in range(dimensions):
                        change[axis] += step * contexts[target, axis]
                        contexts[target, axis] += step * vectors[node, axis]
                for axis in range(dimensions):
                    vectors[node, axis] += change[axis]
