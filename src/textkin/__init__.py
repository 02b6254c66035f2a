"""Classify text with few labels, on a CPU, with Wikipedia topics and compression."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from textkin.atlas.atlas import Atlas
    from textkin.classify.classifier import TextClassifier
    from textkin.compression.classifier import CompressionClassifier
    from textkin.compression.dictionary import DictionaryClassifier
    from textkin.compression.distances import compression_distances
    from textkin.errors import TextkinError
    from textkin.grams.bayes import GramBayes
    from textkin.loading import load
    from textkin.wiki.store import Wiki

__all__ = [
    "Atlas",
    "CompressionClassifier",
    "DictionaryClassifier",
    "GramBayes",
    "TextClassifier",
    "TextkinError",
    "Wiki",
    "compression_distances",
    "load",
]

# Imported on first use, so that `textkin --help` does not wait for scikit-learn and numba.
_HOMES = {
    "Atlas": "atlas.atlas",
    "CompressionClassifier": "compression.classifier",
    "DictionaryClassifier": "compression.dictionary",
    "GramBayes": "grams.bayes",
    "TextClassifier": "classify.classifier",
    "TextkinError": "errors",
    "Wiki": "wiki.store",
    "compression_distances": "compression.distances",
    "load": "loading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'textkin' has no attribute {name!r}")
    return getattr(import_module(f"textkin.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
