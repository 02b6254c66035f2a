import bz2
import gzip
import lzma
import random
import sys
import zlib

import numpy as np
import pytest

from textkin import TextkinError, compression_distances

TEXTS = ["the cat sat on the mat", "", "油价上涨 😀", "lone \ud800 surrogate", "the cat sat on a hat\n" * 9]
classic_zlib = pytest.mark.skipif("ng" in zlib.ZLIB_RUNTIME_VERSION, reason="this Python's zlib is zlib-ng")


def by_the_formula(queries, examples, compress):
    def size(text):
        return len(compress(text.encode("utf-8", "surrogatepass")))

    return [[(size(f"{x} {y}") - min(size(x), size(y))) / max(size(x), size(y)) for y in examples] for x in queries]


@pytest.mark.parametrize(
    ("compressor", "compress"),
    [
        pytest.param("gzip", gzip.compress, marks=classic_zlib),
        pytest.param("zlib", lambda data: zlib.compress(data, 9), marks=classic_zlib),
        ("bz2", bz2.compress),
        ("lzma", lzma.compress),
        (bz2.compress, bz2.compress),
        (lambda data: len(bz2.compress(data)), bz2.compress),
    ],
)
def test_each_compressor_follows_the_formula(compressor, compress):
    assert compression_distances(TEXTS[:4], TEXTS, compressor).tolist() == by_the_formula(TEXTS[:4], TEXTS, compress)


def test_zstd_follows_the_formula():
    compress = pytest.importorskip("zstandard").compress
    assert compression_distances(TEXTS, TEXTS, "zstd").tolist() == by_the_formula(TEXTS, TEXTS, compress)


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "zstandard", None)
    with pytest.raises(TextkinError, match=r'pip install ".\[zstd\]"'):
        compression_distances(["a"], ["b"], "zstd")


@classic_zlib
def test_long_texts_stay_literal():
    texts = [random.Random(0).randbytes(25_000).hex(), "short"]
    distances = compression_distances(texts, texts)
    assert distances.tolist() == by_the_formula(texts, texts, gzip.compress)
    assert distances[0, 0] > 0.9


def test_no_rows():
    assert compression_distances([], TEXTS).shape == (0, 5)
    assert compression_distances(TEXTS, []).shape == (5, 0)


def test_threads_change_nothing():
    assert np.array_equal(*(compression_distances(TEXTS * 40, TEXTS, n_jobs=jobs) for jobs in (1, 3)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("a", ["b"]), "single string"), ((["a"], ["b"], "rar"), "Choose one of"), ((["a"], ["b"], repr), "return bytes")],
)
def test_bad_input(arguments, message):
    with pytest.raises(TextkinError, match=message):
        compression_distances(*arguments)
