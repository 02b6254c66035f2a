"""node2vec (Grover and Leskovec 2016): biased random walks, learned by skip-gram with negative sampling.

Each walk is learned as soon as it is made, so memory holds the graph and the vectors but never the walks.
"""

import numpy as np
from scipy import sparse

from textkin import parallel, simd
from textkin.kernels import Array, Floats, Ints, inline_kernel, kernel

DIMENSIONS = 64
WALKS, LENGTH = 10, 20
WINDOW = 5
NEGATIVES = 5
FIRST_RATE, LAST_RATE = 0.05, 0.0005
_WALKS_PER_TASK = 1024
_MIN_TOTAL_WALKS = 10_000  # a small graph needs more rounds before its vectors settle
_NOISE_POWER = 0.75
_NOISE_SLOTS_PER_NODE = 4
_MAX_LOGIT, _SIGMOID_STEPS = 8, 64
_SIGMOID = (1 / (1 + np.exp(-np.linspace(-_MAX_LOGIT, _MAX_LOGIT, 2 * _MAX_LOGIT * _SIGMOID_STEPS + 1)))).astype(
    np.float32
)

_add_scaled, _dot, _fetch = simd.row_adder(DIMENSIONS), simd.row_multiplier(DIMENSIONS), simd.row_fetcher(DIMENSIONS)


def node2vec(
    graph: sparse.csr_array,
    *,
    walks: int = WALKS,
    length: int = LENGTH,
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
    vectors, contexts = (simd.aligned_zeros(len(degrees), DIMENSIONS) for _ in range(2))
    chance.random(dtype=np.float32, out=vectors)
    vectors -= 0.5
    vectors /= DIMENSIONS
    connected = np.flatnonzero(degrees).astype(np.int32)
    if not len(connected):
        return vectors
    noise = _noise_table(degrees)
    walks = max(walks, _MIN_TOTAL_WALKS // len(connected))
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
    """One walk from each start. Steps are drawn by rejection, which needs no table for each edge.

    The walks advance side by side, so that their waits for memory overlap.
    """
    paths = np.empty((len(starts), length), np.int32)
    ceiling = max(1 / p, 1.0, 1 / q)
    for walk in range(len(starts)):
        paths[walk, 0] = starts[walk]
    for step in range(1, length):
        for walk in range(len(starts)):
            node = paths[walk, step - 1]
            degree = offsets[node + 1] - offsets[node]
            while True:
                candidate = neighbours[offsets[node] + int(_uniform(state) * degree)]
                if (p == 1 and q == 1) or step == 1 or degree == 1:
                    break
                previous = paths[walk, step - 2]
                if candidate == previous:
                    weight = 1 / p
                elif q == 1 or _is_edge(offsets, neighbours, previous, candidate):
                    weight = 1.0
                else:
                    weight = 1 / q
                if _uniform(state) * ceiling < weight:
                    break
            paths[walk, step] = candidate
    return paths


@kernel
def _skip_gram(paths: Ints, vectors: Floats, contexts: Floats, noise: Ints, rate: np.float32, state: Array) -> None:
    """Pull each node's context toward the nodes around it, and push random contexts away from them.

    The nodes of one window share their negatives, so a window needs few rows from memory, and those are asked for
    one window ahead.
    """
    nodes, length = paths.ravel(), paths.shape[1]
    targets = np.zeros((len(nodes) + 1, NEGATIVES + 1), np.int32)
    for centre in range(len(nodes)):
        targets[centre, 0] = nodes[centre]
        for draw in range(1, NEGATIVES + 1):
            targets[centre, draw] = noise[int(_uniform(state) * len(noise))]
    steps = np.empty(NEGATIVES + 1, np.float32)
    before = np.empty((1, DIMENSIONS), np.float32)
    for centre in range(len(nodes)):
        _fetch(vectors, nodes[min(centre + WINDOW + 1, len(nodes) - 1)])
        for draw in range(NEGATIVES + 1):
            _fetch(contexts, targets[centre + 1, draw])
        start, reach = centre - centre % length, 1 + int(_uniform(state) * WINDOW)
        for near in range(max(start, centre - reach), min(start + length, centre + reach + 1)):
            if near == centre:
                continue
            node = nodes[near]
            for draw in range(NEGATIVES + 1):
                logit = _dot(vectors, node, contexts, targets[centre, draw])
                place = int(logit * np.float32(_SIGMOID_STEPS) + np.float32(len(_SIGMOID) / 2))
                chance = _SIGMOID[min(max(place, 0), len(_SIGMOID) - 1)]
                steps[draw] = rate * (np.float32(targets[centre, draw] == nodes[centre]) - chance)
            for axis in range(DIMENSIONS):
                before[0, axis] = 0
            _add_scaled(before, 0, vectors, node, 1.0)
            for draw in range(NEGATIVES + 1):
                _add_scaled(vectors, node, contexts, targets[centre, draw], steps[draw])
                _add_scaled(contexts, targets[centre, draw], before, 0, steps[draw])
