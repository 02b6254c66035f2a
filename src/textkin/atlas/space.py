"""The space of semantic vectors: a sparse weight for each word and topic."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from textkin.atlas.lexicon import Lexicon, Reading
from textkin.errors import require_intact
from textkin.files.container import State, stored_array, stored_offsets
from textkin.kernels import Array, Floats, Ints, summing_kernel
from textkin.text.sparse import Sparse, times_sparse
from textkin.text.tokens import Tokens

MAX_TOPICS = 10_000
WEIGHT_STEP = 1 / 16


@dataclass(frozen=True)
class Layer:
    """One set of topics. Word w has the weights `levels[offsets[w]:offsets[w + 1]] * WEIGHT_STEP` in those `topics`.

    Words that joined the lexicon after the layer was learned have none. `centres` holds the mean direction of the
    layer's own articles, as it appears in each language, and `share` is the layer's part of a vector's squared length.
    """

    levels: Array
    topics: Array
    offsets: Ints
    centres: Floats
    share: float = 1.0

    @property
    def size(self) -> int:
        """The number of topics."""
        return int(self.centres.shape[1])

    @classmethod
    def from_state(cls, state: State, lexicon: Lexicon) -> Self:
        """Rebuild and check one from its fields."""
        centres = stored_array(state, "centres", np.float32, len(lexicon.languages), None)
        levels = stored_array(state, "levels", np.uint8, None)
        topics = stored_array(state, "topics", np.uint16, len(levels), below=centres.shape[1])
        offsets = stored_offsets(state, "offsets", len(levels))
        require_intact(len(offsets) <= len(lexicon.hashes) + 1 and 0 < state["share"] <= 1, "a layer is not valid")
        return cls(levels, topics, offsets, centres, float(state["share"]))


@dataclass(frozen=True)
class TopicSpace:
    """An atlas starts with one layer, and refinement adds to it. A vector is the layers' scores end to end."""

    lexicon: Lexicon
    layers: list[Layer]

    @property
    def size(self) -> int:
        """The number of topics."""
        return sum(layer.size for layer in self.layers)

    def vectors(self, tokens: Tokens, language: int | None = None) -> Floats:
        """A score for each text and topic, centred and of unit length. A text with no known word gets zeros."""
        return self.place(self.lexicon.read(tokens, language))

    def place(self, reading: Reading) -> Floats:
        """The vectors of texts that are already read."""
        blocks = []
        for layer, weights in zip(self.layers, self._weights, strict=True):
            blocks.append(times_sparse(reading.counts, weights, layer.size))
            _centre_directions(blocks[-1], layer.centres, reading.languages, np.float32(np.sqrt(layer.share)))
        return blocks[0] if len(blocks) == 1 else np.hstack(blocks)

    @cached_property
    def _weights(self) -> list[Sparse]:
        emphasis = np.sqrt(self.lexicon.rarity) * np.float32(WEIGHT_STEP)
        weights = []
        for layer in self.layers:
            offsets = np.pad(layer.offsets, (0, len(emphasis) + 1 - len(layer.offsets)), "edge")
            values = layer.levels * np.repeat(emphasis, np.diff(offsets))
            weights.append(Sparse(values, layer.topics.astype(np.int32), offsets))
        return weights

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild and check one from its fields."""
        lexicon = Lexicon.from_state(state["lexicon"])
        space = cls(lexicon, [Layer.from_state(layer, lexicon) for layer in state["layers"]])
        require_intact(space.size, "it has no topics")
        return space


@dataclass(frozen=True)
class Topics:
    """A space, with each topic's name and most telling words."""

    space: TopicSpace
    names: list[str]
    words: list[list[str]]

    def unrefined(self) -> "Topics":
        """The topics as built, without the layers that a refinement added."""
        layer = replace(self.space.layers[0], share=1.0)
        return Topics(TopicSpace(self.space.lexicon, [layer]), self.names[: layer.size], self.words[: layer.size])

    def __repr__(self) -> str:
        lexicon = self.space.lexicon
        return f"{self.space.size:,} topics, {len(lexicon.hashes):,} words, {' '.join(lexicon.languages)}"


@summing_kernel
def _centre_directions(vectors: Floats, centres: Floats, languages: Ints, length: np.float32) -> None:
    for row in range(len(vectors)):
        vector, centre = vectors[row], centres[languages[row]]
        before = after = np.float32(0)
        for topic in range(len(centre)):
            before += vector[topic] * vector[topic]
        if before == 0:
            continue
        scale = np.float32(1) / np.sqrt(before)
        for topic in range(len(centre)):
            vector[topic] = vector[topic] * scale - centre[topic]
            after += vector[topic] * vector[topic]
        scale = length / np.sqrt(after) if after > 0 else np.float32(0)
        for topic in range(len(centre)):
            vector[topic] *= scale
