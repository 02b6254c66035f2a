"""textkin predict."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from textkin.cli.options import DETECTED, Jobs, Reading, Source, load_model, show_notices
from textkin.errors import TextkinError

_BATCH_ROWS = 16_384
_BATCH_SCORES = 1 << 24


def predict(
    model: Path,
    file: Source = Path("-"),
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    format: Literal["csv", "tsv", "jsonl", "json"] | None = None,
    reading: Reading = DETECTED,
    jobs: Jobs = None,
) -> None:
    """Classify each row of a file, adding the columns "predicted" and "confidence".

    Example: textkin predict tickets.textkin new.csv -o sorted.csv

    Parameters
    ----------
    model
        A file that train wrote.
    file
        A CSV, TSV or JSON Lines file, or one text a line. Standard input by default.
    output
        The file to write. Standard output by default.
    format
        The output's format. By default that of its name, or else of the input.
    """
    from textkin import parallel
    from textkin.files.atomic import check_destination
    from textkin.files.output import open_output

    if str(file) == "-" and sys.stdin.isatty():
        raise TextkinError("there is nothing to classify. Name a file after the model, or pipe texts in, one a line.")
    if output == Path("-"):
        output = None
    if output is not None:
        check_destination(output, model)
    classifier = load_model(model, jobs)
    # A bar would be drawn across the rows on a terminal.
    quiet = output is None and sys.stdout.isatty()
    with (
        reading.open(file, "optional", classifier) as table,
        open_output(output, table, ["predicted", "confidence"], format) as results,
        parallel.progress(None if quiet else "Rows classified") as advance,
    ):
        for batch in table.batches(min(_BATCH_ROWS, _BATCH_SCORES // len(classifier.classes_))):
            chances = classifier.predict_proba(batch.texts)
            results.write(
                batch, classifier.classes_[chances.argmax(axis=1)], chances.max(axis=1).astype(float).round(4)
            )
            advance(len(batch.rows))
    show_notices(table)
