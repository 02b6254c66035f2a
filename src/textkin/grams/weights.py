"""The weight of each gram for each class, and the sums of those weights over a text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.files.container import State, stored_array, stored_offsets
from textkin.grams.counting import count_grams
from textkin.kernels import Floats, Ints, kernel
from textkin.text.index import ABSENT, HashIndex, chain
from textkin.text.ragged import owners
from textkin.text.sparse import Sparse
from textkin.text.tokens import Tokens

MAX_LENGTH = 16
MIN_COUNT = 2
MAX_GRAMS = 1_000_000
SMOOTHING = 0.05
"""Each class is mixed with this share of an average class's worth of all grams, which steadies small classes most."""


@dataclass(frozen=True)
class GramWeights:
    """A gram's weight for a class is the smoothed log-ratio of its rate there to its overall rate.

    That weight is the same for all grams that a class never had, so it is held as this `floor` and a sparse `lift`.
    """

    index: HashIndex
    floor: Floats
    lift: Sparse

    @property
    def classes(self) -> int:
        """The number of classes."""
        return len(self.floor)

    @classmethod
    def learn(
        cls,
        tokens: Tokens,
        labels: Ints,
        classes: int,
        *,
        max_length: int = MAX_LENGTH,
        min_count: int = MIN_COUNT,
        max_grams: int = MAX_GRAMS,
        n_jobs: int | None,
    ) -> Self:
        """Count the grams of labelled texts and weigh them."""
        grams = count_grams(
            tokens, labels, classes, max_length=max_length, min_count=min_count, max_grams=max_grams, n_jobs=n_jobs
        )
        counts = grams.counts.astype(np.float64)
        sizes = counts.sum(axis=0)
        imagined = SMOOTHING * max(sizes.mean(), 1)
        overall = counts.sum(axis=1)[owners(counts.indptr)] / max(sizes.sum(), 1)
        lift, floor = np.log1p(counts.data / (imagined * overall)), -np.log1p(sizes / imagined)
        matrix = Sparse(lift.astype(np.float32), counts.indices.astype(np.int32), counts.indptr.astype(np.int64))
        return cls(HashIndex(grams.hashes), floor.astype(np.float32), matrix)

    def sums(self, tokens: Tokens) -> tuple[Floats, Ints]:
        """Return each class's sum of weights over each text's distinct grams, and how many grams those are."""
        lifts = np.zeros((len(tokens), self.classes))
        matches = np.zeros(len(tokens), np.int32)
        elements = tokens.words.hashes[tokens.ids]
        texts = owners(tokens.offsets)
        last_text = np.zeros(len(self.index), np.int32)
        ends, keys = np.arange(len(elements)), elements
        numbers = self.index.find(tokens.words.hashes)[tokens.ids]
        for _ in range(MAX_LENGTH):
            going_on = _add_lifts(numbers, ends, texts, self.lift, last_text, lifts, matches)
            if not len(going_on):
                break
            ends = ends[going_on] + 1
            keys = chain(keys[going_on], elements[ends])
            numbers = self.index.find(keys)
        return lifts + matches[:, None] * self.floor.astype(np.float64), matches

    def to_state(self) -> State:
        """What `from_state` needs. Grams are held only as hashes."""
        return {"hashes": self.index.hashes, "floor": self.floor, **self.lift._asdict()}

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild and check what `to_state` gave."""
        hashes, floor = stored_array(state, "hashes", np.uint64, None), stored_array(state, "floor", np.float32, None)
        values = stored_array(state, "values", np.float32, None)
        columns = stored_array(state, "columns", np.int32, len(values), below=len(floor))
        lift = Sparse(values, columns, stored_offsets(state, "offsets", len(values), len(hashes)))
        return cls(HashIndex(hashes), floor, lift)


@kernel
def _add_lifts(
    numbers: Ints, ends: Ints, texts: Ints, lift: Sparse, last_text: Ints, lifts: Floats, matches: Ints
) -> Ints:
    """Add the lifts of one length's grams. Returns which of them are known and have an element after them."""
    values, columns, offsets = lift
    going_on = np.empty(len(numbers), np.int64)
    found = 0
    for position in range(len(numbers)):
        gram, end = numbers[position], ends[position]
        if gram == ABSENT:
            continue
        text = texts[end]
        if end + 1 < len(texts) and texts[end + 1] == text:
            going_on[found] = position
            found += 1
        if last_text[gram] != text + 1 and offsets[gram] < offsets[gram + 1]:
            last_text[gram] = text + 1
            matches[text] += 1
            for entry in range(offsets[gram], offsets[gram + 1]):
                lifts[text, columns[entry]] += values[entry]
    return going_on[:found]
