"""Folders of dumps. A download lists its files, so that an import misses no part and takes none from an older dump."""

import json
from pathlib import Path

from textkin.errors import TextkinError
from textkin.files.atomic import replacing
from textkin.wiki.schema import FILE_NAME

LIST_NAME = "textkin-download.json"
PARTIAL_SUFFIX = ".part"


def record_download(folder: Path, files: dict[str, list[str]]) -> None:
    """Note the names of the files that each language's dump consists of, beside those of other languages."""
    listed = _listed(folder) | files
    with replacing(folder / LIST_NAME) as draft:
        draft.write_text(json.dumps(listed, indent=2), encoding="utf-8")


def files_in(folder: Path) -> tuple[list[Path], list[str]]:
    """Return the files to import from a folder, and a notice about any others there."""
    inside = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.name not in (LIST_NAME, FILE_NAME))
    present = [path for path in inside if not any(part.startswith(".") for part in path.relative_to(folder).parts)]
    wanted = [folder / name for _, names in sorted(_listed(folder).items()) for name in names] or present
    if not wanted:
        raise TextkinError(f"there are no dumps in {folder}. Fetch some with `textkin wiki download`.")
    for path in wanted:
        if not path.is_file() or path.suffix == PARTIAL_SUFFIX:
            raise TextkinError(f"{path} is not fully downloaded. Run the same `textkin wiki download` again to resume.")
    others = [path.name for path in present if path not in wanted]
    left_out = f"{folder}: Files that are not part of the download, left out: {len(others):,}"
    return wanted, [f"{left_out} (first: {others[0]})."] if others else []


def _listed(folder: Path) -> dict[str, list[str]]:
    path = folder / LIST_NAME
    try:
        return {key: [Path(name).name for name in names] for key, names in json.loads(path.read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (AttributeError, TypeError, ValueError) as error:
        raise TextkinError(f"{path} is damaged. Delete it, and run `textkin wiki download` again.") from error
