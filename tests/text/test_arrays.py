import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from textkin.text.index import ABSENT, HashIndex
from textkin.text.ragged import offsets_of
from textkin.text.sparse import renumber, tally, times_dense, times_sparse

hashes = st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 9))


@given(st.lists(hashes), hashes)
def test_index_equals_a_dict(batches, queries):
    index, numbers = HashIndex(), {}
    for batch in batches:
        expected = [numbers.setdefault(key, len(numbers)) for key in batch]
        assert index.add(np.array(batch, np.uint64)).tolist() == expected
    assert index.find(np.array(queries, np.uint64)).tolist() == [numbers.get(key, ABSENT) for key in queries]


@given(st.lists(st.lists(st.integers(-1, 4)), min_size=1))
def test_sparse_steps_equal_dense_ones(runs):
    numbers = np.array([number for run in runs for number in run], np.int32)
    counts = tally(numbers, offsets_of(np.array(list(map(len, runs)))), 5)
    dense = np.array([[run.count(column) for column in range(5)] for run in runs], np.float32)
    right = np.arange(15, dtype=np.float32).reshape(5, 3) % 4
    packed = sparse.csr_array(right)
    assert (times_dense(counts, right) == dense @ right).all()
    assert (times_sparse(counts, type(counts)(packed.data, packed.indices, packed.indptr), 3) == dense @ right).all()
    moved = renumber(counts, np.array([1, ABSENT, 0, ABSENT, ABSENT], np.int32))
    assert (times_dense(moved, np.eye(2, dtype=np.float32)) == dense[:, [2, 0]]).all()
