"""What each part adds: the atlas, refinement, the topic model, extra vocabulary, XGBoost and compression.

python -m benchmarks.ablation WIKI FASTTEXT_ATLAS [DATASET...]

WIKI is the imported slice of Wikipedia, and FASTTEXT_ATLAS is built from it with --topic-model fasttext.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import datasets
from benchmarks.measuring import accuracy, print_header, print_row, training_sets, verdict
from textkin import Atlas, TextClassifier, parallel
from textkin.atlas.refining import Refiner
from textkin.atlas.source import Source

NAMES = ("agnews", "searchsnippets", "ohsumed", "r8", "stackoverflow")
SIZES = (5, 20, 100, None)
COLUMNS = (
    "no atlas",
    "default",
    "fastText topics",
    "refined, abstracts",
    "refined, full",
    "refined, no vocabulary",
    "linear",
    "linear + vocabulary",
    "XGBoost off",
    "XGBoost on",
    "compression on",
)


def main() -> None:
    """Print every cell, then the figures that have targets."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wiki")
    parser.add_argument("fasttext_atlas")
    parser.add_argument("names", nargs="*", default=NAMES)
    arguments = parser.parse_args()
    datasets.skip_without_data()
    source, fasttext = Source.open(arguments.wiki, n_jobs=1), Atlas.open(arguments.fasttext_atlas)
    print_header("dataset", "per class", *COLUMNS)
    cells = {}
    for name in arguments.names:
        train, test = datasets.read(name, "train"), datasets.read(name, "test")
        sets = [(size, rows) for size in reversed(SIZES) for rows in training_sets(train, size)]
        scores = parallel.run(partial(_score, source, fasttext, test), [rows for _, rows in sets], None)
        for size in SIZES:
            means = np.mean([row for (its_size, _), row in zip(sets, scores, strict=True) if its_size == size], axis=0)
            cells[name, size] = dict(zip(COLUMNS, means.tolist(), strict=True))
            print_row([name, size or "all", *cells[name, size].values()])
    print_row(["mean", "", *(f"{np.mean([cell[column] for cell in cells.values()]):.2f}" for column in COLUMNS)])

    gains = {key: cell["refined, full"] - cell["default"] for key, cell in cells.items()}
    vocabulary = max(cell["linear + vocabulary"] - cell["linear"] for cell in cells.values())
    print_header("gain in points", "measured", "target")
    for title, gain, target in [
        ("refinement, mean of the cells", float(np.mean(list(gains.values()))), 0.0),
        ("refinement, ohsumed at 20 per class", gains.get(("ohsumed", 20)), 2.0),
        ("extra vocabulary alone, best cell", vocabulary, 2.0),
    ]:
        if gain is not None:
            print_row([title, f"{gain:+.2f}", verdict(gain, target)])


def _score(source: Source, fasttext: Atlas, test: datasets.Rows, rows: datasets.Rows) -> list[float]:
    def fit(atlas: Any = "default", **settings: Any) -> TextClassifier:
        return TextClassifier(atlas, n_jobs=1, **settings).fit(rows.texts, rows.labels)

    def models() -> Iterator[TextClassifier]:
        default = fit()
        yield from (fit(None), default, fit(fasttext))
        # What Atlas.refine does, but with the rounds shared between the two ways to finish.
        with parallel.repeatable_sums():
            refiner = Refiner.run(Atlas.default().topics.unrefined(), source, rows.texts, rows.labels, seed=0)
            finished = [refiner.finish(abstracts, "bayes") for abstracts in (True, False)]
        short, full = (Atlas(topics, refinement=record) for topics, record in finished)
        yield fit(short)
        yield (refined := fit(full))
        others = [name for name in refined.members_ if name != "vocabulary"]
        yield refined if others == refined.members_ else fit(full, members=others)
        yield from (fit(full, members=names, stacker=False) for names in (["linear"], ["linear", "vocabulary"]))
        stacked = default.ensemble_.stacker is not None
        yield from (default if stacker == stacked else fit(stacker=stacker) for stacker in (False, True))
        yield fit(members=[*default.members_, "compression"], keep_examples=True)

    return [accuracy(model, test) for model in models()]


if __name__ == "__main__":
    main()
