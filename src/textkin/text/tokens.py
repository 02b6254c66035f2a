"""The tokeniser. Saved models and atlases hold its hashes, so what it makes of a text must not change.

A token is a run of letters and digits, one character of a script written without spaces, or one symbol. Combining
marks stay with the character before them. Text is normalised to NFKC and case-folded.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from textkin.kernels import Array, Hashes, Ints, kernel
from textkin.text.characters import (
    CODE_MASK,
    DIGIT,
    IGNORED,
    KIND_SHIFT,
    LETTER,
    MARK,
    SPACE,
    SYMBOL,
    UNSPACED,
    describe,
)
from textkin.text.index import HashIndex
from textkin.text.ragged import gather, join_offsets, offsets_of
from textkin.text.sparse import Sparse, tally

CHARACTERS, DIGITS, CAPITALS, SYMBOLS = range(4)

_SHORT_WORD, _FEW_WORDS = 2, 3
_FNV_BASIS = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)


@dataclass(frozen=True)
class Words:
    """Distinct tokens. The kind of one that holds a digit is DIGIT; otherwise it is that of its first character."""

    hashes: Hashes
    kinds: Array
    letters: Array
    offsets: Ints

    def __len__(self) -> int:
        return len(self.hashes)

    def spellings(self) -> list[str]:
        """The words as strings."""
        joined = self.letters.tobytes().decode("utf-32-le")
        return [joined[start:stop] for start, stop in pairwise(self.offsets.tolist())]

    def take(self, numbers: Ints) -> "Words":
        """The words with these numbers."""
        letters = gather(self.letters, self.offsets[numbers], self.offsets[numbers + 1])
        return Words(self.hashes[numbers], self.kinds[numbers], *letters)


@dataclass(frozen=True)
class Tokens:
    """Tokenised texts. Text i is `ids[offsets[i]:offsets[i + 1]]`, and each id is a position in `words`.

    `census` has a row for each text, with its numbers of CHARACTERS (spaces aside), DIGITS, CAPITALS and SYMBOLS.
    """

    ids: Ints
    offsets: Ints
    words: Words
    census: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def word_counts(self) -> Sparse:
        """How often each text has each of `words`."""
        return tally(self.ids, self.offsets, len(self.words))

    def fingerprints(self) -> Hashes:
        """A hash of each text that its near-copies share: those of the same words, in any order.

        Numbers, symbols and words such as "re" do not count, unless the text has little else.
        """
        hashes, kinds = self.words.hashes, self.words.kinds
        # Squaring breaks up the near-linear hashes of short words, whose sums would otherwise collide.
        hashes = hashes * (hashes ^ (hashes >> np.uint64(31)))
        counts = (kinds == UNSPACED) | ((kinds == LETTER) & (np.diff(self.words.offsets) > _SHORT_WORD))

        def sums(values: Array) -> Hashes:
            running = np.zeros(len(self.ids) + 1, np.uint64)
            np.cumsum(values[self.ids], dtype=np.uint64, out=running[1:])
            return np.diff(running[self.offsets])

        return np.where(sums(counts) > _FEW_WORDS, sums(hashes * counts), sums(hashes))

    def take(self, rows: Ints) -> "Tokens":
        """The texts with these numbers, and only their words."""
        ids, offsets = gather(self.ids, self.offsets[rows], self.offsets[rows + 1])
        index = HashIndex()
        ids = index.add(ids.astype(np.uint64))
        return Tokens(ids, offsets, self.words.take(index.hashes.astype(np.int64)), self.census[rows])


def tokenise(texts: Sequence[str], by_character: bool = False) -> Tokens:
    """Tokenise one batch. With `by_character`, every character is a token, and so is each gap between words."""
    normal = [text if text.isascii() else unicodedata.normalize("NFKC", text) for text in texts]
    codes = np.frombuffer("".join(normal).encode("utf-32-le", "surrogatepass"), np.uint32)
    bounds = offsets_of(np.fromiter(map(len, normal), np.int64, len(normal)))
    hashes, kinds, letters, starts, offsets, census = _scan(codes, bounds, describe(codes), by_character)
    ids, words = number_words(Words(hashes, kinds, letters, starts), HashIndex())
    return Tokens(ids, offsets, words, census)


def join(batches: Iterable[Tokens]) -> Tokens:
    """Lay batches end to end, with one numbering of their words."""
    index = HashIndex()
    parts = []
    for batch in batches:
        numbers, new_words = number_words(batch.words, index)
        parts.append(replace(batch, ids=numbers[batch.ids], words=new_words))
    words = concatenate_words([part.words for part in parts])
    ids = np.concatenate([part.ids for part in parts])
    census = np.concatenate([part.census for part in parts])
    return Tokens(ids, join_offsets([part.offsets for part in parts]), words, census)


def concatenate_words(parts: Sequence[Words]) -> Words:
    """Lay lists of words end to end."""
    return Words(
        np.concatenate([part.hashes for part in parts]),
        np.concatenate([part.kinds for part in parts]),
        np.concatenate([part.letters for part in parts]),
        join_offsets([part.offsets for part in parts]),
    )


def number_words(words: Words, index: HashIndex) -> tuple[Ints, Words]:
    """Add words to an index. Returns their numbers, and the words that it did not have."""
    known = len(index)
    numbers = index.add(words.hashes)
    occurrence = np.empty(len(index), np.int64)
    occurrence[numbers] = np.arange(len(numbers))
    return numbers, words.take(occurrence[known:])


@kernel
def _scan(
    codes: Array, bounds: Ints, table: Array, by_character: bool
) -> tuple[Hashes, Array, Array, Ints, Ints, Ints]:
    hashes = np.empty(len(codes), np.uint64)
    kinds = np.empty(len(codes), np.uint8)
    letters = np.empty(len(codes), np.uint32)
    starts = np.empty(len(codes) + 1, np.int64)
    offsets = np.zeros(len(bounds), np.int64)
    census = np.zeros((len(bounds) - 1, 4), np.int32)
    tokens = written = 0
    for text in range(len(bounds) - 1):
        previous = SPACE
        running = _FNV_BASIS
        characters = digits = capitals = symbols = 0
        for position in range(bounds[text], bounds[text + 1]):
            entry = table[codes[position]]
            kind, letter = entry >> KIND_SHIFT, entry & CODE_MASK
            if kind == IGNORED:
                continue
            if kind == SPACE:
                previous = SPACE
                continue
            characters += 1
            digits += kind == DIGIT
            capitals += letter != codes[position]
            symbols += kind == SYMBOL

            if by_character and previous == SPACE and tokens > offsets[text]:
                hashes[tokens], kinds[tokens], starts[tokens] = _FNV_BASIS, SPACE, written
                letters[written] = ord(" ")
                tokens += 1
                written += 1
            in_word = (kind == LETTER) | (kind == DIGIT)
            continues_word = in_word and previous == LETTER and not by_character
            if not (continues_word or (kind == MARK and previous != SPACE)):
                kinds[tokens], starts[tokens] = kind, written
                running = _FNV_BASIS
                previous = LETTER if in_word else SYMBOL
                tokens += 1
            if kind == DIGIT:
                kinds[tokens - 1] = DIGIT
            running = (running ^ np.uint64(letter)) * _FNV_PRIME
            hashes[tokens - 1] = running
            letters[written] = letter
            written += 1
        offsets[text + 1] = tokens
        census[text, CHARACTERS], census[text, DIGITS] = characters, digits
        census[text, CAPITALS], census[text, SYMBOLS] = capitals, symbols
    starts[tokens] = written
    return hashes[:tokens], kinds[:tokens], letters[:written], starts[: tokens + 1], offsets, census
