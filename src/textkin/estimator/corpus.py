"""Running the tokeniser and a model over many texts, on all cores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from textkin import parallel
from textkin.kernels import Array, Floats, Hashes, Ints
from textkin.text.tokens import Tokens, join, tokenise

_SCORES_PER_BATCH = 1 << 26


@dataclass(frozen=True)
class Groups:
    """Rows grouped by their texts' fingerprints. Groups are sorted by label, and shuffled within each."""

    fingerprints: Hashes
    first_rows: Ints
    labels: Ints
    of_row: Ints

    @classmethod
    def of(cls, tokens: Tokens, labels: Ints, seed: int) -> Self:
        """A group takes the label of its first row."""
        fingerprints, first_rows, of_row = np.unique(tokens.fingerprints(), return_index=True, return_inverse=True)
        order = np.random.default_rng(seed).permutation(len(first_rows))
        order = order[np.argsort(labels[first_rows[order]], kind="stable")]
        return cls(fingerprints[order], first_rows[order], labels[first_rows[order]], np.argsort(order)[of_row])


def tokenise_all(texts: Sequence[str], n_jobs: int | None, by_character: bool = False) -> Tokens:
    """Tokenise texts, with one numbering of their words."""
    work = partial(tokenise, by_character=by_character)
    return join(parallel.stream(work, parallel.text_batches(texts), n_jobs))


def map_texts(work: Callable[[Sequence[str]], Array], texts: Sequence[str], width: int, n_jobs: int | None) -> Array:
    """Stack the rows that `work` gives for each batch. Batches shrink as `width`, the scores for a text, grows."""
    batches = parallel.text_batches(texts, min(parallel.BATCH_CHARACTERS, _SCORES_PER_BATCH // width))
    return np.concatenate(parallel.run(work, batches, n_jobs))


def softmax(logits: Floats, axis: int = 1) -> Floats:
    """Turn scores into probabilities."""
    shares = np.exp(logits - logits.max(axis, keepdims=True))
    shares /= shares.sum(axis, keepdims=True)
    return np.asarray(shares)
