"""The words of an atlas. Topics are learned in one main language, and texts in the others are read into it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from textkin.errors import require_intact
from textkin.files.container import State, stored_array, stored_offsets
from textkin.kernels import Array, Floats, Hashes, Ints, kernel
from textkin.text.characters import LETTER, UNSPACED
from textkin.text.index import ABSENT, HashIndex
from textkin.text.ragged import join_offsets, offsets_of
from textkin.text.sparse import Sparse, dampen, times_dense
from textkin.text.tokens import Tokens, Words

FAMILIAR_SHARE = 0.7
"""A text counts as being in a known language if this share of its words is known."""

SHARE_STEP = 1 / 32
COMMON_RATE = 1e-5
"""Rarer words do not vote on a text's language, or the language with the fewest articles would win them all."""

_MAIN_LANGUAGE_LEAD, _MAIN_LANGUAGE_FACTOR = 2.0, 1.2


@dataclass(frozen=True)
class Translation:
    """Word w of another language stands for the main words `targets[offsets[w]:offsets[w + 1]]`, by `shares`.

    Words are in order of frequency, and `rates` covers those that are common enough to vote.
    """

    hashes: Hashes
    rates: Floats
    targets: Ints
    shares: Array
    offsets: Ints

    @classmethod
    def from_state(cls, state: State, main_words: int) -> Self:
        """Rebuild and check one from its fields."""
        hashes, rates = stored_array(state, "hashes", np.uint64, None), stored_array(state, "rates", np.float32, None)
        require_intact(len(rates) <= len(hashes) and (rates > 0).all(), "its word rates are not valid")
        targets = stored_array(state, "targets", np.int32, None, below=main_words)
        shares = stored_array(state, "shares", np.uint8, len(targets))
        return cls(hashes, rates, targets, shares, stored_offsets(state, "offsets", len(targets), len(hashes)))


class Reading(NamedTuple):
    """Texts as weighted main words, with each one's language and the share of its words that are known."""

    counts: Sparse
    languages: Ints
    known: Floats


@dataclass(frozen=True)
class Lexicon:
    """`languages` names the main language and then each of the `translations`.

    For each main word, `rates` is its share of the wiki's words and `rarity` its inverse document frequency.
    """

    languages: list[str]
    hashes: Hashes
    rates: Floats
    rarity: Floats
    translations: list[Translation]

    @cached_property
    def index(self) -> HashIndex:
        """Finds a main word's number from its hash."""
        return HashIndex(self.hashes)

    def read(self, tokens: Tokens, language: int | None = None) -> Reading:
        """Read each text in the language that its common words suggest, unless `language` says which."""
        counts, words = dampen(tokens.word_counts()), tokens.words
        main = self.index.find(words.hashes)
        languages = np.full(len(tokens), language or 0, np.int64)
        if language is None and self.translations:
            voters, ballots = self._ballots
            votes = times_dense(counts, ballots[voters.find(words.hashes)])
            votes[:, 0] += _MAIN_LANGUAGE_LEAD
            languages = votes.argmax(axis=1)
        # Most batches are all in the main language, and never need the other languages' tables built.
        foreign, meanings = np.empty((0, len(words)), np.int64), _NO_MEANINGS
        if languages.any():
            indexes, firsts, meanings = self._dictionary
            found = np.stack([index.find(words.hashes) for index in indexes])
            foreign = np.where(found == ABSENT, ABSENT, found + firsts[:-1, None])
        counts, known = _translate(counts, are_words(words), languages, main, foreign, meanings)
        return Reading(counts, languages, known)

    def including(self, hashes: Hashes) -> tuple["Lexicon", Ints]:
        """Return a lexicon that has these main words too, new ones as rare as any, and their numbers in it."""
        index = HashIndex(self.hashes)
        numbers = index.add(hashes)
        room = (0, len(index) - len(self.hashes))
        rates, rarity = np.pad(self.rates, room, "minimum"), np.pad(self.rarity, room, "maximum")
        return replace(self, hashes=index.hashes, rates=rates, rarity=rarity), numbers

    @cached_property
    def _ballots(self) -> tuple[HashIndex, Floats]:
        """Each common word's vote for each language. The last row, which ABSENT finds, is blank."""
        sources = [(self.hashes, self.rates), *((other.hashes, other.rates) for other in self.translations)]
        common = [np.flatnonzero(rates > COMMON_RATE) for _, rates in sources]
        voters = HashIndex()
        numbers = [voters.add(hashes[chosen]) for (hashes, _), chosen in zip(sources, common, strict=True)]
        ballots = np.zeros((len(voters) + 1, len(sources)), np.float32)
        for language, (_, rates) in enumerate(sources):
            ballots[numbers[language], language] = np.log(rates[common[language]] / COMMON_RATE)
        ballots[:, 0] *= _MAIN_LANGUAGE_FACTOR
        return voters, ballots

    @cached_property
    def _dictionary(self) -> tuple[list[HashIndex], Ints, Sparse]:
        """An index for each other language, and the first of its rows in one matrix of meanings."""
        others = self.translations
        shares = np.concatenate([other.shares for other in others]) * np.float32(SHARE_STEP)
        targets = np.concatenate([other.targets for other in others])
        meanings = Sparse(shares, targets, join_offsets([other.offsets for other in others]))
        firsts = offsets_of(np.array([len(other.hashes) for other in others]))
        return [HashIndex(other.hashes) for other in others], firsts, meanings

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild and check one from its fields."""
        hashes = stored_array(state, "hashes", np.uint64, None)
        rates, rarity = (stored_array(state, name, np.float32, len(hashes)) for name in ("rates", "rarity"))
        translations = [Translation.from_state(other, len(hashes)) for other in state["translations"]]
        require_intact(rates.min() > 0 and rarity.min() > 0, "its word rates are not valid")
        require_intact(len(state["languages"]) == len(translations) + 1, "its languages lack names")
        return cls(list(map(str, state["languages"])), hashes, rates, rarity, translations)


_NO_MEANINGS = Sparse(np.empty(0, np.float32), np.empty(0, np.int32), np.zeros(1, np.int64))


def are_words(words: Words) -> Array:
    """Which tokens a topic may hold. Digits are out, or years would make sports seasons the most telling topics."""
    return np.asarray((words.kinds == LETTER) | (words.kinds == UNSPACED))


@kernel
def _translate(
    counts: Sparse, is_word: Array, languages: Ints, main: Ints, foreign: Ints, meanings: Sparse
) -> tuple[Sparse, Floats]:
    """Replace each word by its meanings. One that its text's language lacks, such as a name, is read as a main word."""
    values, columns, offsets = counts
    shares, targets, meaning_offsets = meanings
    room = len(values)
    for text in range(len(languages)):
        for entry in range(offsets[text], offsets[text + 1] if languages[text] else 0):
            row = foreign[languages[text] - 1, columns[entry]]
            room += 0 if row == ABSENT else meaning_offsets[row + 1] - meaning_offsets[row]
    new_values, new_columns, new_offsets = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros_like(offsets)
    known = np.zeros(len(languages), np.float32)
    written = 0
    for text in range(len(languages)):
        found = total = 0.0
        for entry in range(offsets[text], offsets[text + 1]):
            word, value = columns[entry], values[entry]
            total += value * is_word[word]
            row = foreign[languages[text] - 1, word] if languages[text] else ABSENT
            if row != ABSENT:
                for meaning in range(meaning_offsets[row], meaning_offsets[row + 1]):
                    new_values[written], new_columns[written] = value * shares[meaning], targets[meaning]
                    written += 1
            elif main[word] != ABSENT:
                new_values[written], new_columns[written] = value, main[word]
                written += 1
            else:
                continue
            found += value
        known[text] = found / max(total, 1)
        new_offsets[text + 1] = written
    return Sparse(new_values[:written], new_columns[:written], new_offsets), known
