"""The topic model: a sparse weight for each word and topic, and the semantic vectors that follow from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from textkin.errors import require_intact
from textkin.files.container import State, stored_array, stored_offsets
from textkin.kernels import Array, Floats, Hashes, Ints, summing_kernel
from textkin.text.characters import LETTER, UNSPACED
from textkin.text.index import ABSENT, HashIndex
from textkin.text.sparse import Sparse, dampen, tally, times_dense, times_sparse
from textkin.text.tokens import Tokens, Words

MAX_TOPICS = 1 << 16
WEIGHT_STEP = 1 / 16


@dataclass(frozen=True)
class TopicModel:
    """Word w has the weights `levels[offsets[w]:offsets[w + 1]] * WEIGHT_STEP` in the same run of `topics`.

    `rarity` is each word's inverse document frequency, and `centre` the mean direction of the wiki's own texts.
    """

    hashes: Hashes
    rarity: Floats
    levels: Array
    topics: Array
    offsets: Ints
    centre: Floats

    @property
    def size(self) -> int:
        """The number of topics."""
        return len(self.centre)

    @cached_property
    def index(self) -> HashIndex:
        """Finds a word's number from its hash."""
        return HashIndex(self.hashes)

    @cached_property
    def _weights(self) -> Sparse:
        emphasis = np.repeat(np.sqrt(self.rarity) * np.float32(WEIGHT_STEP), np.diff(self.offsets))
        return Sparse(self.levels * emphasis, self.topics.astype(np.int32), self.offsets)

    def vectors(self, tokens: Tokens) -> Floats:
        """A score for each text and topic, centred and of unit length. A text with no known word gets zeros."""
        counts = tally(self.index.find(tokens.words.hashes)[tokens.ids], tokens.offsets, len(self.hashes))
        vectors = times_sparse(dampen(counts), self._weights, self.size)
        _centre_directions(vectors, self.centre)
        return vectors

    def known_share(self, tokens: Tokens) -> Floats:
        """The share of each text's words that the model knows. Numbers and symbols are not words."""
        is_word = are_words(tokens.words)
        known = is_word & (self.index.find(tokens.words.hashes) != ABSENT)
        occurrences = Sparse(np.ones(len(tokens.ids), np.float32), tokens.ids, tokens.offsets)
        counts = times_dense(occurrences, np.stack([known, is_word], axis=1).astype(np.float32))
        return np.asarray(counts[:, 0] / np.maximum(counts[:, 1], 1))

    def to_state(self) -> State:
        """What `from_state` needs."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild and check what `to_state` gave."""
        hashes, centre = stored_array(state, "hashes", np.uint64, None), stored_array(state, "centre", np.float32, None)
        rarity = stored_array(state, "rarity", np.float32, len(hashes))
        require_intact(rarity.min() > 0 and len(centre), "it has no topics or no word frequencies")
        levels = stored_array(state, "levels", np.uint8, None)
        topics = stored_array(state, "topics", np.uint16, len(levels), below=len(centre))
        return cls(hashes, rarity, levels, topics, stored_offsets(state, "offsets", len(levels), len(hashes)), centre)


def are_words(words: Words) -> Array:
    """Which tokens a topic may hold. Digits are out, or years would make sports seasons the most telling topics."""
    return np.asarray((words.kinds == LETTER) | (words.kinds == UNSPACED))


@summing_kernel
def _centre_directions(vectors: Floats, centre: Floats) -> None:
    for row in range(len(vectors)):
        vector = vectors[row]
        before = after = np.float32(0)
        for topic in range(len(centre)):
            before += vector[topic] * vector[topic]
        if before == 0:
            continue
        scale = np.float32(1) / np.sqrt(before)
        for topic in range(len(centre)):
            vector[topic] = vector[topic] * scale - centre[topic]
            after += vector[topic] * vector[topic]
        scale = np.float32(1) / np.sqrt(after) if after > 0 else np.float32(0)
        for topic in range(len(centre)):
            vector[topic] *= scale
