"""Replacing a file all at once, so that a failed run leaves the earlier file whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from textkin.errors import TextkinError

PathLike = str | os.PathLike[str]


def check_destination(path: PathLike, *inputs: PathLike) -> None:
    """Refuse an output that cannot be written or that is one of the run's inputs. Call it before long work."""
    target = Path(path)
    if target.is_dir():
        raise TextkinError(f"{path} is a folder. Give the name of a file to write.")
    if not target.resolve().parent.is_dir():
        raise TextkinError(f"cannot write {path}: there is no folder {target.parent}. Create it, or choose another.")
    if str(path) == "-":
        raise TextkinError("this cannot be written to standard output. Give the name of a file.")
    if (target.is_file() or not target.exists()) and not os.access(target.resolve().parent, os.W_OK):
        raise TextkinError(f"cannot write {path}: its folder is read-only. Choose another.")
    if any(_would_replace(target, Path("/dev/stdin" if str(source) == "-" else source)) for source in inputs):
        raise TextkinError(f"{path} is an input of this command and would be lost. Choose another name with -o.")


def _would_replace(target: Path, source: Path) -> bool:
    if not target.exists():
        return target.resolve() == source.resolve()
    files = source.glob("*.sqlite") if source.is_dir() else [source]  # a wiki is a folder around one file
    return target.is_file() and any(file.exists() and target.samefile(file) for file in files)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if the block succeeds."""
    check_destination(path)
    if Path(path).exists() and not Path(path).is_file():
        yield Path(path)  # a pipe or a device must be written to, not replaced
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:64]}.{secrets.token_hex(4)}.tmp")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)) and not isinstance(error, BrokenPipeError):
            error.filename = os.fspath(path)  # users know the name that they gave, not the draft's
        raise
    finally:
        draft.unlink(missing_ok=True)
