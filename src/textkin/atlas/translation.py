"""Learning what another language's words mean, from articles that exist in both languages.

A word stands for the main words that occur in the same articles. It then has their topics, which were learned from
the whole wiki and not only from the few articles that are linked.
"""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from textkin import parallel
from textkin.atlas.counting import vocabulary, weighted_counts
from textkin.atlas.lexicon import COMMON_RATE, SHARE_STEP, Lexicon, Translation
from textkin.atlas.source import Source
from textkin.kernels import Floats, Ints, kernel
from textkin.text.ragged import offsets_of, spread
from textkin.text.sparse import Sparse, renumber

MEANINGS = 6
MAX_PAIRS = 50_000
MAX_WORDS = 100_000
_SHARPNESS = 3
_WORDS_PER_TASK = 2048


def learn_translation(source: Source, pairs: Ints, main: Lexicon, abstracts: bool) -> Translation:
    """Learn from (article, main article) pairs."""
    pairs = spread(pairs, MAX_PAIRS)
    tokens, main_tokens = (source.openings(side, abstracts) for side in pairs.T)
    counts = sparse.csr_array(tuple(weighted_counts(tokens)), shape=(len(pairs), len(tokens.words))).T.tocsr()
    kept = vocabulary(tokens.words, np.diff(counts.indptr), 1)[:MAX_WORDS]
    counts, hashes = counts[kept], tokens.words.hashes[kept]
    main_counts = renumber(weighted_counts(main_tokens), main.index.find(main_tokens.words.hashes))
    main_matrix = sparse.csr_array(tuple(main_counts), shape=(len(pairs), len(main.hashes)))

    # Any two words of one article would match perfectly, so a word is trusted by the number of its articles.
    main_articles = np.bincount(main_counts.columns, minlength=len(main.hashes))
    candidates = _arrays(normalize(main_matrix.sqrt(), axis=0) * (main_articles / (main_articles + 1)))
    profiles = normalize(counts.sqrt()) if len(kept) else counts
    found = parallel.run(
        lambda span: _best_matches(_arrays(profiles[span]), candidates, len(main.hashes)),
        parallel.spans(len(kept), _WORDS_PER_TASK),
        source.n_jobs,
    )
    targets, cosines = (np.concatenate(parts) for parts in zip(*found, strict=True))
    articles = np.diff(counts.indptr)[:, None]
    trust = 1.5 * np.sqrt(cosines[:, :1]) * articles / (articles + 2)
    shares = cosines**_SHARPNESS
    shares *= trust / np.maximum(shares.sum(axis=1, keepdims=True), 1e-12)
    shares = np.rint(shares / SHARE_STEP).astype(np.uint8)

    rates = (counts.sum(axis=1) / max(counts.sum(), 1)).astype(np.float32)
    voters = np.flatnonzero(rates > COMMON_RATE).max(initial=-1) + 1
    used = shares > 0
    return Translation(hashes, rates[:voters], targets[used], shares[used], offsets_of(used.sum(axis=1)))


def _arrays(matrix: sparse.sparray) -> Sparse:
    rows = sparse.csr_array(matrix)
    return Sparse(rows.data.astype(np.float32), rows.indices.astype(np.int32), rows.indptr.astype(np.int64))


@kernel
def _best_matches(left: Sparse, right: Sparse, width: int) -> tuple[Ints, Floats]:
    """The columns and values of the highest entries in each row of `left @ right`, which is too large to hold."""
    rows = len(left.offsets) - 1
    best_columns, best_values = np.zeros((rows, MEANINGS), np.int32), np.zeros((rows, MEANINGS), np.float32)
    sums, touched = np.zeros(width, np.float32), np.empty(width + 1, np.int32)
    for row in range(rows):
        count = 0
        for entry in range(left.offsets[row], left.offsets[row + 1]):
            middle = left.columns[entry]
            for other in range(right.offsets[middle], right.offsets[middle + 1]):
                column, product = right.columns[other], left.values[entry] * right.values[other]
                touched[count] = column
                count += sums[column] == 0 and product > 0
                sums[column] += product
        for column in touched[:count]:
            place = MEANINGS
            while place > 0 and best_values[row, place - 1] < sums[column]:
                place -= 1
                if place + 1 < MEANINGS:
                    best_columns[row, place + 1] = best_columns[row, place]
                    best_values[row, place + 1] = best_values[row, place]
                best_columns[row, place], best_values[row, place] = column, sums[column]
            sums[column] = 0
    return best_columns, best_values
