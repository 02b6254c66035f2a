"""The one writer of results: the input's rows as they were, with new columns after them."""

import codecs
import gzip
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from textkin.errors import TextkinError
from textkin.files.atomic import PathLike, check_destination, replacing
from textkin.files.json_records import JsonRecords
from textkin.files.source import format_suffix, is_standard_stream
from textkin.files.table import Batch, Table
from textkin.files.writers import DelimitedWriter, JsonWriter, Writer

FORMATS = ("csv", "tsv", "jsonl", "json")
_FORMAT_OF_SUFFIX = {**{name: name for name in FORMATS}, "ndjson": "jsonl"}
_UNWRITTEN_SUFFIXES = ("xlsx", "xls", "ods", "parquet", "zip", "bz2", "xz", "zst")
_LIKE_INPUT = {"lines": "tsv", "json": "jsonl"}
_GZIP_LEVEL = 3  # higher levels cost more time than predicting does


class Output:
    """An open destination."""

    def __init__(self, writer: Writer, stream: IO[bytes], new_columns: int) -> None:
        self._writer, self._stream, self._new_columns = writer, stream, new_columns

    def write(self, batch: Batch, *columns: Sequence[Any]) -> None:
        """Write a batch with one list or array of values for each new column."""
        if list(map(len, columns)) != [len(batch.rows)] * self._new_columns:
            raise ValueError("each new column needs one value for each row of the batch")
        self._writer.write(batch.rows, [_plain(column) for column in columns])
        self._stream.flush()


def _plain(column: Any) -> list[Any]:
    """NumPy's arrays and scalars as Python's, which JSON can write."""
    if hasattr(column, "tolist"):
        column = column.tolist()
    if any(hasattr(kind, "item") for kind in set(map(type, column))):
        return [value.item() if hasattr(value, "item") else value for value in column]
    return list(column)


@contextmanager
def open_output(
    destination: PathLike | None, table: Table, new_columns: Sequence[str], format: str | None = None
) -> Iterator[Output]:
    """Open a file, which is replaced only if the block succeeds, or standard output (None or "-").

    The format is `format`, else the one that the file's name tells, else like the input's.
    """
    path = None if is_standard_stream(destination) else destination
    asked = _asked_format(path, format)
    format = asked or _LIKE_INPUT.get(table.format, table.format)
    with ExitStack() as stack:
        stream = _open_stream(stack, path, table)
        records = table.records
        writer: Writer
        if format in ("jsonl", "json"):
            writer = JsonWriter(stream, records, new_columns, array=format == "json")
        else:
            if path and table.encoding == "utf-8-sig":
                stream.write(codecs.BOM_UTF8)  # Excel wrote this mark, and misreads UTF-8 without it
            separator = "\t" if format == "tsv" else records.separator
            spool = stack.enter_context(tempfile.TemporaryFile("w+")) if isinstance(records, JsonRecords) else None
            writer = DelimitedWriter(stream, records, new_columns, separator, table.has_header or bool(asked), spool)
        yield Output(writer, stream, len(new_columns))
        writer.finish()
        stream.flush()


def _asked_format(path: PathLike | None, format: str | None) -> str | None:
    if format is not None and format.lower() not in FORMATS:
        raise TextkinError(f'cannot write the format "{format}". Choose one of {", ".join(FORMATS)}.')
    suffix = format_suffix(path) if path else ""
    if suffix in _UNWRITTEN_SUFFIXES:
        raise TextkinError(f"cannot write .{suffix} files yet. End the name in .csv, .tsv or .jsonl, with -o.")
    return format.lower() if format else _FORMAT_OF_SUFFIX.get(suffix)


def _open_stream(stack: ExitStack, path: PathLike | None, table: Table) -> IO[bytes]:
    if path is None:
        sys.stdout.flush()
        return sys.stdout.buffer
    # Standard input may be redirected from the very file that would be replaced.
    source = Path(table.records.source.path or "/dev/stdin")
    check_destination(path, *[source] * source.is_file())
    stream = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
    if Path(path).suffix.lower() != ".gz":
        return stream
    # With no name and no time in its header, the same rows give the same bytes.
    return cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", _GZIP_LEVEL, stream, mtime=0)))
