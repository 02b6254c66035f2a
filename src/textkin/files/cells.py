"""What column names and cell values look like: the evidence behind every guess about a table."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

TITLE_NAMES = frozenset({"title", "subject", "headline"})
TEXT_NAMES = TITLE_NAMES | {
    *("text", "texts", "body", "content", "message", "sentence", "review", "comment", "description", "abstract"),
    *("summary", "tweet", "question", "query", "utterance", "document", "feedback", "texte", "texto"),
}
LABEL_NAMES = frozenset(
    {"label", "labels", "class", "category", "target", "topic", "sentiment", "intent", "tag", "tags", "y"}
)

NUMBER = re.compile(r"\s*[-+]?(\d+([.,]\d+)*\.?|\.\d+)([eE][-+]?\d+)?%?\s*")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}[\dtzapm:.+\- ]*")
_CODE = re.compile(r"(?=\D*\d)[!-~]+")
_ID_NAME = re.compile(r"(.* )?(id|uuid)|index|idx|no|nr|key|row|unnamed 0")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, which are about two characters long.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
_GLANCE = 200  # characters of a cell that are enough to judge it


def fold(text: str) -> str:
    """Remove the differences that people do not see or mean: case, outer spaces and Unicode's alternative forms."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def name_key(name: str) -> str:
    """Return what column names are matched by."""
    return re.sub(r"[\s_:-]+", " ", fold(name[:_GLANCE])).strip()


def is_id_name(name: str) -> bool:
    """Tell whether a column's name says that it identifies rows."""
    return bool(_ID_NAME.fullmatch(name_key(name)))


def word_count(cell: str) -> int:
    """Count the words at the start of a cell, in any script."""
    return len(_WORD.findall(cell, 0, _GLANCE))


def cell_text(value: Any) -> str:
    """Return a JSON value as a CSV file would hold it."""
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Return the names, with _2, _3 and so on added to any that repeats an earlier or a taken one."""
    used = Counter(map(fold, taken))
    result = []
    for name in names:
        free = name
        while used[fold(free)]:
            used[fold(name)] += 1
            free = f"{name}_{used[fold(name)]}"
        used[fold(free)] += 1
        result.append(free)
    return result


class Profile:
    """The filled cells of one column in a sample of rows."""

    def __init__(self, rows: Sequence[Sequence[str]], column: int) -> None:
        cells = (fold(row[column][:_GLANCE]) for row in rows if column < len(row))
        self.values = list(filter(None, cells))
        self.counts = Counter(self.values)

    @cached_property
    def numeric(self) -> bool:
        """Whether it holds numbers."""
        return self._mostly(NUMBER)

    @cached_property
    def dated(self) -> bool:
        """Whether it holds dates."""
        return self._mostly(_DATE)

    @cached_property
    def serial(self) -> bool:
        """Whether it holds codes that differ in every row, such as 17 or T-204."""
        return len(self.counts) == len(self.values) and self._mostly(_CODE)

    @cached_property
    def repeats(self) -> bool:
        """Whether its values recur, as labels do."""
        return len(self.counts) <= 0.75 * len(self.values) and bool(self.values)

    @cached_property
    def words(self) -> float:
        """The mean number of words in a cell."""
        return fmean(map(word_count, self.values)) if self.values else 0.0

    @cached_property
    def length(self) -> float:
        """The mean number of characters in a cell."""
        return fmean(map(len, self.values)) if self.values else 0.0

    def _mostly(self, pattern: re.Pattern[str]) -> bool:
        return sum(1 for value in self.values if pattern.fullmatch(value)) > 0.9 * len(self.values)
