"""textkin evaluate."""

from dataclasses import asdict
from pathlib import Path

from textkin.cli.options import DETECTED, AsJson, Jobs, Reading, Source, columns_taken, load_model
from textkin.cli.show import notice, percent, print_json, print_table, say

_UNKNOWN_LABELS_SHOWN = 5


def evaluate(
    model: Path, data: Source, /, *, as_json: AsJson = False, reading: Reading = DETECTED, jobs: Jobs = None
) -> None:
    """Score a model on labelled texts.

    Example: textkin evaluate tickets.textkin checked.csv

    Parameters
    ----------
    model
        A file that train wrote.
    data
        Labelled texts that the model was not trained on.
    """
    from textkin import parallel
    from textkin.classify.evaluation import Evaluation
    from textkin.files.table import label_key

    classifier = load_model(model, jobs)
    table, texts, labels = reading.labelled(data, classifier)
    # A file's labels are text, and a model trained in Python may hold numbers.
    classes = classifier.classes_.tolist()
    exact, loose = ({key(label): label for label in classes} for key in (str, label_key))
    as_in_model = {label: exact.get(label, loose.get(label_key(label), label)) for label in set(labels)}
    if unknown := sorted(set(as_in_model.values()) - set(classes)):
        shown = ", ".join(map(repr, unknown[:_UNKNOWN_LABELS_SHOWN]))
        notice(
            f"note: the model lacks {len(unknown):,} of the file's labels, such as {shown}. Their rows count as wrong."
        )
    with parallel.progress("Classifying"):
        result = Evaluation.of([as_in_model[label] for label in labels], classifier.predict(texts))

    if as_json:
        figures = asdict(result)
        print_json({**figures.pop("scores"), **figures})
        return
    say(f"{table.name}: {result.rows:,} rows; {columns_taken(table)}")
    say()
    scored = {"model": result.scores, "majority baseline": result.baseline}
    print_table(
        ["", "accuracy", "macro-F1"],
        [(name, percent(of.accuracy), percent(of.macro_f1)) for name, of in scored.items()],
    )
    say()
    print_table(
        ["class", "rows", "precision", "recall", "F1"],
        [
            (of.label, f"{of.rows:,}", percent(of.precision), percent(of.recall), percent(of.f1))
            for of in result.classes
        ],
    )
