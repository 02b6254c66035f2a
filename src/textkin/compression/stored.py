"""Texts as UTF-8 bytes: the form in which they are compressed and saved."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from textkin.files.container import State, stored_array, stored_offsets
from textkin.kernels import Array


class Joined(NamedTuple):
    """Byte strings end to end. Number i is `data[offsets[i] : offsets[i + 1]]`."""

    data: Array
    offsets: Array


def encode(texts: Iterable[str]) -> list[bytes]:
    """UTF-8, in which a lone surrogate takes three bytes like its neighbours in Unicode."""
    return [text.encode("utf-8", "surrogatepass") for text in texts]


def join(pieces: Sequence[bytes]) -> Joined:
    """Lay byte strings end to end, for a kernel or a file."""
    offsets = np.zeros(len(pieces) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, pieces), np.int64, len(pieces)), out=offsets[1:])
    return Joined(np.frombuffer(bytearray().join(pieces), np.uint8), offsets)


def pack_texts(texts: Iterable[str]) -> State:
    """Return texts in the form that a saved file holds."""
    data, offsets = join(encode(texts))
    return {"utf8": data, "offsets": offsets}


def unpack_texts(state: State) -> list[str]:
    """The reverse of `pack_texts`, for use while a saved file is open: it refuses damaged state."""
    data = stored_array(state, "utf8", np.uint8, None).tobytes()
    offsets = stored_offsets(state, "offsets", len(data)).tolist()
    return [data[start:stop].decode("utf-8", "surrogatepass") for start, stop in pairwise(offsets)]
