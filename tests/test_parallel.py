import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info

from textkin import TextkinError, parallel


def test_results_keep_their_order():
    assert parallel.run(lambda number: time.sleep(0.01 * (number % 3)) or number, range(12), 4) == list(range(12))


def test_a_stream_reads_only_a_little_ahead():
    items = iter(range(1000))
    next(parallel.stream(abs, items, 2))
    assert next(items) < 10


@given(st.lists(st.text()), st.integers(1, 200))
def test_batches_hold_every_text_once(texts, size):
    assert [text for batch in parallel.text_batches(texts, size) for text in batch] == texts


def test_no_threads_is_an_error():
    with pytest.raises(TextkinError, match="--jobs"):
        parallel.thread_count(0)


def test_the_blas_limit_is_lifted():
    def threads():
        return [library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"]

    before = threads()
    with parallel.repeatable_sums(), parallel.repeatable_sums():
        assert set(threads()) == {1}
    assert threads() == before
