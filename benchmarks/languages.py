"""Training in English and classifying other languages, and the atlas on languages that it lacks.

python -m benchmarks.languages
"""

from functools import partial

from benchmarks import datasets
from benchmarks.measuring import accuracy, mean_accuracy, print_header, print_row, training_sets, verdict
from benchmarks.peers import tfidf_svm
from textkin import TextClassifier

TARGETS = {"eng": None, "spa": 65.0, "fra": 62.0, "deu": 55.0}
UNCOVERED = ("sib200_rus", "sib200_swh", "sib200_jpn", "sib200_zho", "masakhanews_run", "kirnews")


def main() -> None:
    """Print both tables."""
    datasets.skip_without_data()
    english = datasets.read("sib200_eng", "train")
    models = [model.fit(english.texts, english.labels) for model in (TextClassifier(), tfidf_svm())]
    print_header("trained on sib200_eng, tested on", "textkin", "TF-IDF SVM", "target")
    for language, target in TARGETS.items():
        ours, svm = (accuracy(model, datasets.read(f"sib200_{language}", "test")) for model in models)
        print_row([f"sib200_{language}", ours, svm, verdict(ours, target)])

    print_header("dataset", "5 per class", "without the atlas", "all labels", "without the atlas")
    for name in UNCOVERED:
        train, test = datasets.read(name, "train"), datasets.read(name, "test")
        cells = [(training_sets(train, size), atlas) for size in (5, None) for atlas in ("default", None)]
        print_row([name, *(mean_accuracy(partial(TextClassifier, atlas), sets, test) for sets, atlas in cells)])


if __name__ == "__main__":
    main()
