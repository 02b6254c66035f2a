"""node2vec beside PecanPy with gensim: the same graph, settings and cores.

python -m benchmarks.node2vec WIKI PYTHON

WIKI is the imported slice of Wikipedia. PYTHON has PecanPy installed, which needs an older numpy than textkin does.
The Vital Articles sections are taken out of the graph, and each set of vectors is scored by how well it predicts them.
"""

import argparse
import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.preprocessing import normalize

from benchmarks.measuring import print_header, print_row, timed, verdict
from textkin import Wiki
from textkin.atlas.graph import subject_graph
from textkin.atlas.node2vec import DIMENSIONS, LENGTH, WALKS, WINDOW, node2vec
from textkin.kernels import Array
from textkin.parallel import thread_count

SPEED_TARGET = 3.0
# PecanPy's fastest mode for each case. Its compiling is timed on a tiny run and taken off, as ours is cached.
_PEER = f"""
import sys, time, numpy
from pecanpy import pecanpy
folder, p, q, threads = sys.argv[1], float(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4])
mode = pecanpy.FirstOrderUnweighted if p == q == 1 else pecanpy.SparseOTF
graph = mode(p=p, q=q, workers=threads, random_state=0)
graph.read_npz(folder + "/graph.npz", weighted=False, implicit_ids=True)
graph.simulate_walks(1, 1)
start = time.perf_counter()
graph.simulate_walks(1, 1)
compiled = time.perf_counter()
vectors = graph.embed(dim={DIMENSIONS}, num_walks={WALKS}, walk_length={LENGTH - 1}, window_size={WINDOW})
print(time.perf_counter() - compiled - (compiled - start))
numpy.save(folder + "/vectors.npy", vectors)
"""


def main() -> None:
    """Print a row for plain walks and one for biased walks."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wiki")
    parser.add_argument("python")
    arguments = parser.parse_args()
    graph, articles, sections = _held_out_graph(Wiki(arguments.wiki))
    print(f"{graph.shape[0]:,} nodes, {len(articles):,} articles, {len(set(sections))} sections")
    node2vec(graph, walks=1, length=2)
    print_header("p, q", "seconds", "PecanPy seconds", "ratio", "target", "accuracy", "PecanPy accuracy")
    for p, q in ((1.0, 1.0), (2.0, 0.5)):
        ours, seconds = timed(partial(node2vec, graph, p=p, q=q))
        with tempfile.TemporaryDirectory() as folder:
            np.savez(Path(folder, "graph.npz"), indptr=graph.indptr, indices=graph.indices, data=np.ones(graph.nnz))
            command = [arguments.python, "-c", _PEER, folder, str(p), str(q), str(thread_count(None))]
            peer_seconds = float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()[-1])
            theirs = np.load(Path(folder, "vectors.npy"))
        ratio, scores = peer_seconds / seconds, [_accuracy(vectors[articles], sections) for vectors in (ours, theirs)]
        print_row([f"{p}, {q}", seconds, peer_seconds, f"{ratio:.1f}x", verdict(ratio, SPEED_TARGET), *scores])


def _held_out_graph(wiki: Wiki) -> tuple[sparse.csr_array, Array, Array]:
    """The connected nodes of the graph without the sections, and the articles in it with their top section."""
    edges = wiki.graph()
    vital = np.array([name.startswith("Vital:") for name in edges.categories])
    hidden = vital[edges.memberships[:, 1]]
    rest = replace(
        edges, memberships=edges.memberships[~hidden], parents=edges.parents[~vital[edges.parents].any(axis=1)]
    )
    graph = subject_graph(rest, np.ones(edges.articles, bool))
    connected = np.flatnonzero(np.diff(graph.indptr))
    section_of = {article: edges.categories[at].split(" / ")[0] for article, at in edges.memberships[hidden].tolist()}
    articles = np.flatnonzero(np.isin(connected, list(section_of)))
    return graph[connected][:, connected], articles, np.array([section_of[at] for at in connected[articles].tolist()])


def _accuracy(vectors: Array, sections: Array) -> float:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return 100 * float(
        cross_val_score(LogisticRegression(C=10, max_iter=500), normalize(vectors), sections, cv=folds).mean()
    )


if __name__ == "__main__":
    main()
