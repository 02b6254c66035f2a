"""The kernels against classic zlib, to the byte."""

import random
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.datasets import read
from textkin.compression.deflate import sizes
from textkin.compression.deflate.format import MAX_BYTES
from textkin.compression.deflate.sizes import DeflateTexts, zlib_size

pytestmark = pytest.mark.skipif("ng" in zlib.ZLIB_RUNTIME_VERSION, reason="this Python's zlib is zlib-ng")

WORDS = ["the", "then", "there", "a", "an", "and", "rate", "rates", "rated", "oil", "soil", "said", "reuter", ""]
prose = st.lists(st.sampled_from(WORDS), max_size=150).map(lambda words: " ".join(words).encode())
few_letters = st.text("ab ", max_size=80).map(str.encode)
repetitive = st.lists(st.tuples(few_letters, st.integers(1, 12)), max_size=3).map(
    lambda runs: b"".join(unit * times for unit, times in runs)
)
multi_byte = st.text("中文日本語é😀 ไทย", max_size=120).map(str.encode)
KINDS = {"prose": prose, "few letters": few_letters, "repetitive": repetitive, "multi-byte": multi_byte}
KINDS["binary"] = st.binary(max_size=400)
KINDS["mixed"] = st.lists(st.one_of(*KINDS.values()), max_size=3).map(b"".join)


def check(head, tails):
    texts = DeflateTexts(overhead=0)
    texts.add(tails, n_jobs=1)
    assert texts.sizes.tolist() == [zlib_size(tail) for tail in tails]
    rows, after = np.arange(len(tails)), texts.after(head)
    expected = np.array([zlib_size(head + tail) for tail in tails])
    assert after.sizes(rows).tolist() == expected.tolist()
    bounds = after.bounds(rows)
    assert (bounds <= expected).all()
    return expected - bounds


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=150)
@given(data=st.data())
def test_sizes_equal_zlibs_and_bounds_stay_below(kind, data):
    head, tails = data.draw(KINDS[kind]), data.draw(st.lists(KINDS[kind], min_size=1, max_size=6))
    check(head + b" ", [*tails, head, head[1:], head[-4:] + b" " + tails[0], b""])


def skewed(chance, length):
    """Bytes whose counts fall steeply, which makes deep trees and long headers."""
    letters = chance.sample(range(256), chance.choice([2, 5, 20, 60, 256]))
    ratio = chance.choice([0.5, 0.62, 0.8, 0.95, 1])
    return bytes(chance.choices(letters, [ratio**rank for rank in range(len(letters))], k=length))


@pytest.mark.parametrize("seed", range(25))
def test_skewed_bytes_and_their_edited_copies(seed):
    chance = random.Random(seed)
    head = skewed(chance, chance.choice([30, 300, 3000, 12_000]))
    tails = [skewed(chance, chance.choice([1, 10, 100, 1000, 9000])) for _ in range(20)]
    cuts = [sorted(chance.choices(range(len(head)), k=2)) for _ in range(10)]
    check(head + b" ", tails + [head[start:stop] + b"!" + head[start:] for start, stop in cuts])


def test_a_tree_deeper_than_deflate_allows():
    # Fibonacci counts make the deepest tree. Two fresh bytes after each keep matches from flattening it.
    chance, counts = random.Random(0), [1, 2]
    while len(counts) < 15:
        counts.append(counts[-1] + counts[-2])
    letters = [letter for letter, count in enumerate(counts) for _ in range(count)]
    chance.shuffle(letters)
    text = b"".join(bytes([letter, 32 + at % 101, 140 + at % 103]) for at, letter in enumerate(letters))
    check(b" ", [text, text[:6000]])


def test_pairs_at_and_beyond_the_kernels_range():
    chance = random.Random(0)
    text = " ".join(chance.choices([f"{chance.random():.4f}" for _ in range(900)], k=6000)).encode()
    edge = [text[9000 : 9000 + MAX_BYTES - 10_000 + more] for more in (-1, 0, 1, 300)]
    noise = [chance.randbytes(length) for length in (16_381, 16_382, 16_383, 16_384)]
    check(text[:10_000], [*edge, text, b"a" * 5000, b"ab" * 1030])
    check(b" ", noise)
    check(text, [b"short"])


def test_texts_added_later_are_measured_alike():
    texts, tails = DeflateTexts(overhead=0), [b"rates rose and rates fell", b"", b"oil", b"oil rates rose"]
    texts.add(tails[:2], n_jobs=1)
    texts.add(tails[2:], n_jobs=1)
    assert texts.after(b"oil rates ").sizes(np.array([3, 0])).tolist() == [
        zlib_size(b"oil rates " + tails[row]) for row in (3, 0)
    ]


@pytest.mark.parametrize("name", ["agnews", "ohsumed", "searchsnippets", "thucnews"])
def test_real_texts_need_no_zlib_and_have_tight_bounds(shared, monkeypatch, name):
    monkeypatch.setattr(sizes, "zlib_size", None)
    texts = [text.encode() for text in random.Random(0).sample(read(name, "test").texts, 300)]
    assert np.mean([check(head + b" ", texts) for head in texts[:8]]) < 8
