"""The normalised compression distance: literal while a pair fits the compressor's window, and by chunks beyond it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from textkin import parallel
from textkin.compression.compressors import NO_WINDOW, Compress, Compressor, Head, find_compressor
from textkin.compression.stored import encode
from textkin.estimator.inputs import as_texts
from textkin.kernels import Floats, Ints

Result = TypeVar("Result")

_JOINT = b" "
_CHUNK_MARGIN = 384  # deflate cannot use the last 262 bytes of its window, so two chunks leave those free
_BATCH_EFFORT = 60_000
_EFFORT_WITHOUT_KERNEL = 50
_MAX_BATCH = 64


def compression_distances(
    queries: Any, examples: Any, compressor: str | Compress = "gzip", n_jobs: int | None = None
) -> Floats:
    """Return the distance from each query (a row) to each example (a column), however long they are.

    With C for the compressed size in UTF-8, it is `(C(x + " " + y) - min(C(x), C(y))) / max(C(x), C(y))`.

    >>> compression_distances(["the cat sat on the mat"], ["the cat sat on a hat", "stocks fell sharply"]).round(2)
    array([[0.23, 0.46]])
    """
    texts, literal = as_texts(queries, "queries"), find_compressor(compressor)._replace(window=NO_WINDOW)
    corpus = Corpus(literal)
    corpus.add(as_texts(examples, "examples"), n_jobs, "Preparing examples")
    rows = np.arange(len(corpus))
    matrix = np.empty((len(texts), len(rows)))

    def measure(span: slice) -> None:
        for row, query in zip(matrix[span], corpus.queries(texts[span]), strict=True):
            row[:] = query.distances(rows)

    in_batches(measure, len(texts), corpus.effort(len(rows)), n_jobs)
    return matrix


def in_batches(work: Callable[[slice], Result], queries: int, effort_each: int, n_jobs: int | None) -> list[Result]:
    """Run `work` on spans of the queries, each long enough to be worth a thread's turn."""
    size = min(max(_BATCH_EFFORT // max(effort_each, 1), 1), _MAX_BATCH)
    return parallel.run(work, parallel.spans(queries, size), n_jobs, "Comparing texts")


class Corpus:
    """Texts made ready for comparison. Each is held whole if it can be part of a literal pair, and in chunks."""

    def __init__(self, compressor: Compressor) -> None:
        self.compressor = compressor
        self.pieces = compressor.new_pieces()
        self.longest = 0
        # For each text: its bytes, its first piece, the range of pieces that are its chunks, and their summed size.
        self.lengths = self.whole = self.first_chunk = self.end_chunk = self.sizes = np.zeros(0, np.int64)

    def __len__(self) -> int:
        return len(self.lengths)

    def add(self, texts: Sequence[str], n_jobs: int | None, title: str | None = None) -> None:
        """Append texts, leaving the work on earlier ones as it is."""
        pieces: list[bytes] = []
        layout = np.zeros((len(texts), 4), np.int64)
        known = len(self.pieces.sizes)
        for row, data in enumerate(encode(texts)):
            chunks, whole = self.chunks(data), known + len(pieces)
            pieces += [data, *chunks] if len(chunks) > 1 and len(data) < self.compressor.window else chunks
            end = known + len(pieces)
            layout[row] = len(data), whole, end - len(chunks), end
        self.pieces.add(pieces, n_jobs, title)
        self.lengths, self.whole, self.first_chunk, self.end_chunk = np.hstack(
            [[self.lengths, self.whole, self.first_chunk, self.end_chunk], layout.T]
        )
        self.longest = int(self.lengths.max(initial=0))
        running = np.concatenate([[0], np.cumsum(self.pieces.sizes)])
        self.sizes = running[self.end_chunk] - running[self.first_chunk]

    def effort(self, pairs: int) -> int:
        """Roughly the work of measuring so many pairs, where one short pair in the deflate kernel is 1."""
        return pairs * (1 if self.compressor.has_bounds else _EFFORT_WITHOUT_KERNEL)

    def chunks(self, data: bytes) -> list[bytes]:
        """Cut into the fewest equal parts of which any two fit the window together."""
        count = max(-(-len(data) // (self.compressor.window // 2 - _CHUNK_MARGIN)), 1)
        return [data[len(data) * part // count : len(data) * (part + 1) // count] for part in range(count)]

    def queries(self, texts: Sequence[str]) -> Iterator["Query"]:
        """Prepare each text for comparison with this corpus."""
        own = Corpus(self.compressor)
        own.add(texts, n_jobs=1)
        sizes = own.pieces.sizes
        for row, data in enumerate(encode(texts)):
            yield Query(self, data, sizes[own.whole[row]], sizes[own.first_chunk[row] : own.end_chunk[row]])


class Query:
    """One text, to be measured against rows of a corpus."""

    def __init__(self, corpus: Corpus, data: bytes, size: int, chunk_sizes: Ints) -> None:
        self.corpus, self.data, self.size, self.chunk_sizes = corpus, data, size, chunk_sizes

    def distances(self, rows: Ints) -> Floats:
        """The distance to each of these rows."""
        return self._by_fit(rows, lambda pieces: self._head.sizes(pieces), self._chunked)

    def bounds(self, rows: Ints) -> Floats:
        """Lower bounds on `distances`."""
        return self._by_fit(rows, lambda pieces: self._head.bounds(pieces), lambda far: np.full(len(far), -np.inf))

    @cached_property
    def _head(self) -> Head:
        return self.corpus.pieces.after(self.data + _JOINT)

    def _by_fit(self, rows: Ints, pair_sizes: Callable[[Ints], Ints], beyond: Callable[[Ints], Floats]) -> Floats:
        corpus = self.corpus
        room = corpus.compressor.window - len(self.data) - len(_JOINT)
        if corpus.longest <= room:
            return self._literal(rows, pair_sizes)
        fits, result = corpus.lengths[rows] <= room, np.empty(len(rows))
        if fits.any():
            result[fits] = self._literal(rows[fits], pair_sizes)
        if not fits.all():
            result[~fits] = beyond(rows[~fits])
        return result

    def _literal(self, rows: Ints, pair_sizes: Callable[[Ints], Ints]) -> Floats:
        pieces = self.corpus.whole[rows]
        alone = self.corpus.pieces.sizes[pieces]
        return np.asarray((pair_sizes(pieces) - np.minimum(alone, self.size)) / np.maximum(alone, max(self.size, 1)))

    def _chunked(self, rows: Ints) -> Floats:
        """A distance is 1 - bytes saved / the larger size. Here each chunk saves the most that any partner allows."""
        corpus = self.corpus
        counts = corpus.end_chunk[rows] - corpus.first_chunk[rows]
        starts = np.cumsum(counts) - counts
        pieces = np.repeat(corpus.first_chunk[rows] - starts, counts) + np.arange(counts.sum())
        by_query, by_piece = np.zeros(len(rows), np.int64), np.zeros(len(pieces), np.int64)
        for chunk, size in zip(corpus.chunks(self.data), self.chunk_sizes, strict=True):
            saved = size + corpus.pieces.sizes[pieces] - corpus.pieces.after(chunk + _JOINT).sizes(pieces)
            by_query += np.maximum.reduceat(saved, starts).clip(0)
            np.maximum(by_piece, saved, out=by_piece)
        # The smaller sum, or one short text would count again for every chunk of a long one.
        saved = np.minimum(by_query, np.add.reduceat(by_piece, starts))
        return np.asarray(1 - saved / np.maximum(corpus.sizes[rows], self.chunk_sizes.sum()))
