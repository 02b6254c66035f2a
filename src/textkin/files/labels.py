"""Labels as files hold them: kept as typed, but one label however it is capitalised or padded."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from textkin.errors import TextkinError
from textkin.files.cells import cell_text, fold
from textkin.files.notices import Notices

# Spreadsheets and dataframes write the label 1 as 1.0.
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0")
_MERGES_SHOWN = 5


def label_key(label: object) -> str:
    """Return what is the same for every spelling of a label.

    >>> label_key(" Spam") == label_key("spam"), label_key("1.0") == label_key(1), label_key("007") == label_key("7")
    (True, True, False)
    """
    key = fold(str(label))
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


def label_text(value: Any, place: str) -> str | None:
    """Return a cell or a JSON value as a label, or None if it is blank."""
    if isinstance(value, list) and len(value) < 2:
        value = value[0] if value else None
    if isinstance(value, list | dict):
        raise TextkinError(
            f"{place} holds several labels for one text, which textkin cannot learn yet. "
            "Keep one label a row, or choose another column with --label."
        )
    text = cell_text(int(value) if isinstance(value, float) and value.is_integer() else value)
    return text if text.strip() and value == value else None  # NaN is how dataframes write a missing value


def merge_spellings(labels: Sequence[str], notices: Notices) -> list[str]:
    """Give each label its commonest spelling, without outer spaces."""
    spellings = defaultdict(list)
    for label, _ in Counter(labels).most_common():
        spellings[label_key(label)].append(label)
    if merged := [" = ".join(map(repr, group)) for group in spellings.values() if len(group) > 1]:
        shown = "; ".join(merged[:_MERGES_SHOWN]) + "; ..." * (len(merged) > _MERGES_SHOWN)
        notices.add(f"Merged labels that differ only in case, spacing or form: {shown}.")
    usual = {label: group[0].strip() for group in spellings.values() for label in group}
    return [usual[label] for label in labels]
