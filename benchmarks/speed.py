"""Training and prediction speed beside the TF-IDF SVM, on one core each and then textkin on all.

python -m benchmarks.speed [DATASET...]
"""

import sys
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks import datasets
from benchmarks.measuring import best_seconds, print_header, print_row, verdict
from benchmarks.peers import tfidf_svm
from textkin import TextClassifier

PREDICTION_TARGETS = {"agnews": 5.0}
_SINGLE_TEXTS = 200


def main() -> None:
    """Print a row for each dataset. Every ratio is the peer's time over ours."""
    datasets.skip_without_data()
    print_header("dataset", "texts/s", "SVM texts/s", "predict", "one text", "train", "all cores over one", "target")
    for name in sys.argv[1:] or ["agnews", "banking77", "thucnews", "bbc"]:
        train, test = datasets.read(name, "train"), datasets.read(name, "test")
        TextClassifier().fit(train.texts[::20], train.labels[::20]).predict(test.texts[:1])  # loads the kernels
        ours, peer = TextClassifier(n_jobs=1), tfidf_svm()
        with threadpool_limits(1):
            fits = best_seconds(*(partial(model.fit, train.texts, train.labels) for model in (ours, peer)), repeats=1)
            batches = best_seconds(*(partial(model.predict, test.texts) for model in (ours, peer)))
            singles = best_seconds(*(partial(_one_by_one, model, test.texts) for model in (ours, peer)))
        (threaded,) = best_seconds(partial(ours.set_params(n_jobs=None).predict, test.texts))
        ratios = [peer_seconds / seconds for seconds, peer_seconds in (batches, singles, fits)]
        rates = [f"{len(test.texts) / seconds:,.0f}" for seconds in batches]
        shown = [f"{ratio:.1f}x" for ratio in (*ratios, batches[0] / threaded)]
        print_row([name, *rates, *shown, verdict(ratios[0], PREDICTION_TARGETS.get(name))])


def _one_by_one(model: TextClassifier, texts: list[str]) -> None:
    for text in texts[:_SINGLE_TEXTS]:
        model.predict([text])


if __name__ == "__main__":
    main()
