"""TF-IDF features for the linear member: word 1-2-grams, and character 2-5-grams within words ("pieces").

Pieces are never listed for a text. They are the product of two small matrices, texts by words and words by pieces, so
each distinct word is spelled out once and a million texts fit in memory.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from textkin.files.container import State, stored_array
from textkin.kernels import Array, Floats, Hashes, Ints, kernel
from textkin.text.index import ABSENT, HashIndex, chain
from textkin.text.ragged import owners
from textkin.text.sparse import Sparse, dampen, renumber, tally
from textkin.text.tokens import Tokens

SHORTEST_PIECE, LONGEST_PIECE = 2, 5
SQUARED_NORM = 2.0
"""A text's grams have unit length, and so have its pieces."""

_LONGEST_SPELLED_WORD = 40
_PIECE_BASIS = np.uint64(0x243F6A8885A308D3)
_PIECE_PRIME = np.uint64(0x100000001B3)


class Design(NamedTuple):
    """The feature matrix `grams + words @ pieces`."""

    grams: Sparse
    words: Sparse
    pieces: Sparse


@dataclass(frozen=True)
class Vocabulary:
    """The features of a model: their hashes and their inverse document frequencies.

    `emphasis` scales a word wherever it is used, as a gram and through its pieces. Features that the vocabulary lacks
    count toward a text's length, so a text that is mostly unknown gets scores near zero.
    """

    index: HashIndex
    idf: Floats
    emphasis: Floats
    unknown_idf: float

    @classmethod
    def learn(cls, tokens: Tokens, emphasis: Floats, most: int) -> tuple[Self, Design]:
        """Keep the `most` commonest features of the texts. `emphasis` has a factor for each of their words."""
        counts = _count(tokens)
        grams, _, pieces = counts.design
        frequency = np.bincount(grams.columns, minlength=len(counts.hashes)).astype(np.float64)
        # Adding up the frequencies of a piece's words counts a few texts twice, but needs no pass over the texts.
        frequency += np.bincount(pieces.columns, frequency[owners(pieces.offsets)], len(frequency))
        idf = 1 + np.log((1 + len(tokens)) / (1 + np.minimum(frequency, len(tokens))))
        kept = np.argsort(-frequency, kind="stable")[:most]
        vocabulary = cls(
            HashIndex(counts.hashes[kept]),
            idf[kept].astype(np.float32),
            np.append(emphasis, np.ones(len(idf) - len(emphasis)))[kept].astype(np.float32),
            float(1 + np.log((1 + len(tokens)) / 2)),
        )
        return vocabulary, vocabulary._weigh(counts)

    def design(self, tokens: Tokens) -> Design:
        """The features of texts, in this vocabulary's numbering."""
        return self._weigh(_count(tokens))

    def _weigh(self, counts: "_Counts") -> Design:
        numbers = self.index.find(counts.hashes)
        _weigh_in_place(counts.design, numbers, self.idf, self.emphasis, self.unknown_idf)
        grams, words, pieces = counts.design
        return Design(renumber(grams, numbers), words, renumber(pieces, numbers))

    def to_state(self) -> State:
        """What `from_state` needs."""
        return {"hashes": self.index.hashes, "idf": self.idf, "emphasis": self.emphasis, "unknown": self.unknown_idf}

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild and check what `to_state` gave."""
        hashes = stored_array(state, "hashes", np.uint64, None)
        idf, emphasis = (stored_array(state, name, np.float32, len(hashes)) for name in ("idf", "emphasis"))
        return cls(HashIndex(hashes), idf, emphasis, float(state["unknown"]))


class _Counts(NamedTuple):
    """Unweighted features, numbered by their place in `hashes`, where the texts' words come first."""

    design: Design
    hashes: Hashes


def _count(tokens: Tokens) -> _Counts:
    words = tokens.words
    index = HashIndex(words.hashes)
    elements = words.hashes[tokens.ids]
    grams = np.full((len(elements), 2), ABSENT, np.int32)
    grams[:, 0] = tokens.ids
    has_next = np.flatnonzero(np.diff(owners(tokens.offsets)) == 0)
    grams[has_next, 1] = index.add(chain(elements[has_next], elements[has_next + 1]))
    piece_hashes, piece_offsets = _spell(words.letters, words.offsets)
    pieces = Sparse(np.ones(len(piece_hashes), np.float32), index.add(piece_hashes), piece_offsets)
    design = Design(dampen(tally(grams.ravel(), 2 * tokens.offsets, len(index))), dampen(tokens.word_counts()), pieces)
    return _Counts(design, index.hashes)


@kernel
def _spell(letters: Array, offsets: Ints) -> tuple[Hashes, Ints]:
    """Hash the pieces of each word, with a space before and after it."""
    hashes = np.empty((LONGEST_PIECE - SHORTEST_PIECE + 1) * (len(letters) + len(offsets)), np.uint64)
    piece_offsets = np.zeros(len(offsets), np.int64)
    padded = np.empty(_LONGEST_SPELLED_WORD + 2, np.uint64)
    found = 0
    for word in range(len(offsets) - 1):
        length = min(offsets[word + 1] - offsets[word], _LONGEST_SPELLED_WORD)
        padded[0] = padded[length + 1] = ord(" ")
        for place in range(length):
            padded[place + 1] = letters[offsets[word] + place]
        for start in range(length + 1):
            running = _PIECE_BASIS
            for stop in range(start, min(start + LONGEST_PIECE, length + 2)):
                running = (running ^ padded[stop]) * _PIECE_PRIME
                # One character has one piece: the others would only repeat it.
                if stop - start + 1 >= SHORTEST_PIECE and (length > 1 or stop - start == 2):
                    hashes[found] = running
                    found += 1
        piece_offsets[word + 1] = found
    return hashes[:found], piece_offsets


@kernel
def _weigh_in_place(design: Design, numbers: Ints, idf: Floats, emphasis: Floats, unknown_idf: float) -> None:
    gram_values, gram_columns, gram_offsets = design.grams
    word_values, word_columns, word_offsets = design.words
    piece_values, piece_columns, piece_offsets = design.pieces
    weights = np.full(len(numbers), unknown_idf, np.float32)
    factors = np.ones(len(numbers), np.float32)
    for feature in range(len(numbers)):
        if numbers[feature] != ABSENT:
            factors[feature] = emphasis[numbers[feature]]
            weights[feature] = idf[numbers[feature]] * factors[feature]
    for entry in range(len(piece_values)):
        piece_values[entry] = weights[piece_columns[entry]]

    totals = np.zeros(len(numbers), np.float32)
    for text in range(len(gram_offsets) - 1):
        squares = 0.0
        for entry in range(gram_offsets[text], gram_offsets[text + 1]):
            gram_values[entry] *= weights[gram_columns[entry]]
            squares += gram_values[entry] ** 2
        for entry in range(gram_offsets[text], gram_offsets[text + 1]):
            gram_values[entry] /= np.sqrt(squares)

        # Words share pieces, so the length of their sum needs each piece's total.
        squares = 0.0
        for entry in range(word_offsets[text], word_offsets[text + 1]):
            word = word_columns[entry]
            word_values[entry] *= factors[word]
            word_squares = np.float32(0)
            for piece in range(np.uint64(piece_offsets[word]), np.uint64(piece_offsets[word + 1])):
                column, value = np.uint32(piece_columns[piece]), word_values[entry] * piece_values[piece]
                word_squares += value * (value + totals[column] + totals[column])
                totals[column] += value
            squares += float(word_squares)
        for entry in range(word_offsets[text], word_offsets[text + 1]):
            word = word_columns[entry]
            word_values[entry] /= np.sqrt(squares)
            for piece in range(np.uint64(piece_offsets[word]), np.uint64(piece_offsets[word + 1])):
                totals[np.uint32(piece_columns[piece])] = 0
