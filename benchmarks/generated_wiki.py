"""A synthetic wiki of any size with English Wikipedia's proportions, in the JSON Lines and TSV layout.

Article `i` is planted in subject `i % subject_count(articles)`, and so is category `i`. Most edges stay within a
subject, and a third of an abstract's words are its subject's own. Lines are put together as arrays of bytes, from
fields of a fixed width whose zero padding is then removed.

    python -m benchmarks.generated_wiki FOLDER ARTICLES
"""

import math
import sys
from pathlib import Path

import numpy as np

from textkin.kernels import Array, Ints

ARTICLES_PER_CATEGORY = 3
MEAN_CATEGORIES, MOST_CATEGORIES = 5.0, 16
PARENTS_PER_CATEGORY = 2.6
MEAN_WORDS, MOST_WORDS = 60, 80
ISOLATED_SHARE, STRAY_SHARE, SUBJECT_WORD_SHARE = 0.01, 0.1, 0.33
HUBS, HUB_SHARE = 10, 0.06
WORDS_PER_SUBJECT = 300
_BATCH = 10_000
_LETTERS = 7
_CONSONANTS, _VOWELS = b"bcdfghjklmnpqrstvwxz", b"aeiou"


def subject_count(articles: int) -> int:
    """How many subjects are planted."""
    return max(1, min(1000, math.isqrt(articles) // 2))


def write(folder: str | Path, articles: int, seed: int = 0) -> list[Path]:
    """Write the wiki's files into `folder`, and return them."""
    random = np.random.default_rng(seed)
    subjects = subject_count(articles)
    categories = max(subjects, articles // ARTICLES_PER_CATEGORY)
    vocabulary = _spell(np.arange(int(300 * articles**0.6) + 1000), b" ").view(np.uint64).ravel()  # Heaps' law
    names = _spell(np.arange(categories), b"", capital=True)
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = [Path(folder, "articles.jsonl"), Path(folder, "category-parents.tsv")]
    with paths[0].open("wb") as file:
        for start in range(0, articles, _BATCH):
            ids = np.arange(start, min(start + _BATCH, articles))
            abstracts = vocabulary[_words(random, ids % subjects, subjects, len(vocabulary))]
            abstracts[np.arange(MOST_WORDS) >= random.poisson(MEAN_WORDS, (len(ids), 1))] = 0
            memberships = _memberships(random, ids % subjects, subjects, names)
            title = _spell(ids, b"", capital=True)
            file.write(
                _lines(b'{"title":"', title, b'","abstract":"', abstracts, b'","categories":[', memberships, b"]}\n")
            )
    with paths[1].open("wb") as file:
        file.write(b"child\tparent\n")
        edges = int(categories * PARENTS_PER_CATEGORY)
        for start in range(0, edges, _BATCH):
            children = np.arange(start, min(start + _BATCH, edges)) % categories
            # Parents are drawn with no regard to depth, which makes cycles.
            parents = _categories(random, children % subjects, subjects, categories)
            file.write(_lines(names[children], b"\t", names[parents], b"\n"))
    return paths


def _zipf(random: np.random.Generator, count: int, shape: tuple[int, ...]) -> Ints:
    """Ranks below `count`, each about as likely as the inverse of its rank."""
    ranks = np.exp(random.random(shape, np.float32) * np.float32(math.log(count + 1))).astype(np.int32) - 1
    return np.minimum(ranks, count - 1)


def _words(random: np.random.Generator, subject: Ints, subjects: int, vocabulary: int) -> Ints:
    shape = len(subject), MOST_WORDS
    own = WORDS_PER_SUBJECT + _zipf(random, WORDS_PER_SUBJECT, shape) * subjects + subject[:, None].astype(np.int32)
    is_own = random.random(shape, np.float32) < SUBJECT_WORD_SHARE
    return np.where(is_own, own % vocabulary, _zipf(random, vocabulary, shape))


def _categories(random: np.random.Generator, subject: Ints, subjects: int, categories: int) -> Ints:
    """A category for each entry: mostly one of its subject, whose first categories are the largest."""
    subject = np.where(random.random(subject.shape) < STRAY_SHARE, random.integers(0, subjects, subject.shape), subject)
    return (random.random(subject.shape) ** 2 * (categories // subjects)).astype(np.int64) * subjects + subject


def _memberships(random: np.random.Generator, subject: Ints, subjects: int, names: Array) -> Array:
    """Each article's categories as the inside of a JSON list."""
    shape = len(subject), MOST_CATEGORIES
    chosen = _categories(random, np.broadcast_to(subject[:, None], shape), subjects, len(names))
    in_hub = random.random(shape) < HUB_SHARE
    chosen[in_hub] = _zipf(random, min(HUBS, len(names)), (int(in_hub.sum()),))
    counts = (1 + random.poisson(MEAN_CATEGORIES - 1, len(subject))) * (random.random(len(subject)) >= ISOLATED_SHARE)
    cells = np.full((*shape, names.shape[1] + 3), ord('"'), np.uint8)
    cells[:, :, 0], cells[:, 0, 0], cells[:, :, 2:-1] = ord(","), 0, names[chosen]
    cells[np.arange(MOST_CATEGORIES) >= counts[:, None]] = 0
    return cells


def _spell(numbers: Ints, ending: bytes, capital: bool = False) -> Array:
    """A distinct word for each number, consonants and vowels in turn. Small numbers get short words."""
    letters = np.zeros((len(numbers), _LETTERS + len(ending)), np.uint8)
    rest = numbers + len(_CONSONANTS) * len(_VOWELS)
    for place in range(_LETTERS):
        alphabet = np.frombuffer(_VOWELS if place % 2 else _CONSONANTS, np.uint8)
        letters[:, place] = alphabet[rest % len(alphabet)] * (rest > 0)
        rest //= len(alphabet)
    if rest.any():
        raise ValueError(f"{_LETTERS} letters are too few for a wiki of this size")
    letters[:, 0] -= np.uint8(capital * (ord("a") - ord("A")))
    letters[:, _LETTERS:] = np.frombuffer(ending, np.uint8)
    return letters


def _lines(*fields: bytes | Array) -> bytes:
    count = max(len(field) for field in fields if not isinstance(field, bytes))
    columns = [
        np.tile(np.frombuffer(field, np.uint8), (count, 1))
        if isinstance(field, bytes)
        else field.view(np.uint8).reshape(count, -1)
        for field in fields
    ]
    return np.hstack(columns).tobytes().translate(None, b"\0")


if __name__ == "__main__":
    print(*write(sys.argv[1], int(sys.argv[2])), sep="\n")
