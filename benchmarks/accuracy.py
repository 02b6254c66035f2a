"""Accuracy of the default classifier beside the TF-IDF SVM and fastText.

python -m benchmarks.accuracy [--all | DATASET...] [--no-fasttext]
"""

import argparse
from functools import partial

from benchmarks import datasets
from benchmarks.measuring import mean_accuracy, print_header, print_row, training_sets, verdict
from benchmarks.peers import FastText, tfidf_svm
from textkin import TextClassifier

FEW_LABEL_TARGETS = {"agnews": 80.0, "searchsnippets": 77.0, "bbc": 95.0}
LEVEL_WITH_SVM = ("r8", "ohsumed", "agnews", "banking77", "thucnews")
SVM_MARGIN = 0.3
OTHERS = ("sib200_eng", "r52", "stackoverflow", "clinc150", "trec6", "sst2", "masakhanews_run")


def main() -> None:
    """Print the cells that have targets, or every size of the datasets named."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--no-fasttext", action="store_true")
    arguments = parser.parse_args()
    datasets.skip_without_data()
    names = dict.fromkeys([*FEW_LABEL_TARGETS, *LEVEL_WITH_SVM, *OTHERS]) if arguments.all else arguments.names
    cells = [(name, size) for name in names for size in (5, 20, None)]
    cells = cells or [*((name, 5) for name in FEW_LABEL_TARGETS), *((name, None) for name in LEVEL_WITH_SVM)]

    print_header("dataset", "per class", "textkin", "TF-IDF SVM", "fastText", "target")
    for name, size in cells:
        sets, test = training_sets(datasets.read(name, "train"), size), datasets.read(name, "test")
        ours, svm = (mean_accuracy(make, sets, test) for make in (TextClassifier, tfidf_svm))
        fasttext = [
            mean_accuracy(partial(FastText, grams), sets, test) for grams in (1, 2) if not arguments.no_fasttext
        ]
        targets = {5: FEW_LABEL_TARGETS.get(name), None: svm - SVM_MARGIN if name in LEVEL_WITH_SVM else None}
        print_row([name, size or "all", ours, svm, max(fasttext, default=""), verdict(ours, targets.get(size))])


if __name__ == "__main__":
    main()
