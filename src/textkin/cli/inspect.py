"""textkin inspect."""

from collections import Counter

from textkin.cli.options import DETECTED, AsJson, Reading, Source, columns_taken, show_notices
from textkin.cli.show import print_json, print_table, say

_LABELS_SHOWN = 30
_TEXTS_SHOWN = 3
_CHARACTERS_SHOWN = 100


def inspect(file: Source, /, *, as_json: AsJson = False, reading: Reading = DETECTED) -> None:
    """Show how a file is read: its format, columns, rows and labels.

    Example: textkin inspect tickets.csv

    Parameters
    ----------
    file
        Any file that train or predict reads, or - for standard input.
    """
    from textkin.files.labels import merge_spellings

    rows, first_texts = 0, list[str]()
    labels: list[str] = []
    with reading.open(file, "optional") as table:
        for batch in table.batches():
            rows += len(batch.rows)
            first_texts = (first_texts + batch.texts)[:_TEXTS_SHOWN]
            labels += [label for label in batch.labels if label is not None]
    counts = Counter(merge_spellings(labels, table.records.source.notices)).most_common()
    show_notices(table)
    if as_json:
        details = ("format", "encoding", "has_header", "columns", "text_columns", "label_column")
        summary = {"rows": rows, "labels": dict(counts), "unlabelled": rows - len(labels)}
        print_json(summary | {name: getattr(table, name) for name in details})
        return
    say(f"{table.name}: {table.format}, {table.encoding}, {'with' if table.has_header else 'without'} a header")
    say(f"{rows:,} rows, {len(labels):,} with a label; {columns_taken(table)}")
    say(f"Columns: {', '.join(table.columns)}")
    say()
    for text in first_texts:
        say(f"  {text[:_CHARACTERS_SHOWN]}{'...' * (len(text) > _CHARACTERS_SHOWN)}")
    if counts:
        say()
        print_table(["label", "rows"], [(label, f"{count:,}") for label, count in counts[:_LABELS_SHOWN]])
    if len(counts) > _LABELS_SHOWN:
        say(f"and {len(counts) - _LABELS_SHOWN:,} more; --json lists them all")
