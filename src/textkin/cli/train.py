"""textkin train."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

import textkin
from textkin.cli.options import DETECTED, Jobs, Output, Reading, Source, columns_taken, read_texts
from textkin.cli.show import notice, percent, print_table, say
from textkin.errors import TextkinError

if TYPE_CHECKING:
    from textkin.classify.report import Report
    from textkin.estimator.base import Classifier

Method = Literal["ensemble", "compression", "dictionary", "bayes"]


@Parameter(name="*", group="Settings of a method")
@dataclass(frozen=True)
class Settings:
    """Each is None unless the user gave it, and is passed to the estimator under its own name.

    Parameters
    ----------
    atlas
        Ensemble: an atlas file, or "none". The built-in atlas by default.
    wiki
        Ensemble: refine the atlas on this wiki first.
    background
        Ensemble, bayes: a file of other texts on one subject, as extra vocabulary. Repeat it for more sets.
    keep_examples
        Ensemble: store the training texts in the model, which admits the compression member.
    members
        Ensemble: use exactly these, from linear, topics, vocabulary, grams and compression, with commas between.
    stacker
        Ensemble: force XGBoost on or off.
    random_state
        Ensemble: the seed of the folds. 0 by default.
    k
        Compression: how many neighbours vote, as a count or a share such as 0.3. 1 by default.
    compressor
        Compression: gzip (the default), zlib, zstd, bz2 or lzma.
    search
        Compression: exact (the default), or fast, which compares only a shortlist.
    """

    atlas: str | None = None
    wiki: Path | None = None
    background: list[Path] | None = None
    keep_examples: bool | None = None
    members: str | None = None
    stacker: Annotated[bool | None, Parameter(negative="--no-stacker")] = None
    random_state: Annotated[int | None, Parameter(name="--seed")] = None
    k: float | None = None
    compressor: str | None = None
    search: Literal["exact", "fast"] | None = None


def train(
    data: Source,
    /,
    *,
    output: Output,
    method: Method = "ensemble",
    settings: Settings = Settings(),
    reading: Reading = DETECTED,
    jobs: Jobs = None,
) -> None:
    """Learn a classifier from a file of labelled texts.

    Example: textkin train tickets.csv -o tickets.textkin

    Parameters
    ----------
    data
        A CSV, TSV or JSON Lines file, gzipped or not, or - for standard input.
    output
        The model file to write.
    method
        The kind of model.
    """
    from textkin.classify.validation import validation_report
    from textkin.files.atomic import check_destination

    check_destination(output, data, *filter(None, [settings.atlas, settings.wiki]), *settings.background or [])
    model = _estimator(method, settings).set_params(n_jobs=jobs)
    table, texts, labels = reading.labelled(data)
    say(f"{table.name}: {len(texts):,} rows; {columns_taken(table)}")
    model.fit(texts, labels)
    model.layout_ = table.layout
    model.save(output)
    _show(model.report_ if method == "ensemble" else validation_report(model, texts, labels))
    if lone := [label for label, rows in Counter(labels).items() if rows == 1]:
        notice(f"note: no score covers the classes with only one text: {len(lone):,} of them, such as {lone[0]!r}.")
    say(f"Saved {output} ({output.stat().st_size / 1e6:.1f} MB).")
    if method in ("compression", "dictionary") or settings.keep_examples:
        notice(f"note: {output} contains the training texts. Whoever has the file can read them.")


def _estimator(method: Method, settings: Settings) -> "Classifier":
    names = {
        "ensemble": "TextClassifier",
        "compression": "CompressionClassifier",
        "dictionary": "DictionaryClassifier",
        "bayes": "GramBayes",
    }
    model: Classifier = getattr(textkin, names[method])()
    given: dict[str, Any] = {name: value for name, value in asdict(settings).items() if value is not None}
    for name in sorted(given.keys() - model.get_params()):
        flag = "seed" if name == "random_state" else name.replace("_", "-")
        raise TextkinError(f"--{flag} does not apply to --method {method}. Leave it out, or choose another method.")
    if settings.atlas is not None and settings.atlas.lower() == "none":
        given["atlas"] = None
    if settings.background is not None:
        given["background"] = {f"set {number}": read_texts(file) for number, file in enumerate(settings.background, 1)}
    if settings.members is not None:
        given["members"] = settings.members.replace(",", " ").split()
    if settings.k is not None and settings.k.is_integer():
        given["k"] = int(settings.k)
    model.set_params(**given)
    return model


def _show(report: "Report") -> None:
    from textkin.classify.report import FOREIGN_NOTE

    say()
    if report.scores is None or report.baseline is None:
        say(
            "There are too few rows to cross-validate, so there is no score. Label more texts of each class to get one."
        )
    else:
        scored = {f"cross-validated, {report.scored_rows:,} rows": report.scores, "majority baseline": report.baseline}
        rows = [(name, percent(scores.accuracy), percent(scores.macro_f1)) for name, scores in scored.items()]
        print_table(["", "accuracy", "macro-F1"], rows)
    if report.parts:
        say()
        parts = [
            (
                part.name,
                "" if part.adds is None else f"{100 * part.adds:+z.1f}",
                "used" if part.used else f"left out: {part.note}",
            )
            for part in report.parts
        ]
        print_table(["member", "adds (points)", ""], parts)
    say()
    if any(part.note == FOREIGN_NOTE for part in report.parts):
        notice(
            "note: for topics in this language, run `textkin wiki download LANG -o dumps`, `textkin wiki import dumps "
            "-o wiki` and `textkin atlas build wiki -o my.atlas`, then train with --atlas my.atlas."
        )
