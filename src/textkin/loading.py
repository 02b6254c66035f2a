"""Opening any saved model or atlas."""

from importlib import import_module
from typing import Any

from textkin.errors import TextkinError
from textkin.files import container
from textkin.files.atomic import PathLike

# A file names only a key of this table, so it cannot choose what code runs.
_CLASSES = {
    "atlas": "Atlas",
    "bayes": "GramBayes",
    "compression": "CompressionClassifier",
    "dictionary": "DictionaryClassifier",
    "ensemble": "TextClassifier",
}


def load(path: PathLike) -> Any:
    """Return the model or atlas that `save` wrote to `path`. Loading never runs code from the file."""
    with container.opened(path) as (kind, state):
        if kind not in _CLASSES:
            raise TextkinError(f"{path} holds a kind of model that this version lacks, {kind!r}. Upgrade textkin.")
        return getattr(import_module("textkin"), _CLASSES[kind]).from_state(state)
