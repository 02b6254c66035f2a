"""The file that models and atlases are saved in: a zip of one JSON document and raw arrays. It holds no code."""

import dataclasses
import json
import lzma
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from textkin.errors import DamagedFileError, TextkinError, require_intact
from textkin.files.atomic import PathLike, replacing
from textkin.kernels import Array

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 8 << 30

State = dict[str, Any]
"""JSON values and numeric arrays, nested in dicts and lists. A dataclass is written as a dict of its fields."""

_MANIFEST = "textkin.json"
_ARRAY_KEY = "$array"
_ZIP_MAGIC = b"PK\x03\x04"
_SYMPTOMS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def write(path: PathLike, kind: str, state: State) -> None:
    """Replace `path` atomically. The same state gives the same bytes."""
    arrays: list[Array] = []

    def describe(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if dataclasses.is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
            raise TextkinError(f"cannot save a {type(value).__name__}: a saved file holds only text and numbers.")
        arrays.append(value.astype(value.dtype.newbyteorder("<"), order="C", copy=False))
        return {_ARRAY_KEY: f"arrays/{len(arrays) - 1}", "dtype": arrays[-1].dtype.str, "shape": value.shape}

    manifest = json.dumps({"version": FORMAT_VERSION, "kind": kind, "state": state}, default=describe).encode()
    if len(manifest) + sum(array.nbytes for array in arrays) > MAX_UNPACKED_BYTES:
        raise TextkinError(f"the model is past the limit of {MAX_UNPACKED_BYTES >> 30} GB. Train on fewer rows.")
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), manifest, zipfile.ZIP_DEFLATED)
        for number, array in enumerate(arrays):
            # Floats and hashes barely shrink, and would only be slower to load.
            method = zipfile.ZIP_STORED if array.dtype.kind == "f" or array.dtype == np.uint64 else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(f"arrays/{number}"), array.tobytes(), method)


@contextmanager
def opened(path: PathLike, maker: str = "textkin train") -> Iterator[tuple[str, State]]:
    """Yield a file's kind and state. If the block cannot make sense of them, the file is reported as damaged."""
    if not Path(path).is_file():
        raise TextkinError(f"there is no file {path}. Check the path, or make one with `{maker}`.")
    foreign = TextkinError(f"{path} is not a textkin model or atlas. Make one with `{maker}`.")
    with Path(path).open("rb") as file:
        if file.read(len(_ZIP_MAGIC)) != _ZIP_MAGIC:
            raise foreign
        try:
            with zipfile.ZipFile(file) as archive:
                if _MANIFEST not in archive.namelist():
                    raise foreign
                contents = _unpack(archive, path)
            yield contents
        except _SYMPTOMS_OF_DAMAGE as error:
            if isinstance(error, TextkinError) and not isinstance(error, DamagedFileError):
                raise
            raise DamagedFileError(
                f"{path} is damaged ({error}). Copy it again from its source, or rebuild it."
            ) from error


def _unpack(archive: zipfile.ZipFile, path: PathLike) -> tuple[str, State]:
    require_intact(sum(entry.file_size for entry in archive.infolist()) <= MAX_UNPACKED_BYTES, "it is too large")
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["version"] > FORMAT_VERSION:
        raise TextkinError(
            f"{path} was saved by a newer textkin (format {manifest['version']}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade textkin."
        )
    unread = set(archive.namelist())

    def revive(value: Any) -> Any:
        if isinstance(value, list):
            return [revive(item) if isinstance(item, dict | list) else item for item in value]
        if not isinstance(value, dict):
            return value
        if _ARRAY_KEY not in value:
            return {key: revive(item) for key, item in value.items()}
        dtype, shape = np.dtype(value["dtype"]), value["shape"]
        unread.remove(value[_ARRAY_KEY])  # each entry once, or the size limit would mean nothing
        raw = bytearray(archive.read(value[_ARRAY_KEY]))
        require_intact(dtype.kind in "biuf" and len(raw) == math.prod(shape) * dtype.itemsize, "an array is cut short")
        return np.frombuffer(raw, dtype).reshape(shape)

    return manifest["kind"], revive(manifest["state"])


def stored_array(state: State, name: str, dtype: DTypeLike, *shape: int | None, below: int | None = None) -> Array:
    """Take an array from loaded state, checked against its type, its shape (None: any length) and its range."""
    array = state[name]
    require_intact(isinstance(array, np.ndarray) and array.dtype == dtype, f"{name} has the wrong type")
    fits = array.ndim == len(shape) and all(want in (None, got) for want, got in zip(shape, array.shape, strict=True))
    require_intact(fits, f"{name} has the wrong shape")
    require_intact(array.dtype.kind != "f" or np.isfinite(array).all(), f"{name} is not finite")
    if below is not None and array.size:
        require_intact(array.min() >= 0 and array.max() < below, f"{name} is out of range")
    return np.asarray(array)


def stored_offsets(state: State, name: str, total: int, parts: int | None = None) -> Array:
    """Take the int64 boundaries that cut `total` items into `parts` runs."""
    offsets = stored_array(state, name, np.int64, None if parts is None else parts + 1, below=total + 1)
    ordered = len(offsets) and offsets[0] == 0 and offsets[-1] == total and (np.diff(offsets) >= 0).all()
    require_intact(ordered, f"{name} is out of order")
    return offsets
