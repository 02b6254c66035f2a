"""Choosing the text and label columns: by the user's word, then the model's, then their names, then their content."""

from collections.abc import Iterable, Sequence

from textkin.errors import TextkinError
from textkin.files.cells import LABEL_NAMES, TEXT_NAMES, TITLE_NAMES, Profile, is_id_name, name_key
from textkin.files.layout import Layout
from textkin.files.records import Records

_PROSE_WORDS = 4
_FEW_ROWS = 200
_NAMES_SHOWN = 20


def choose_columns(
    records: Records, text: Sequence[str], label: str | None, label_required: bool, trained_on: Layout | None
) -> tuple[list[int], int | None]:
    """Return the positions of the text columns and of the label column."""
    columns = _Columns(records)
    texts = list(dict.fromkeys(columns.find(name, "--text") for name in text))
    chosen = None if label is None else columns.find(label, "--label")
    if chosen in texts:
        raise TextkinError(f'"{label}" cannot be both the text and the label. Change --text or --label.')
    if trained_on and columns.resemble(trained_on):
        if chosen is None and trained_on.label is not None:
            chosen = next((column for column in columns.matching(trained_on.label) if column not in texts), None)
        found = [column for name in trained_on.text for column in columns.matching(name)[:1] if column != chosen]
        if not texts and len(found) == len(trained_on.text):
            texts = found
    labels = columns.named_labels(texts) if chosen is None else [chosen]
    texts = texts or columns.guess_texts(labels)
    labels = labels or columns.guess_labels(texts, label_required)
    if trained_on and not text and len(texts) < len(trained_on.text) and len(records.columns) > 1:
        records.source.notices.add(
            f"The model learned from {', '.join(trained_on.text)}, but the text here is {columns.listing(texts)}."
        )
    if len(labels) == 1 or not label_required:
        return texts, labels[0] if len(labels) == 1 else None
    raise columns.undecided("label", labels)


class _Columns:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._names = list(records.columns)
        self._keys = [name_key(name) for name in self._names]
        self._all = range(len(self._names))
        self._profiles = [Profile(records.sample, column) for column in self._all]
        self._fullest = max(len(profile.values) for profile in self._profiles)

    def matching(self, name: str) -> list[int]:
        exact = [column for column in self._all if self._names[column] == name]
        return exact or [column for column in self._all if self._keys[column] == name_key(name)]

    def find(self, name: str, flag: str) -> int:
        if found := self.matching(name):
            return found[0]
        if name.isdecimal() and int(name) - 1 in self._all:
            return int(name) - 1
        raise TextkinError(
            f'{self._records.source.name} has no column "{name}". '
            f"Its columns are {self.listing(self._all)}. Choose one with {flag}."
        )

    def resemble(self, layout: Layout) -> bool:
        """Without a header, positions carry over only to a file of the same shape."""
        if layout.has_header:
            return True
        longest = max(self._all, key=lambda column: self._profiles[column].length)
        return layout.width == len(self._names) and self._names[longest] in layout.text

    def named_labels(self, texts: Sequence[int]) -> list[int]:
        named = [column for column in self._all if self._keys[column] in LABEL_NAMES and column not in texts]
        return [column for column in named if self._keys[column] in ("label", "labels")] or named

    def guess_texts(self, labels: Sequence[int]) -> list[int]:
        free = [column for column in self._all if column not in labels and self._keys[column] not in LABEL_NAMES]
        named = [column for column in free if self._keys[column] in TEXT_NAMES]
        varied = {column for column in free if self._holds_words(column) and not self._profiles[column].repeats}
        if main := [column for column in named if self._keys[column] == "text"]:
            return sorted(main + [column for column in varied if self._keys[column] in TITLE_NAMES])
        wordy = {column for column in free if self._profiles[column].words >= _PROSE_WORDS}
        # A text column shows two of three signs: its name, values that differ, and many words.
        if prose := [column for column in free if (column in named) + (column in varied) + (column in wordy) >= 2]:
            return prose
        if len(self._names) == len(free) == 1 and not is_id_name(self._names[0]):
            return free
        sizes = {
            column: self._profiles[column].length * (3 if column in varied else 1)
            for column in named or filter(self._holds_words, free)
        }
        largest = max(sizes.values(), default=0)
        candidates = [column for column, size in sizes.items() if 1.5 * size >= largest]
        if len(candidates) != 1:
            raise self.undecided("text", candidates)
        return candidates

    def guess_labels(self, texts: Sequence[int], required: bool) -> list[int]:
        free = [
            column
            for column, profile in enumerate(self._profiles)
            if column not in texts and profile.values and not self._identifies(column)
        ]
        free = [column for column in free if not self._is_stray(column)] or free
        repeating = [column for column in free if self._profiles[column].repeats]
        # With one example a class nothing repeats, but then a label is what the remaining column must be.
        return repeating or (free if required and self._fullest <= _FEW_ROWS else [])

    def undecided(self, role: str, candidates: Sequence[int]) -> TextkinError:
        name = self._records.source.name
        if candidates:
            problem = f"the {role} column of {name} could be any of {self.listing(candidates)}"
        elif len(self._names) == 1 and role == "label":
            return TextkinError(
                f"{name} has only one column, so no labels. Put each text's label beside it, after a comma or a tab."
            )
        else:
            problem = f"found no {role} column in {name}. Its columns are {self.listing(self._all)}"
        return TextkinError(f"{problem}. Choose one with --{role}.")

    def listing(self, columns: Iterable[int]) -> str:
        names = [" ".join(self._names[column][:60].split()) for column in columns]
        return ", ".join(names[:_NAMES_SHOWN]) + ", ..." * (len(names) > _NAMES_SHOWN)

    def _identifies(self, column: int) -> bool:
        profile = self._profiles[column]
        return profile.serial or profile.dated or (is_id_name(self._names[column]) and not profile.repeats)

    def _holds_words(self, column: int) -> bool:
        profile = self._profiles[column]
        return bool(profile.values) and not (profile.numeric or self._identifies(column) or self._is_stray(column))

    def _is_stray(self, column: int) -> bool:
        """A column with no name and few values is a by-product of some rows, not a part of the table."""
        header = self._records.header
        nameless = header is None or not header[column].strip()
        return nameless and 4 * len(self._profiles[column].values) < self._fullest
